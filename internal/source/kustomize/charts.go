package kustomize

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/workspace"
)

// rendersCharts reports whether charts are rendered by Helm's library, and not by the helm program.
func (o Options) rendersCharts() bool { return o.RenderCharts && !o.EnableHelm && !o.RefusesCharts }

// chartKey returns the key under which the cache stores a chart.
func chartKey(chart types.HelmChart) remote.Ref {
	newest := "*"
	if chart.Devel {
		newest = ">0.0.0-0"
	}
	return remote.Ref{Kind: remote.Chart, URL: chart.Repo, Name: chart.Name, Version: cmp.Or(chart.Version, newest)}
}

// findChart returns the real path of a chart. As in kustomize, a copy in chartHome takes priority over the chart's
// repository.
func (b *build) findChart(chart types.HelmChart, folder string) (dir string, isCached bool, err error) {
	if err := b.checkConfined(chart.Name, folder); err != nil {
		return "", false, err
	}
	if resolved, info, _ := b.find(folder); info.IsDir() {
		return resolved, false, nil
	}
	if chart.Repo == "" {
		return "", false, diag.Errorf("the Helm chart %q is not at %s; correct its name or helmGlobals.chartHome, or set repo", chart.Name, b.shown(folder))
	}
	dir, err = b.openChart(chartKey(chart))
	return dir, true, err
}

func (b *build) openChart(key remote.Ref) (dir string, err error) {
	if dir = b.lookUpKey(key).Dir; dir == "" {
		return "", remote.NotCached(key)
	}
	return dir, nil
}

// replaceChartPlugin puts a [chartPlugin] in the place of kustomize's own, until restore is called.
func (b *build) replaceChartPlugin() (restore func()) {
	return replacePlugins(builtinFactories, func(typeName string, original func() resmap.GeneratorPlugin) func() resmap.GeneratorPlugin {
		if typeName != "HelmChartInflationGeneratorPlugin" {
			return original
		}
		return func() resmap.GeneratorPlugin { return &chartPlugin{build: b} }
	})
}

// chartPlugin gives what kustomize's HelmChartInflationGenerator would get from helm template.
type chartPlugin struct {
	build   *build
	helpers *resmap.PluginHelpers
	chart   types.HelmChart
	// dir is the kustomization's folder. folder is the path under chartHome where kustomize would look for the chart.
	dir, folder string
	// cached is the chart's folder in the cache, or "" for a local chart.
	cached string
}

func (p *chartPlugin) Config(helpers *resmap.PluginHelpers, config []byte) error {
	var c builtinConfig
	err := yaml.Unmarshal(config, &c)
	p.helpers, p.chart, p.dir = helpers, c.HelmChart, helpers.Loader().Root()
	p.folder = workspace.From(p.dir, (&inputs{helm: c.HelmGlobals}).chartFolder(c.HelmChart))
	return err
}

func (p *chartPlugin) Generate() (resmap.ResMap, error) {
	objects, err := p.render()
	if err = diag.Locate(err, chartPosition(p.build.written[p.dir], p.chart)); p.build.omit(err, false) {
		return resmap.New(), nil
	} else if err != nil {
		return nil, p.build.fail(err)
	}
	objects = slices.DeleteFunc(objects, p.skips)
	p.build.secrets.AddObjects(objects)
	p.build.addSources(objects)
	var documents [][]byte
	for _, object := range objects {
		marked := object.Clone()
		marked.Get("metadata", "annotations", konfig.HelmGeneratedAnnotation).SetString("true")
		documents = append(documents, marked.Node().JSON())
	}
	return p.helpers.ResmapFactory().NewResMapFromBytes(bytes.Join(documents, []byte("\n---\n")))
}

func (p *chartPlugin) skips(object *manifest.Object) bool {
	return p.chart.SkipHooks && syncpolicy.IsHelmHook(object) || p.chart.SkipTests && syncpolicy.RunsInHelmTest(object)
}

func (p *chartPlugin) render() ([]*manifest.Object, error) {
	b, chart := p.build, p.chart
	switch {
	case chart.ReleaseName != "" && chart.NameTemplate != "":
		return nil, diag.Errorf("the Helm chart %q has both releaseName and nameTemplate, which helm refuses; remove one", chart.Name)
	case strings.Contains(chart.NameTemplate, "{{"):
		return nil, diag.UnavailableAt(diag.Position{}, "the Helm chart %q takes its release's name from a template; set releaseName", chart.Name).OfVersion(chartKey(chart).Version)
	}
	dir, isCached, err := b.findChart(chart, p.folder)
	if err != nil {
		return nil, err
	}
	release := helm.Release{
		Dir: dir, Name: cmp.Or(chart.ReleaseName, chart.NameTemplate), Namespace: chart.Namespace, ShownAs: b.shown(p.folder),
		KubeVersion: cmp.Or(chart.KubeVersion, b.KubeVersion), APIVersions: chart.ApiVersions, SkipCRDs: !chart.IncludeCRDs,
	}
	if len(chart.ApiVersions) == 0 {
		release.APIVersions = b.APIVersions
	}
	if isCached {
		p.cached = dir
	}
	if release.Values, err = p.values(); err != nil {
		return nil, err
	}
	renderer := &helm.Renderer{Files: &workspace.Workspace{FS: b.files.FS, Confine: p.boundsOf(dir)}, Open: b.openChart}
	rendered, err := renderer.RenderHere(b.ctx, release)
	for _, part := range rendered.Omitted {
		b.report(part)
	}
	return rendered.Objects, err
}

// boundsOf returns the folder that a chart's links and file:// dependencies must stay in.
func (p *chartPlugin) boundsOf(chart string) string {
	if base, _, isInBase := p.build.linked.holding(chart); isInBase {
		return base.Dir
	}
	for _, dir := range []string{p.build.confine, p.build.Top, p.dir} {
		if dir != "" && p.cached == "" && workspace.Contains(dir, chart) {
			return dir
		}
	}
	return chart
}
