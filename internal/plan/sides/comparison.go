package sides

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/workspace"
	"github.com/kascade/kascade/internal/workspace/treediff"
)

// comparison builds as much of two sides as a plan needs.
type comparison struct {
	before, after *side
	// difference is asked with the paths of the later side.
	difference *treediff.Difference
	// buildAll turns off the skipping of builds.
	buildAll bool
	pairs    []*unitPair
	unbuilt  int
	// shown has the changed files whose edits show in a deployed unit. They are resolved, as another unit may read one through a link.
	shown map[string]bool
	// trials counts the builds that left one file's edit out.
	trials int
}

// run builds the units that the change touches, and then the others that have to do with what changed in those.
func (c *comparison) run(ctx context.Context) error {
	if err := c.follow(ctx); err != nil {
		return err
	}
	before, after := c.before.graph.Nodes(c.after.graph), c.after.graph.Nodes(c.before.graph)
	clusters := c.after.options.OnlyClusters
	if err := graph.CheckClusters(clusters, slices.Concat(before, after)); err != nil {
		return err
	}
	c.pairs = slices.DeleteFunc(pairNodes(before, after), func(p *unitPair) bool {
		return !p.node().IsIn(clusters) && (p.before == nil || !p.before.IsIn(clusters))
	})
	c.keepBases(ctx)
	err := c.work(ctx, c.pairs, c.buildIfTouched)
	if err == nil {
		err = c.addFallbacks(ctx)
	}
	for related := newRelations(c.pairs); err == nil; {
		wanted := related.next()
		if len(wanted) == 0 {
			break
		}
		err = c.work(ctx, wanted, (*unitPair).buildOnce)
	}
	if err != nil {
		return err
	}
	return c.findServers(ctx, before, after)
}

func (c *comparison) work(ctx context.Context, pairs []*unitPair, do func(*unitPair)) error {
	return source.Work(ctx, c.after.graph.Builder.Progress, pairs, func(_ int, p *unitPair) []*unitPair {
		do(p)
		return nil
	})
}

// follow finds what the deployers deploy. The earlier side takes from the later one what has not changed.
func (c *comparison) follow(ctx context.Context) error {
	before, after := c.before.graph, c.after.graph
	if err := after.Follow(ctx, nil); err != nil {
		return err
	}
	c.change().ShareWork()
	err := before.Follow(ctx, nil)
	if keys := after.FalseRootsOf(before); err == nil && len(keys) > 0 {
		err = before.Follow(ctx, keys)
	}
	if err != nil {
		return fmt.Errorf("%s%w", c.before.prefix, err)
	}
	// If the change removes the deployer of a folder of deployers, that folder must not become an entry point.
	displaced := before.Displaced()
	maps.DeleteFunc(displaced, func(key string, _ bool) bool { return after.DeploysItself(key) })
	for key := range displaced {
		if after.IsRoot(key) {
			return after.Follow(ctx, displaced)
		}
	}
	return nil
}

func (c *comparison) change() graph.Change {
	return graph.Change{Before: c.before.graph, After: c.after.graph, Difference: c.difference, DistrustSurveys: c.buildAll}
}

// isEdited reports whether a file differs between the sides, given its path on the later one.
func (c *comparison) isEdited(path string) bool {
	return c.difference.Differs(workspace.Input{Aspect: workspace.Content, Path: workspace.Absolute(path)})
}

func (c *comparison) buildIfTouched(p *unitPair) {
	// Without --partial, a sole unit's errors always count.
	p.untouched = p.before != nil && p.after != nil && (len(c.pairs) > 1 || p.after.IsGuess || c.isBrokenAndExcused(p)) &&
		(p.before.Cluster == p.after.Cluster || p.after.Parent == nil) &&
		c.change().IsUntouched(p.before, p.after)
	if p.untouched && p.after.Built() == nil {
		p.outline = new(p.after.Survey().Outline())
		return
	}
	var both sync.WaitGroup
	if p.before != nil {
		both.Go(func() { p.earlier = p.before.Build() })
	}
	if p.after != nil {
		p.later = p.after.Build()
	}
	both.Wait()
}

// addFallbacks handles each touched unit that its deployer cannot build, by comparing the unit's folders without the
// deployer's settings.
func (c *comparison) addFallbacks(ctx context.Context) error {
	var before, after []*graph.Node
	seen := map[*graph.Node]bool{}
	add := func(nodes, found []*graph.Node) []*graph.Node {
		for _, n := range found {
			if !seen[n] {
				seen[n], nodes = true, append(nodes, n)
			}
		}
		return nodes
	}
	for _, p := range c.pairs {
		if p.untouched || p.after == nil || p.after.Parent == nil || !p.later.HasFault() && !p.earlier.HasFault() {
			continue
		}
		earlier, later := c.change().Fallbacks(ctx, p.before, p.after)
		before, after = add(before, earlier), add(after, later)
	}
	pairs := slices.DeleteFunc(pairNodes(before, after), func(p *unitPair) bool { return p.after == nil })
	c.pairs = append(c.pairs, pairs...)
	return c.work(ctx, pairs, c.buildIfTouched)
}
