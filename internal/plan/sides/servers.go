package sides

import (
	"context"
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/cluster"
	"github.com/kascade/kascade/internal/source/graph"
)

// findServers gives each touched unit the API server that judges its changed objects, and for that builds the units which
// may hold their CRDs and policies. It then builds the untouched units that a changed policy or CRD, or a quota, bears on.
func (c *comparison) findServers(ctx context.Context, before, after []*graph.Node) error {
	earlier, later := cluster.NewIndex(c.before.graph.Builder, before), cluster.NewIndex(c.after.graph.Builder, after)
	touched := slices.DeleteFunc(slices.Clone(c.pairs), func(p *unitPair) bool { return p.untouched })
	policed := newPoliced()
	err := c.work(ctx, touched, func(p *unitPair) {
		was, is := changedAmong(p.earlier, p.later), changedAmong(p.later, p.earlier)
		if len(was) > 0 {
			p.earlierServer = earlier.Of(p.before, was)
			policed.add(p.before, earlier.NamespaceOf(p.before), was, p.earlierServer.Policies)
		}
		if len(is) > 0 {
			p.laterServer = later.Of(p.after, is)
			policed.add(p.after, later.NamespaceOf(p.after), is, p.laterServer.Policies)
		}
	})
	if err != nil {
		return err
	}
	wanted := slices.DeleteFunc(slices.Clone(c.pairs), func(p *unitPair) bool {
		return p.outline == nil || p.after.Built() == nil && !policed.covers(p.after, later.NamespaceOf(p.after), *p.outline)
	})
	return c.work(ctx, wanted, (*unitPair).buildOnce)
}

// serverOn returns the API server of the unit on one side.
func (p *unitPair) serverOn(s *side, n *graph.Node) apiserver.Cluster {
	server := p.earlierServer
	if n == p.after {
		server = p.laterServer
	}
	server.Version = cluster.VersionOf(s.graph.Builder, n)
	server.Policies = nil // a plan finds them among its units
	return server
}
