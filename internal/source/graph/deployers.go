package graph

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/argocd"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/flux"
)

// deployers lists the GitOps tools whose objects a graph follows. Elsewhere in this package, a deployer is one such
// object, such as an Argo CD Application.
var deployers = []deploy.Deployer{argocd.Deployer, flux.Deployer}

// deployersIn builds a unit, and returns its Flux and Argo CD objects. It leaves out the objects in excluded files. For
// plain manifests it also leaves out the objects in the files that c has.
func (g *Graph) deployersIn(n *Node, c claims) (objects []*manifest.Object) {
	for _, object := range n.Build().Objects {
		if !isDeployer(object) || g.Builder.Excludes(g.Builder.Workspace().PathOf(object.File()), false) {
			continue
		}
		if n.Kind != source.Plain || len(c) == 0 || c[g.fileOf(object)] == nil {
			objects = append(objects, object)
		}
	}
	return objects
}

func isDeployer(object *manifest.Object) bool { return deployerOf(object.GroupKind()) != nil }

func deployerOf(kind manifest.GroupKind) *deploy.Deployer {
	for i, deployer := range deployers {
		if slices.Contains(deployer.Kinds, kind) {
			return &deployers[i]
		}
	}
	return nil
}

// MayHoldDeployers reports whether a unit may hold a Flux or Argo CD object. If the unit's [source.Survey] is complete,
// or the unit cannot be built, the answer comes from its files. Otherwise the answer comes from the build.
func (g *Graph) MayHoldDeployers(n *Node) bool { return len(g.deployerKindsIn(n)) > 0 }

// deployerKindsIn returns the kinds of deployer that a unit may hold. It builds the unit only if a survey cannot tell.
func (g *Graph) deployerKindsIn(n *Node) (held []manifest.GroupKind) {
	if n.buildShowsMore() {
		for _, object := range g.deployersIn(n, nil) {
			held = append(held, object.GroupKind())
		}
		return held
	}
	for _, deployer := range deployers {
		for _, kind := range deployer.Kinds {
			if n.Survey().MayHold(kind) {
				held = append(held, kind)
			}
		}
	}
	return held
}
