package sides

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/reach"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/workspace"
)

// doubtMoved finds the objects that leave a folder and seem to move into a unit that cannot be built. Such an
// object is unknown instead of deleted. If the object is a Flux or Argo CD object, what it deploys does not show as
// deleted either.
//
// An object that leaves a deployed unit still counts as deleted if the unit remains, since Flux or Argo CD prunes the
// object.
func (c *comparison) doubtMoved() {
	m := moves{comparison: c, present: map[manifest.ID]bool{}, listed: map[manifest.ID]bool{}}
	for _, p := range c.pairs {
		if !p.IsUntouched && failure(p.Later) != nil {
			m.unbuilt = append(m.unbuilt, p)
		}
	}
	if len(m.unbuilt) == 0 {
		return
	}
	m.newlyRead = c.newlyReadBy(m.unbuilt)
	isDeployedStill := map[reach.Key]bool{}
	for _, p := range c.pairs {
		for _, object := range p.Later.All() {
			m.present[object.ID().WithoutNamespace()] = true
		}
		if p.Before != nil && p.After != nil && p.Before.Parent != nil {
			isDeployedStill[reach.KeyOf(p.Before)] = true
		}
	}
	for _, p := range c.pairs {
		switch n := p.Before; {
		case n == nil || p.IsUntouched || p.isDoubted:
		case n.Parent == nil:
			p.withhold(n, func(object *manifest.Object) bool { return m.mayHaveMoved(object, n) })
		case p.After == nil && !isDeployedStill[reach.KeyOf(n.Parent)] && m.mayHaveMoved(n.Declarer(), n.Parent):
			// The unit is put on the later side too, so that it does not show as deleted.
			p.isDoubted, p.After = true, n
		}
	}
}

// moves is the state of [comparison.doubtMoved].
type moves struct {
	*comparison
	// unbuilt are the touched units that cannot be built after the change.
	unbuilt []*unitPair
	// newlyRead is the result of [comparison.newlyReadBy] for those units.
	newlyRead map[string]bool
	// present has the objects that some unit still holds after the change. listed has the objects that have already been
	// listed as unknown.
	present, listed map[manifest.ID]bool
}

// newlyReadBy returns the files that one of the units starts to read, as resolved paths on the earlier side. It skips a
// unit that rests on guessed values, since such a unit may get no unknown entry.
func (c *comparison) newlyReadBy(pairs []*unitPair) map[string]bool {
	files := map[string]bool{}
	for _, p := range pairs {
		if p.Node().RestsOnGuess() {
			continue
		}
		earlier, later := map[workspace.Input]bool{}, map[workspace.Input]bool{}
		c.before.addInputs(earlier, p.Before, p.Earlier)
		c.after.addInputs(later, p.After, p.Later)
		for input := range later {
			if input.Path = c.difference.Translate(input.Path); !earlier[input] {
				files[input.Path] = true
			}
		}
	}
	return files
}

// withhold removes the objects that may have moved from one side of a unit, so that they do not show as deleted or new. The
// argument n is either p.Before or p.After.
func (p *unitPair) withhold(n *graph.Node, mayHaveMoved func(*manifest.Object) bool) {
	build := &p.Later
	if n == p.Before {
		build = &p.Earlier
	}
	outcome := *(*build).Outcome
	outcome.Objects = slices.DeleteFunc(slices.Clone(outcome.Objects), mayHaveMoved)
	*build = &graph.Build{Outcome: &outcome, Err: (*build).Err}
}

// mayHaveMoved reports whether an object has gone, while the change adds its kind and name to the text of a chart that
// cannot be built. If so, it lists the object as unknown. It also reports true if any unit that cannot be built starts to
// read the object's file. That unit's own unknown entry then stands for the object.
func (m moves) mayHaveMoved(object *manifest.Object, from *graph.Node) bool {
	id := kinds.Resolve(object.ID(), from.Namespace)
	spells := func(n *graph.Node) bool { return n != nil && n.Survey().ChartsMayHold(id.GroupKind, id.Name) }
	at := slices.IndexFunc(m.unbuilt, func(p *unitPair) bool { return spells(p.After) && !spells(p.Before) })
	if m.present[id.WithoutNamespace()] {
		return false
	}
	if at < 0 {
		return m.newlyRead[m.before.resolve(object.File())]
	}
	if chart := m.unbuilt[at]; !m.listed[id] {
		m.listed[id] = true
		m.after.Unknown = append(m.after.Unknown, plan.Unknown{
			File: object.File(), Resource: id, APIVersion: object.APIVersion(), Cluster: from.Cluster,
			Reason: "it is either deleted or moved into " + chart.After.Name + ", where " + chart.Later.Reason(),
		})
	}
	return true
}
