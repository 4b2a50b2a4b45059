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

// doubtMoved finds the objects that leave a folder and seem to move into a unit that cannot be built. It lists such an
// object as unknown instead of deleted. If the object is a Flux or Argo CD object, what it deploys does not show as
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
	m.newReaders = c.newReadersAmong(m.unbuilt)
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
			p.isDoubted, p.After = true, n // so that plan does not take it for gone
		}
	}
}

// moves is the state of [comparison.doubtMoved].
type moves struct {
	*comparison
	// unbuilt are the touched units that cannot be built after the change.
	unbuilt []*unitPair
	// newReaders is the result of [comparison.newReadersAmong] for those units.
	newReaders map[string]*unitPair
	// present has the objects that some unit still holds after the change. listed has the objects that have already been
	// listed as unknown.
	present, listed map[manifest.ID]bool
}

// newReadersAmong maps each file that one of the units reads only after the change to that unit. The keys are resolved
// paths on the earlier side.
func (c *comparison) newReadersAmong(pairs []*unitPair) map[string]*unitPair {
	readers := map[string]*unitPair{}
	for _, p := range pairs {
		earlier, later := map[workspace.Input]bool{}, map[workspace.Input]bool{}
		c.before.addInputs(earlier, p.Before, p.Earlier)
		c.after.addInputs(later, p.After, p.Later)
		for input := range later {
			if input.Path = c.difference.Translate(input.Path); !earlier[input] {
				readers[input.Path] = p
			}
		}
	}
	return readers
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
// cannot be built, or adds its file to any such unit. If so, it lists the object as unknown.
func (m moves) mayHaveMoved(object *manifest.Object, from *graph.Node) bool {
	id := kinds.Resolve(object.ID(), from.Namespace)
	spells := func(n *graph.Node) bool { return n != nil && n.Survey().ChartsMayHold(id.GroupKind, id.Name) }
	into := m.newReaders[m.before.resolve(object.File())]
	if at := slices.IndexFunc(m.unbuilt, func(p *unitPair) bool { return spells(p.After) && !spells(p.Before) }); at >= 0 {
		into = m.unbuilt[at]
	}
	if into == nil || m.present[id.WithoutNamespace()] {
		return false
	}
	if !m.listed[id] {
		m.listed[id] = true
		m.after.Unknown = append(m.after.Unknown, plan.Unknown{
			File: object.File(), Resource: id, APIVersion: object.APIVersion(), Cluster: from.Cluster,
			Reason: "it is either deleted or moved into " + into.After.Name + ", where " + into.Later.Reason(),
		})
	}
	return true
}
