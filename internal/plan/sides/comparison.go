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
	// difference tells which files have changed. Give it a file's path on the later side, and it finds the same file on
	// the earlier side.
	difference *treediff.Difference
	pairs      []*unitPair
	// unbuilt counts the units that were not built, and whose objects were only predicted. See [reach.Pair.Outline].
	unbuilt int
	// hasUnseenObjects is set if a unit that the change does not touch could not be built in full.
	hasUnseenObjects bool
	// shown has the changed files whose edits show in a deployed unit. Their paths are resolved, since another unit may
	// read one of them through a link.
	shown map[string]bool
	// trials counts the extra builds that [comparison.makesDifference] has run.
	trials int
	// fileSigns is nil until [comparison.signs] is called.
	fileSigns *fileSigns
}

// unitPair is one unit on both sides of the change, with what the comparison has decided about it.
type unitPair struct {
	*reach.Pair
	// isDoubted is set if the unit's objects must not be compared. Either one side cannot read the unit, or one side seems
	// to lack it only because of a guess or a failure.
	isDoubted bool
	// isListed is set once [comparison.addUnknownChart] has listed the unit as unknown.
	isListed bool
	// inputs has the unit's inputs on both sides, with resolved paths. [comparison.reads] fills it in when it is first
	// needed.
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

// unitOf converts one side of the pair to a [plan.Unit]. names maps the key of each node to the name of its pair.
func (p *unitPair) unitOf(n *graph.Node, names map[reach.Key]string) plan.Unit {
	unit := plan.Unit{Name: p.Name, Cluster: n.Cluster, Namespace: n.Namespace, Owner: n.Owner(), Origin: cluster.OriginOf(n)}
	if n.Parent == nil {
		// A folder is taken to be in the same cluster on both sides, even if only one side shows which cluster that is.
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
	// A unit whose cluster is only a guess does not count as remote, since it may really go to its entry point's cluster.
	unit.Generator, unit.Remote = n.Deployment.Generator, n.IsRemote() && !n.Deployment.IsAssumed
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
