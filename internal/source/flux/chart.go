package flux

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/workspace"
)

// chart says where a HelmRelease's chart and its values files are.
type chart struct {
	Source artifact
	// Path is the chart's folder in the source. It is "." for a chart from a Helm repository or a registry.
	Path string
	// ValuesFiles are paths in the source.
	ValuesFiles               []string
	IgnoresMissingValuesFiles bool
}

func (o *owner) chart() (chart, *unknownSource) {
	ref := o.spec.Get("chartRef")
	if ref.Kind() != manifest.Map {
		return o.chartOf(o.spec.Get("chart", "spec"), o.scope.Namespace())
	}
	id := kinds.FluxSourceOf(ref, o.scope.Namespace())
	if id.Kind == externalArtifact {
		source, unknown := o.artifactOf(id)
		return chart{Source: source, Path: "."}, unknown
	}
	source := o.scope.Lookup(id)
	if source == nil {
		return chart{}, notInGit(id)
	}
	if id.Kind == helmChart {
		return o.chartOf(source.Node().Get("spec"), id.Namespace)
	}
	pinned, unknown := refOf(id, source.Node().Get("spec"))
	pinned.Kind = remote.Chart
	return chart{Source: artifact{Ref: pinned}, Path: "."}, unknown
}

// chartOf reads the spec of a HelmChart, or a HelmRelease's spec.chart.spec, which has the same fields.
func (o *owner) chartOf(spec *manifest.Node, namespace string) (c chart, unknown *unknownSource) {
	c = chart{Path: ".", ValuesFiles: spec.Get("valuesFiles").Texts(), IgnoresMissingValuesFiles: spec.Get("ignoreMissingValuesFiles").IsTrue()}
	if single := spec.Get("valuesFile").Text(); single != "" { // Only the beta APIs have valuesFile. It is merged first.
		c.ValuesFiles = append([]string{single}, c.ValuesFiles...)
	}
	id := kinds.FluxSourceOf(spec.Get("sourceRef"), namespace)
	if id.Kind == helmRepository {
		c.Source.Ref = remote.Ref{Kind: remote.Chart, Name: spec.Get("chart").Text(), Version: cmp.Or(spec.Get("version").Text(), "*")}
		repository := o.scope.Lookup(id)
		if repository == nil {
			return c, notInGit(id)
		}
		c.Source.Ref.URL = repository.Node().Get("spec", "url").Text()
		return c, checkRef(id, repository.Node().Get("spec"), c.Source.Ref)
	}
	c.Path = deploy.CleanPath(spec.Get("chart").Text())
	if c.Source, unknown = o.artifactWith(id, c.Path); unknown != nil {
		return c, unknown
	}
	if spec.Get("reconcileStrategy").Text() != "Revision" {
		o.assume("a change to the chart's files is taken to be deployed, though without reconcileStrategy: Revision Flux waits for a new version in Chart.yaml")
	}
	return c, c.Source.checkPath(c.Path)
}

// describe returns a short description, such as "chart redis 1.4.2". version is "" for a chart in this repository.
func (c chart) describe(sources deploy.Sources) (words, version string) {
	if ref := c.Source.Ref; ref.Kind == remote.Chart {
		return fmt.Sprintf("chart %s %s", c.name(sources), ref.Version), ref.Version
	}
	words, version = c.Source.describe(sources, c.Path)
	return "chart " + words, version
}

// name returns the chart's name, or "" if the name is not known. In an OCI registry, the name is the last part of the URL.
func (c chart) name(sources deploy.Sources) string {
	if ref := c.Source.Ref; ref.Kind == remote.Chart {
		return cmp.Or(ref.Name, path.Base(ref.URL))
	}
	checkout, release, err := c.open(sources)
	if err != nil {
		return ""
	}
	return helm.NameOf(sources.Files(checkout), release.Dir)
}

// open finds the chart's folder and values files.
func (c chart) open(sources deploy.Sources) (deploy.Checkout, helm.Release, error) {
	if c.Source.Copies != nil || len(c.Source.Includes) > 0 {
		return c.openCopied(sources)
	}
	t, err := c.Source.open(sources, c.Path)
	if err != nil {
		return deploy.Checkout{}, helm.Release{}, err
	}
	release := helm.Release{Dir: t.checkout.Dir}
	for _, name := range c.ValuesFiles {
		if file := t.path(deploy.CleanPath(name)); t.files.Has(file) || !c.IgnoresMissingValuesFiles {
			release.DefaultValuesFiles = append(release.DefaultValuesFiles, file)
		}
	}
	return t.checkout, release, nil
}

// openCopied opens a chart in an artifact that an ArtifactGenerator or spec.include puts together from copies. Helm needs a
// real folder, so openCopied finds the folder that the chart was copied from. Only the chart's values files may come from
// other folders.
func (c chart) openCopied(sources deploy.Sources) (deploy.Checkout, helm.Release, error) {
	copied, err := c.Source.list(sources, c.Path)
	if err != nil {
		return deploy.Checkout{}, helm.Release{}, err
	}
	files := chartIn(copied, c.Path)
	values := files["values.yaml"]
	delete(files, "values.yaml")
	if named, err := c.copiedValuesFiles(sources); err != nil {
		return deploy.Checkout{}, helm.Release{}, err
	} else if len(named) > 0 {
		values = named
	}
	top, isReal := files.folder()
	release := helm.Release{Dir: top.path()}
	if isReal {
		whole, err := artifact{}.listIn(sources, top)
		release.Without = notCopied(whole, top.name, files)
		isReal = err == nil && !slices.ContainsFunc(release.Without, shapesChart)
	}
	for _, file := range values {
		release.DefaultValuesFiles = append(release.DefaultValuesFiles, file.path())
		isReal = isReal && file.checkout.Root == top.checkout.Root
	}
	if !isReal {
		if _, err := c.Source.open(sources, c.Path); err != nil { // opening reads the copied files, so a plan notices their edits
			return deploy.Checkout{}, helm.Release{}, err
		}
		return deploy.Checkout{}, helm.Release{}, diag.UnavailableAt(diag.Position{}, "the chart is not a copy of one whole folder, which is all that kascade renders; copy the chart whole, and give its values in the HelmRelease")
	}
	return top.checkout, release, nil
}

func (c chart) copiedValuesFiles(sources deploy.Sources) (files []origin, err error) {
	for _, name := range c.ValuesFiles {
		found, err := c.Source.list(sources, deploy.CleanPath(name))
		if err != nil {
			return nil, err
		}
		if found[deploy.CleanPath(name)] == nil && !c.IgnoresMissingValuesFiles {
			return nil, diag.Errorf("the source has no values file %s; correct valuesFiles, or set ignoreMissingValuesFiles", name)
		}
		files = append(files, found[deploy.CleanPath(name)]...)
	}
	return files, nil
}

// chartIn returns the files of the chart in a folder, by their paths in the chart. If the folder has no Chart.yaml, the
// chart may be one folder further down, as it is in an archive from helm package.
func chartIn(files listing, dir string) listing {
	for _, name := range files.names() {
		if rest, _ := workspace.Within(dir, name); files[path.Join(dir, helm.ChartFile)] == nil && strings.Count(rest, "/") == 1 && path.Base(rest) == helm.ChartFile {
			dir = path.Dir(name)
		}
	}
	inChart := listing{}
	for name, origins := range files {
		if rest, found := workspace.Within(dir, name); found {
			inChart[rest] = origins
		}
	}
	return inChart
}

// notCopied returns the files of a chart's real folder that the copy lacks, by their paths in the chart.
func notCopied(whole listing, dir string, copied listing) (names []string) {
	for _, name := range whole.names() {
		if rest, _ := workspace.Within(dir, name); copied[rest] == nil {
			names = append(names, rest)
		}
	}
	return names
}

// shapesChart reports whether a path in a chart is its Chart.yaml, a template, a CRD or part of a subchart. A copy that
// lacks such a file is another chart than the one in the real folder.
func shapesChart(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return slices.Contains([]string{helm.ChartFile, "templates", "crds", "charts"}, first)
}
