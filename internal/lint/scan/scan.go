// Package scan builds the units under some paths, and lints each. A unit is what is built and applied together: a folder, or
// what one Flux or Argo CD object deploys.
//
// The package is separate from package lint so that manifest-linter needs no file system and no kustomize.
package scan

import (
	"context"
	"slices"
	"sync"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/cluster"
	"github.com/kascade/kascade/internal/lint"
	"github.com/kascade/kascade/internal/memo"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
)

// Paths lints the units under the paths, and the units that they deploy. A unit that cannot be read becomes a finding, and
// does not stop the others.
func Paths(ctx context.Context, paths []string, options source.Options, policy lint.Policy) (*Outcome, error) {
	found, err := discover(ctx, paths, options, nil)
	if err != nil {
		return nil, err
	}
	nodes := found.Nodes()
	if err := graph.CheckClusters(options.OnlyClusters, nodes); err != nil {
		return nil, err
	}
	return found.check(ctx, nodes, policy)
}

// discovered is a graph, and the findings on the paths that could not be read.
type discovered struct {
	*graph.Graph
	unread Outcome
	// isSide is set if the graph is one of two revisions that are compared.
	isSide   bool
	clusters func() *cluster.Index
	servers  apiserver.Cache
}

func newDiscovered(g *graph.Graph) *discovered {
	return &discovered{Graph: g, clusters: sync.OnceValue(func() *cluster.Index { return cluster.NewIndex(g.Builder, g.Nodes()) })}
}

// discover finds the units in the paths, and those that they deploy. keyOf is as for [graph.Graph.KeyOf].
func discover(ctx context.Context, paths []string, options source.Options, keyOf func(string) string) (*discovered, error) {
	g, err := graph.Open(ctx, options, paths, keyOf)
	if err != nil {
		return nil, err
	}
	found := newDiscovered(g)
	if g.Unread != nil {
		found.unread.addError("", g.Unread)
	}
	return found, nil
}

// check lints some of the graph's units.
func (d *discovered) check(ctx context.Context, nodes []*graph.Node, policy lint.Policy) (*Outcome, error) {
	g, options, total := d.Graph, d.Builder.Options, new(d.unread)
	total.Unchecked = map[string]int{}
	nodes = slices.DeleteFunc(nodes, func(n *graph.Node) bool { return !n.IsIn(options.OnlyClusters) })
	var parts memo.Map[int, *Outcome]
	var met sync.Map
	if err := source.Work(ctx, g.Builder.Progress, byWork(nodes), func(i int, same []*graph.Node) (more [][]*graph.Node) {
		part := parts.Get(i, func() *Outcome { return &Outcome{} })
		isSettled := d.addUnit(part, same, policy)
		if part.anchor(g.Builder, same[0]); options.Partial && same[0].Kind != source.Deployed {
			part.passOverScaffolding()
		}
		if isSettled {
			return nil
		}
		for _, n := range g.Fallbacks(ctx, same[0]) {
			if _, isRepeat := met.LoadOrStore(n.Work, true); !isRepeat {
				more = append(more, []*graph.Node{n})
			}
		}
		return more
	}); err != nil {
		return nil, err
	}
	total.Notes = g.NotesLeft()
	for i := 0; parts.Known(i) != nil; i++ {
		total.add(parts.Known(i))
	}
	total.Findings, total.Notes = lint.Sort(total.Findings), slices.Compact(total.Notes)
	return total, nil
}

// byWork groups the nodes that are built in the same way, so that one folder for many clusters is checked once.
func byWork(nodes []*graph.Node) (groups [][]*graph.Node) {
	places := map[*graph.Work]int{}
	for _, n := range nodes {
		if _, known := places[n.Work]; !known {
			places[n.Work], groups = len(groups), append(groups, nil)
		}
		groups[places[n.Work]] = append(groups[places[n.Work]], n)
	}
	return groups
}
