package cluster

import (
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/unfinished"
)

// Destination identifies a cluster, and is the same on both sides of a change. A cluster with no name is identified by the
// key of the root unit that deploys to it.
type Destination struct{ name, root string }

// DestinationOf returns the cluster that a unit goes to.
func DestinationOf(n *graph.Node) Destination {
	if n.Cluster != "" {
		return Destination{name: n.Cluster}
	}
	return Destination{root: n.Root.Key}
}

// SyncPolicyOf returns how a unit is applied. The Argo CD or Flux object that deploys the unit decides. If there is none,
// the config file decides.
func (x *Index) SyncPolicyOf(n *graph.Node) syncpolicy.Policy {
	var declared *syncpolicy.Policy
	if n.Deployment != nil {
		declared = &n.Deployment.Policy
	}
	return syncpolicy.InEffect(declared, n.Owner(), x.builder.ServerSide)
}

// OriginOf says whether a unit's objects are final, or may still be patched or filled in.
func OriginOf(n *graph.Node) unfinished.Origin {
	switch {
	case n.Kind == source.Plain:
		return unfinished.Loose
	case n.IsGuess:
		return unfinished.Guessed
	default:
		return unfinished.Built
	}
}
