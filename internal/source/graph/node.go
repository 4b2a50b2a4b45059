package graph

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source"
)

// Node is a unit, and its place among the deployers.
type Node struct {
	source.Unit
	// Parent is the unit that holds the Flux or Argo CD object which deploys this unit. Root is the top of the chain of
	// parents. A node with no Parent is its own Root.
	Parent, Root *Node
	// HoldsOwner is set if the unit applies the very object that deploys it, as Flux's flux-system Kustomization does.
	HoldsOwner bool
	// Key identifies the unit among the units of its Root. A unit has the same key on both sides of a plan.
	Key string
	// Work is shared by all nodes that are built in the same way, such as one folder that goes to many clusters.
	*Work

	// found has the files that were read to work out that this unit exists, as by an ApplicationSet's git generator. files
	// lists the files of a unit of plain manifests.
	found []string
	files []source.File
	// formerCluster is the name that [Change.AlignClusterNames] has replaced, or nil.
	formerCluster *string
}

// Owner returns the object that deploys the unit, or nil.
func (n *Node) Owner() *manifest.Object {
	if n.Deployment == nil {
		return nil
	}
	return n.Deployment.Owner
}

// Declarer returns the object that a user wrote to get this deployed unit. That is the ApplicationSet if one generated the
// unit's Application, and otherwise the unit's owner.
func (n *Node) Declarer() *manifest.Object { return cmp.Or(n.Deployment.Generator, n.Owner()) }

// RestsOnGuess reports whether the unit's entry point is a chart whose values are a guess. They are no guess if the chart
// holds the Flux or Argo CD object that deploys it.
func (n *Node) RestsOnGuess() bool {
	if n.Parent == nil {
		return n.IsGuess
	}
	return !n.HoldsOwner && n.Parent.RestsOnGuess()
}

// Position returns where the unit is declared: at its owner, or else at its folder.
func (n *Node) Position() manifest.Position {
	if owner := n.Owner(); owner != nil {
		return owner.Root().Position()
	}
	return manifest.Position{File: n.Name}
}

// IsIn reports whether the unit goes to one of the clusters. It reports true if the list is empty.
func (n *Node) IsIn(clusters []string) bool {
	return len(clusters) == 0 || slices.Contains(clusters, n.Cluster)
}

func (g *Graph) newNode(ctx context.Context, unit source.Unit, key string) *Node {
	return g.nodeWith(ctx, g.fingerprintOf(unit, key), unit, key)
}

func (g *Graph) nodeWith(ctx context.Context, fingerprint string, unit source.Unit, key string) *Node {
	n := &Node{Unit: unit, Key: key}
	if unit.Cluster != "" && len(g.Builder.CRDs[unit.Cluster]) > 0 {
		// Functions read the cluster's CRDs, so a cluster with CRDs of its own cannot share a build with another cluster.
		fingerprint += " " + unit.Cluster
	}
	n.Root, n.Work = n, g.works.Get(fingerprint, func() *Work {
		same := sync.OnceValue(func() *Work {
			if g.reuseWork == nil || unit.Kind == source.Plain {
				return nil
			}
			return g.reuseWork(fingerprint)
		})
		w := &Work{Fingerprint: fingerprint}
		w.Survey = sync.OnceValue(func() *source.Survey {
			other := same()
			if other != nil && g.hasSamePaths {
				return other.Survey()
			}
			survey := g.Builder.Survey(ctx, unit)
			if other != nil {
				survey.Outline = other.Survey().Outline
			}
			return survey
		})
		w.compute = func() *Build {
			// Two deployers of the same name are told apart by the paths of their files. A build that holds a deployer is
			// therefore reused only if both sides have their files at the same paths.
			if other := same(); other != nil && (g.hasSamePaths || !slices.ContainsFunc(other.Build().Objects, isDeployer)) {
				return other.Build()
			}
			outcome, err := g.Builder.Evaluate(ctx, unit)
			return &Build{outcome, err}
		}
		return w
	})
	return n
}
