package sides

import (
	"context"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/source/graph"
)

// doubtUnfollowed handles the Flux and Argo CD objects in an untouched unit that cannot be built. It lists such an object as
// unknown if the change reaches what the object deploys.
func (c *comparison) doubtUnfollowed(ctx context.Context) {
	for _, p := range c.pairs {
		if !p.IsUntouched {
			continue
		}
		for _, n := range c.after.graph.Unfollowed(ctx, p.After) {
			changed := slices.DeleteFunc(c.changedAmong(n.Survey().Inputs), func(name string) bool { return c.isPlannedFor(n, name) })
			if len(changed) == 0 {
				continue
			}
			c.after.Unknown = append(c.after.Unknown, plan.Unknown{
				File: changed[0], Resource: kinds.Resolve(n.Owner().ID(), p.After.Namespace), APIVersion: n.Owner().APIVersion(), Cluster: n.Cluster,
				Reason: "it reads this file, but it lies in " + p.After.Name + ", which was not followed, as " + p.After.Build().Reason(),
			})
		}
	}
}

// isPlannedFor reports whether the plan needs no entry for a changed file of an unfollowed unit. That is so if the file is
// Markdown, or if a unit in the plan reads it too. That unit must be a folder that nothing deploys, or be deployed by
// another copy of the same Flux or Argo CD object.
func (c *comparison) isPlannedFor(unfollowed *graph.Node, name string) bool {
	file := c.sourceAt(c.after.resolve(name))
	return isDocument(name) || slices.ContainsFunc(c.pairs, func(p *unitPair) bool {
		n := p.Node()
		isAlike := n.Parent == nil && !n.IsGuess || n.Parent != nil && n.Owner().ID() == unfollowed.Owner().ID()
		return !p.IsUntouched && isAlike && c.reads(p, file)
	})
}
