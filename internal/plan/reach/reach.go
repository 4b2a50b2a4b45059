// Package reach builds the units that a change can reach. A unit is touched if its files or settings differ between the
// two sides, and every touched unit is built. An untouched unit is built only if it may be related to a changed object,
// for example by naming it. Every other unit gets only an outline, which is a predicted list of its objects.
package reach

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/kascade/kascade/internal/distinct"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
)

// Change holds the graphs from before and after a change. [graph.Graph.Discover] must have been called on both, and
// [graph.Graph.Follow] on neither.
type Change struct {
	graph.Change
	// BeforeDir and AfterDir are the folders from which the units' keys start. Either is "" if that side is empty.
	BeforeDir, AfterDir string
	// BeforePrefix is put before the text of an error from the earlier side.
	BeforePrefix string
}

// Build pairs the units of the two sides, and builds those that a plan needs.
func (c Change) Build(ctx context.Context) ([]*Pair, error) {
	s := &search{Change: c}
	err := s.run(ctx)
	return s.pairs, err
}

// search is the state of [Change.Build].
type search struct {
	Change
	pairs []*Pair
}

// run builds the units that the change touches. It then builds the untouched units that may be related to a changed
// object.
func (c *search) run(ctx context.Context) error {
	if err := c.follow(ctx); err != nil {
		return err
	}
	c.AlignClusterNames()
	before, after := c.Before.Nodes(c.After), c.WithoutPruned(c.After.Nodes(c.Before))
	clusters := c.After.Builder.OnlyClusters
	if err := graph.CheckClusters(clusters, slices.Concat(before, after)); err != nil {
		return err
	}
	c.pairs = slices.DeleteFunc(pairNodes(before, after), func(p *Pair) bool {
		return !p.Node().IsIn(clusters) && (p.Before == nil || !p.Before.IsIn(clusters))
	})
	c.keepBases(ctx, c.pairs)
	if err := c.work(ctx, c.pairs, c.buildIfTouched); err != nil {
		return err
	}
	if err := c.addFallbacks(ctx); err != nil {
		return err
	}
	related := newRelations(c.pairs)
	for wanted := related.next(); len(wanted) > 0; wanted = related.next() {
		if err := c.work(ctx, wanted, (*Pair).buildOnce); err != nil {
			return err
		}
	}
	return c.findServers(ctx, before, after)
}

func (c *search) work(ctx context.Context, pairs []*Pair, do func(*Pair)) error {
	return source.Work(ctx, c.After.Builder.Progress, pairs, func(_ int, p *Pair) []*Pair {
		do(p)
		return nil
	})
}

// follow finds the units that Flux and Argo CD objects deploy on each side. The earlier side reuses the later side's
// builds of unchanged units.
func (c *search) follow(ctx context.Context) error {
	before, after := c.Before, c.After
	if err := after.Follow(ctx, nil); err != nil {
		return err
	}
	c.ShareWork()
	err := before.Follow(ctx, nil)
	if err == nil {
		err = dropRoots(ctx, before, after.FalseRootsOf(before))
	}
	if err != nil {
		return fmt.Errorf("%s%w", c.BeforePrefix, err)
	}
	// Suppose that a parent Application deploys a folder of child Applications, and the change removes the parent. The
	// folder is then no longer deployed, and must not be taken for a new entry point.
	displaced := before.Displaced()
	maps.DeleteFunc(displaced, func(key string, _ bool) bool { return after.DeploysItself(key) })
	maps.Copy(displaced, before.FalseRootsOf(after))
	return dropRoots(ctx, after, displaced)
}

// dropRoots follows a graph's deployers again, without the entry points that have the given keys. It does nothing if no
// entry point has such a key.
func dropRoots(ctx context.Context, g *graph.Graph, keys map[string]bool) error {
	for key := range keys {
		if g.IsRoot(key) {
			return g.Follow(ctx, keys)
		}
	}
	return nil
}

func (c *search) buildIfTouched(p *Pair) {
	// A plan ignores the errors of an untouched unit. If the input is a single unit, the user must see its errors, so that
	// unit counts as touched even if it is unchanged. A single unit may still be untouched if it is a guessed chart, or if it
	// is broken and --partial is set.
	p.IsUntouched = p.Before != nil && p.After != nil && (len(c.pairs) > 1 || p.After.IsGuess || c.After.Builder.Partial && p.After.Build().HasFault()) &&
		(p.Before.Cluster == p.After.Cluster || p.After.Parent == nil) &&
		c.IsUntouched(p.Before, p.After)
	if p.IsUntouched && p.After.Built() == nil {
		p.Outline = new(p.After.Survey().Outline())
		return
	}
	var both sync.WaitGroup
	if p.Before != nil {
		both.Go(func() { p.Earlier = p.Before.Build() })
	}
	if p.After != nil {
		p.Later = p.After.Build()
	}
	both.Wait()
}

// addFallbacks handles each touched unit that its deployer cannot build, by comparing the unit's folders without the
// deployer's settings.
func (c *search) addFallbacks(ctx context.Context) error {
	var before, after []*graph.Node
	for _, p := range c.pairs {
		if p.IsUntouched || p.After == nil || p.After.Parent == nil || !p.Later.HasFault() && !p.Earlier.HasFault() {
			continue
		}
		earlier, later := c.Fallbacks(ctx, p.Before, p.After)
		before, after = append(before, earlier...), append(after, later...)
	}
	pairs := slices.DeleteFunc(pairNodes(distinct.Union(before), distinct.Union(after)), func(p *Pair) bool { return p.After == nil })
	c.keepBases(ctx, pairs)
	c.pairs = append(c.pairs, pairs...)
	return c.work(ctx, pairs, c.buildIfTouched)
}
