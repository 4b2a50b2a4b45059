package reach

import (
	"context"
	"slices"

	"github.com/kascade/kascade/internal/cluster"
	"github.com/kascade/kascade/internal/source/graph"
)

// findServers sets the EarlierServer and LaterServer of each touched unit. To do so, it builds the units that may hold the
// CRDs and policies for the changed objects. It then builds the untouched units that a changed policy or CRD affects, or
// that share a quota with a changed object.
func (c *search) findServers(ctx context.Context, before, after []*graph.Node) error {
	earlier, later := cluster.NewIndex(c.Before.Builder, before), cluster.NewIndex(c.After.Builder, after)
	touched := slices.DeleteFunc(slices.Clone(c.pairs), func(p *Pair) bool { return p.IsUntouched })
	policed := newPoliced()
	err := c.work(ctx, touched, func(p *Pair) {
		was, is := changedAmong(p.Earlier, p.Later), changedAmong(p.Later, p.Earlier)
		if len(was) > 0 {
			p.EarlierServer = earlier.Of(p.Before, was)
			policed.add(p.Before, earlier.NamespaceOf(p.Before), was, p.EarlierServer.Policies)
		}
		if len(is) > 0 {
			p.LaterServer = later.Of(p.After, is)
			policed.add(p.After, later.NamespaceOf(p.After), is, p.LaterServer.Policies)
		}
	})
	if err != nil {
		return err
	}
	wanted := slices.DeleteFunc(slices.Clone(c.pairs), func(p *Pair) bool {
		return p.Outline == nil || p.After.Built() == nil && !policed.covers(p.After, later.NamespaceOf(p.After), *p.Outline)
	})
	return c.work(ctx, wanted, (*Pair).buildOnce)
}
