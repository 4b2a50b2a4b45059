package sides

import (
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
)

// doubtStranded handles a folder that is moved while a Flux or Argo CD object still names its old path. Nothing deploys the
// folder at its new path, so its objects would seem to be new. They are listed as unknown instead. The same goes for a
// change that moves the folder back, where the objects would seem to be deleted.
func (c *comparison) doubtStranded() {
	c.doubtStrandedOn(c.after, c.before)
	c.doubtStrandedOn(c.before, c.after)
}

// on returns the unit and its build on one side. Both are nil if that side lacks the unit.
func (c *comparison) on(s *side, p *unitPair) (*graph.Node, *graph.Build) {
	if s == c.before {
		return p.Before, p.Earlier
	}
	return p.After, p.Later
}

// doubtStrandedOn handles one direction of the move. The deployer's path is out of date on the side called stale, and is
// right on the side called sound.
func (c *comparison) doubtStrandedOn(stale, sound *side) {
	lost := c.findLostObjects(stale, sound)
	if len(lost) == 0 {
		return
	}
	stranded := c.withholdLost(lost, stale, sound)
	if len(stranded) == 0 {
		return
	}
	// When a deployed unit cannot be built, package reach compares its folders as units with no deployer. The lost objects
	// would show as a change in those units too, so they are also withheld on the sound side.
	c.withholdLost(lost, sound, stale)
	for _, object := range slices.SortedFunc(maps.Keys(stranded), func(a, b *manifest.Object) int { return a.ID().Compare(b.ID()) }) {
		c.after.Unknown = append(c.after.Unknown, plan.Unknown{
			File:   object.File(),
			Reason: stale.prefix + "nothing deploys it at this path; it seems to belong to " + stranded[object].Name + ", which cannot be built",
		})
	}
	// A stranded Flux or Argo CD object is not applied, so the units that it names are not deployed either.
	for _, p := range c.pairs {
		if n, _ := c.on(stale, p); n != nil && n.Parent != nil && (p.Before == nil || p.After == nil) && stranded[topDeployerOf(n)] != nil {
			p.isDoubted, p.Before, p.After = true, n, n
		}
	}
}

// withholdLost looks for [lostObjects] in the units that nothing deploys. If such a unit has one on side s and not on the
// other side, the object is left out of the comparison. If that unit is a kustomization, package or chart, the whole unit
// is left out. The result maps each object that was found to the deployed unit that has lost it.
func (c *comparison) withholdLost(lost lostObjects, s, other *side) map[*manifest.Object]*graph.Node {
	found := map[*manifest.Object]*graph.Node{}
	for _, p := range c.pairs {
		n, build := c.on(s, p)
		twin, twinBuild := c.on(other, p)
		if n == nil || n.Parent != nil || p.isDoubted || twin != nil && n.Kind != source.Plain {
			continue
		}
		for _, object := range build.All() {
			isSame := func(o *manifest.Object) bool { return o.ID() == object.ID() }
			if from := lost.formerUnitOf(object, n); from != nil && !slices.ContainsFunc(twinBuild.All(), isSame) {
				found[object], p.isDoubted = from, n.Kind != source.Plain
			}
		}
		if p.isDoubted {
			p.Before, p.After = n, n
		} else {
			p.withhold(n, func(object *manifest.Object) bool { return found[object] != nil })
		}
	}
	return found
}

// topDeployerOf returns the Flux or Argo CD object in a deployed unit's entry point that leads to the unit.
func topDeployerOf(n *graph.Node) *manifest.Object {
	for n.Parent.Parent != nil {
		n = n.Parent
	}
	return n.Declarer()
}

// lostObjects has the objects that deployed units can no longer build, as when their folder has moved. Each value is the
// unit that had the object. An object is stored under two keys: its kind and name, and its kind and the base name of its
// file.
type lostObjects map[manifest.ID]*graph.Node

// findLostObjects looks at the deployed units that can be built on the sound side only. It returns those of their objects
// whose files are gone or different on the stale side.
func (c *comparison) findLostObjects(stale, sound *side) lostObjects {
	lost := lostObjects{}
	for _, p := range c.pairs {
		n, build := c.on(sound, p)
		if _, broken := c.on(stale, p); n == nil || n.Parent == nil || p.IsUntouched || !broken.HasFault() {
			continue
		}
		for _, object := range build.All() {
			if c.isEdited(filepath.Join(c.after.path, sound.within(object.File()))) {
				lost[object.ID().WithoutNamespace()], lost[fileKeyOf(object)] = n, n
			}
		}
	}
	return lost
}

// formerUnitOf returns the unit that has lost an object, or nil. holder is the unit that has the object now. A chart that
// nothing deploys is rendered with a guessed release name, so its objects are recognised by their files.
func (l lostObjects) formerUnitOf(object *manifest.Object, holder *graph.Node) *graph.Node {
	if holder.IsGuess {
		return l[fileKeyOf(object)]
	}
	return l[object.ID().WithoutNamespace()]
}

func fileKeyOf(object *manifest.Object) manifest.ID {
	return manifest.ID{GroupKind: object.GroupKind(), Name: path.Base(object.File())}
}
