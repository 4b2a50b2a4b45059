package cluster

import (
	"github.com/kascade/kascade/internal/destination"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/unfinished"
)

// DestinationOf returns the cluster that a unit goes to. A cluster has the same ID before and after a change.
func DestinationOf(n *graph.Node) destination.ID { return destination.Of(n.Cluster, n.Root.Key) }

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
