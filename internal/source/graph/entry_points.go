package graph

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/deploy"
)

// rankCandidates sorts the candidates that may hold Flux or Argo CD objects into tiers. The first tier is the likeliest to
// hold a cluster's entry point, which is the unit from which everything else is deployed.
func (g *Graph) rankCandidates(ctx context.Context, abandoned map[string]bool) ([][]*Node, error) {
	const (
		declared = iota
		bootstrap
		plain
		kustomizations
		charts
		releases
		none
	)
	// A chart of Flux or Argo CD objects may have a values file for each environment. Nobody installs such a chart with
	// its defaults alone, so the candidate with only the defaults is dropped.
	hasEnvironments := map[string]bool{}
	for _, n := range g.candidates {
		hasEnvironments[n.Dir] = hasEnvironments[n.Dir] || n.IsGuess && !n.hasDefaultValues()
	}
	g.candidates = slices.DeleteFunc(g.candidates, func(n *Node) bool {
		return n.hasDefaultValues() && hasEnvironments[n.Dir] && len(g.deployerKindsIn(n)) > 0
	})
	ranks := make([]int, len(g.candidates))
	err := source.Work(ctx, g.Builder.Progress, g.candidates, func(i int, n *Node) []*Node {
		switch held := g.deployerKindsIn(n); {
		case n.Kind == source.Deployed && !n.IsGuess:
			ranks[i] = declared
		case len(held) == 0 || abandoned[n.Key]:
			ranks[i] = none
		case n.IsGuess:
			ranks[i] = charts
		case onlyInstallCharts(held):
			ranks[i] = releases
		case path.Base(n.Name) == fluxSystem:
			ranks[i] = bootstrap
		case n.Kind == source.Plain:
			ranks[i] = plain
		default:
			ranks[i] = kustomizations
		}
		return nil
	})
	tiers := make([][]*Node, none+1)
	for i, rank := range ranks {
		tiers[rank] = append(tiers[rank], g.candidates[i])
	}
	return slices.DeleteFunc(tiers[:none], func(tier []*Node) bool { return len(tier) == 0 }), err
}

func (n *Node) hasDefaultValues() bool {
	root, _ := source.RootOf(n.Unit)
	return n.IsGuess && len(root.ValueFiles) == 0
}

const fluxSystem = "flux-system"

func onlyInstallCharts(held []manifest.GroupKind) bool {
	return !slices.ContainsFunc(held, func(kind manifest.GroupKind) bool { return kind.Kind != "HelmRelease" })
}

// clusterOf returns the cluster of an entry point, judging by its path, or "". A folder with the name of a declared
// cluster comes first. Otherwise the folder under "clusters" gives the name, as in clusters/prod.
func (r *round) clusterOf(root *Node) string {
	if onlyInstallCharts(r.deployerKindsIn(root)) {
		return ""
	}
	dir := r.pathOf(root.Name)
	if declared := r.Builder.DeclaredClusterOf(dir); declared != "" {
		return declared
	}
	names := strings.Split(dir, "/")
	if at := slices.Index(names, "clusters"); at >= 0 && at+1 < len(names) && names[at+1] != fluxSystem {
		// Flux is bootstrapped in the cluster's own folder, which may be deeper, as in clusters/eu/prod.
		if end := slices.Index(names, fluxSystem); end > at {
			return path.Join(names[at+1 : end]...)
		}
		if r.isBootstrappedAt(root, dir) {
			return path.Join(names[at+1:]...)
		}
		return names[at+1]
	}
	return ""
}

// isBootstrappedAt reports whether an entry point holds the Kustomization flux-system, with the given folder as its path.
func (r *round) isBootstrappedAt(root *Node, dir string) bool {
	return slices.ContainsFunc(r.deployersIn(root, nil), func(object *manifest.Object) bool {
		return object.ID().Name == fluxSystem && deploy.CleanPath(object.Node().Get("spec", "path").Text()) == dir
	})
}
