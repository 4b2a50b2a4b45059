package sides

import (
	"cmp"
	"context"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/cluster"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/reach"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/workspace"
	"github.com/kascade/kascade/internal/workspace/treediff"
)

// comparison decides, for each unit and each changed file, whether a plan can show its change or must list it as unknown.
type comparison struct {
	before, after *side
	// difference takes paths as the later side has them.
	difference *treediff.Difference
	pairs      []*unitPair
	// unbuilt counts the units that have only an outline.
	unbuilt int
	// hasUnseenObjects is set if a unit that the change does not touch could not be built in full.
	hasUnseenObjects bool
	// shown has the changed files whose edits show in a deployed unit. Their paths are resolved, since another unit may
	// read one of them through a link.
	shown map[string]bool
	// trials counts the builds that left one file's edit out.
	trials int
}

// unitPair is a pair, with what has been decided about it.
type unitPair struct {
	*reach.Pair
	// isDoubted is set if the unit cannot be compared: one side cannot read it, or seems to lack it only because of a
	// guess or a failure.
	isDoubted bool
	// isListed is set for a guessed chart that has been listed as unknown.
	isListed bool
	// inputs are those of both sides, resolved. They are filled in when first needed.
	inputs map[workspace.Input]bool
}

// build pairs the units, and builds those that the change can reach or, with buildAll, every one.
func (c *comparison) build(ctx context.Context, buildAll bool) error {
	pairs, err := reach.Change{
		Change:    graph.Change{Before: c.before.graph, After: c.after.graph, Difference: c.difference, DistrustSurveys: buildAll},
		BeforeDir: c.before.dir(), AfterDir: c.after.dir(), BeforePrefix: c.before.prefix,
	}.Build(ctx)
	for _, p := range pairs {
		c.pairs = append(c.pairs, &unitPair{Pair: p})
	}
	return err
}

// isEdited reports whether a file differs between the sides, given its path on the later one.
func (c *comparison) isEdited(path string) bool {
	return c.difference.Differs(workspace.Input{Aspect: workspace.Content, Path: workspace.Absolute(path)})
}

// unitOf describes one side's unit to plan. names has the name of each node's pair, by its key.
func (p *unitPair) unitOf(n *graph.Node, names map[reach.Key]string) plan.Unit {
	unit := plan.Unit{Name: p.Name, Cluster: n.Cluster, Namespace: n.Namespace, Owner: n.Owner(), Origin: cluster.OriginOf(n)}
	if n.Parent == nil {
		// A folder is in the same cluster on both sides, although only one may show which that is.
		for _, other := range []*graph.Node{p.After, p.Before} {
			if other != nil {
				unit.Cluster = cmp.Or(unit.Cluster, other.Cluster)
			}
		}
		return unit
	}
	unit.Policy, unit.Root, unit.Parent = &n.Deployment.Policy, cmp.Or(names[reach.KeyOf(n.Root)], n.Root.Key), names[reach.KeyOf(n.Parent)]
	// A unit that applies its own owner, as Flux's bootstrap does, is its own parent.
	if n.HoldsOwner && (unit.Parent == "" || n.Parent.Kind == source.Plain) {
		unit.Parent = p.Name
	}
	unit.Generator = n.Deployment.Generator
	return unit
}

// serverOn returns the API server of the unit on one side.
func (p *unitPair) serverOn(s *side, n *graph.Node) apiserver.Cluster {
	server := p.EarlierServer
	if n == p.After {
		server = p.LaterServer
	}
	server.Version = cluster.VersionOf(s.graph.Builder, n)
	server.Policies = nil // a plan finds them among its units
	return server
}
