package source

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/workspace"
)

// Root is a folder that no Flux or Argo CD object in the repository deploys, such as a chart that CI installs. The user
// declares roots in the config file. Discovery also makes one for each chart that it finds.
type Root struct {
	// Path has slashes, and starts at the top of the repository.
	Path               string
	Cluster, Namespace string
	// ReleaseName and ValueFiles are used only for a chart. The paths in ValueFiles start at the chart's folder.
	ReleaseName       string
	ValueFiles        []string
	KubernetesVersion string
}

// RootOf returns the root that a unit is built from. It reports false unless the unit is a declared root, or a chart with
// [Unit.IsGuess] set.
func RootOf(unit Unit) (root Root, ok bool) {
	if unit.Deployment != nil {
		root, ok = unit.Deployment.Recipe.(Root)
	}
	return root, ok
}

// Build renders the root's chart or, if it has none, builds its folder as render would.
func (root Root) Build(ctx context.Context, tools deploy.Tools) ([]*manifest.Object, error) {
	checkout, err := tools.Checkout(deploy.Location{Path: root.Path})
	if err != nil {
		return nil, err
	}
	if !tools.Files(checkout).Has(filepath.Join(checkout.Dir, helm.ChartFile)) {
		return tools.Sidecar(ctx, checkout, deploy.SidecarOptions{IsDeclaredRoot: true})
	}
	release := helm.Release{
		Dir: checkout.Dir, Name: cmp.Or(root.ReleaseName, releaseNameOf(helm.NameOf(tools.Files(checkout), checkout.Dir))), Namespace: cmp.Or(root.Namespace, "default"),
		KubeVersion: root.KubernetesVersion,
	}
	for _, file := range root.ValueFiles {
		release.Values = append(release.Values, helm.Values{File: filepath.Join(checkout.Dir, file)})
	}
	objects, err := tools.Helm(ctx, checkout, release)
	return slices.DeleteFunc(objects, syncpolicy.RunsOnlyInHelmTest), err
}

var notInReleaseName = regexp.MustCompile(`[^a-z0-9]+`)

func releaseNameOf(chart string) string {
	const longest = 53
	name := notInReleaseName.ReplaceAllString(strings.ToLower(chart), "-")
	return cmp.Or(strings.Trim(name[:min(len(name), longest)], "-"), "release")
}

// holdsEnvironmentValues reports whether a file in a chart's folder is named like the values of one environment.
func holdsEnvironmentValues(name string) bool {
	isDefault := strings.EqualFold(strings.TrimSuffix(name, filepath.Ext(name)), "values")
	return IsNamedLikeValues(name) && !isDefault && !strings.Contains(name, "schema")
}

// addChart adds one unit for a chart with its default values, and one for each other values file in the chart's folder,
// such as values-prod.yaml. These units are guesses. Package graph drops them if something deploys the chart.
func (d *discovery) addChart(folder *workspace.Folder) {
	inside, found := workspace.Within(d.ResolvedTop(), folder.Resolved)
	if !d.FollowDeployers || !found {
		d.note(folder.Path, noteHelmChart)
		return
	}
	if d.seen[folder.Resolved] || helm.IsLibrary(d.files, folder.Path) {
		return
	}
	d.seen[folder.Resolved] = true
	add := func(name string, valueFiles ...string) {
		root := Root{Path: inside, ValueFiles: valueFiles, KubernetesVersion: d.DefaultCluster.KubernetesVersion}
		d.units = append(d.units, &Unit{
			Kind: Deployed, Name: d.files.Name(filepath.Join(folder.Path, name)), Dir: folder.Path, IsGuess: true,
			Deployment: &deploy.Unit{Source: "chart " + inside, Recipe: root},
		})
	}
	add("")
	for _, child := range folder.Children {
		if !child.IsFolder && holdsEnvironmentValues(child.Name) && !d.excludes(child) {
			add(child.Name, child.Name)
		}
	}
}

// DeclaredUnits returns the units of the roots that the user has declared under the paths.
func (b *Builder) DeclaredUnits(paths []string) (units []Unit) {
	for _, root := range b.Roots {
		dir := filepath.Join(b.Repository.Top, root.Path)
		holdsRoot := func(path string) bool { return workspace.Contains(b.files.Resolve(path), b.files.Resolve(dir)) }
		if b.Excludes(dir, true) || !slices.ContainsFunc(workspace.OrHere(paths), holdsRoot) {
			continue
		}
		root.KubernetesVersion = b.ClusterNamed(root.Cluster).KubernetesVersion
		units = append(units, Unit{
			Kind: Deployed, Name: b.files.Name(dir), Dir: dir, Cluster: root.Cluster, Namespace: root.Namespace, hasSiblings: true,
			Deployment: &deploy.Unit{Source: root.Path, Recipe: root},
		})
	}
	return units
}
