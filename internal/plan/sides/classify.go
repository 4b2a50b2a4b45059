package sides

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"

	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/workspace"
)

var (
	// otherToolsSource matches what helmfile, Skaffold, Fleet, Tanka and the like make manifests from.
	otherToolsSource = regexp.MustCompile(`(?:^|/)(?:(?:helmfile|helmwave|skaffold|devspace)[^/]*\.ya?ml|helmfile\.d/.*|fleet\.yaml)$|\.(?:jsonnet|libsonnet|cue|dhall|ncl|k|ya?ml\.gotmpl)$`)
	// templateOfYAML matches a file that Jinja, Terraform, envsubst or the like turns into YAML.
	templateOfYAML = regexp.MustCompile(`\.ya?ml\.(?:j2|jinja2?|tpl|tmpl|templ|tftpl|template|envsubst|erb|ejs|mustache|hbs|handlebars|liquid|in)$|\.(?:j2|jinja2?|tftpl)$`)
	// templateOfAnything matches a template whose name does not say what it becomes, so that only its content can tell.
	templateOfAnything = regexp.MustCompile(`\.(?:tpl|tmpl|gotmpl|template|envsubst|erb|ejs|mustache|hbs|handlebars|liquid)$`)
	// These three patterns match paths that start at a chart's folder. chartPaperwork matches documents and tests.
	// chartSource matches the templates and default values. chartOwnData matches CRDs, data files and the chart's
	// metadata.
	chartPaperwork = regexp.MustCompile(`^(?:templates/)?(?:NOTES\.txt|tests?/.*)$|^(?:(?:ci|docs|examples?|unittests?)/.*|artifacthub[^/]*|LICENSE|OWNERS|[^/]*\.md(?:\.gotmpl)?)$`)
	chartSource    = regexp.MustCompile(`^(?:templates/.*|values\.yaml)$`)
	chartOwnData   = regexp.MustCompile(`^(?:(?:crds|files)/.*|Chart\.yaml|requirements\.yaml)$`)
)

// classify reports whether manifests may be made from a file. top is the path that the user named. chart is the folder of
// the nearest chart above the file, or "".
func (c *comparison) classify(path, top, chart string) (file changedSource, isSource bool) {
	switch name := below(top, path); {
	case filepath.Base(path) == sourceignore.IgnoreFile:
		file = c.sourceAt(path)
		file.isIgnoreList = true
		return file, slices.ContainsFunc(c.pairs, func(p *unitPair) bool {
			return p.Node().Parent != nil && p.Node().Deployment.Policy.Tool != syncpolicy.ArgoCD
		})
	case isScript(path, name) && c.isEdited(path) && c.editsDeployingLines(c.sourceAt(path)):
		file = c.sourceAt(path)
		file.isScript = true
		return file, true
	case filepath.Base(path) == gitLabPipeline:
		return file, false
	case isYAML(path) && (chart == "" || isValuesInChart(below(chart, path))) &&
		c.isEdited(path) && !otherToolsSource.MatchString(name) && c.keepsValues(c.sourceAt(path)):
		return file, false
	case chart == "":
		return c.classifyOutsideChart(path, top)
	}
	return c.classifyInChart(path, top, chart)
}

func (c *comparison) classifyOutsideChart(path, top string) (file changedSource, isSource bool) {
	name := below(top, path)
	if isYAML(path) && source.IsNamedLikeValues(name) || otherToolsSource.MatchString(name) {
		return c.sourceAt(path), true
	}
	isKustomization := kustomize.IsFileName(filepath.Base(path))
	mayBeInput := isKustomization || workspace.Child{Name: filepath.Base(path)}.MayBeManifest()
	isTemplate := templateOfYAML.MatchString(path) || templateOfAnything.MatchString(path)
	if (isTemplate || mayBeInput && c.isUnsearched(path, top)) && c.isEdited(path) {
		file = c.sourceAt(path)
		return file, isKustomization ||
			source.IsNamedLikeValues(strings.TrimSuffix(name, filepath.Ext(path))) || c.looksLikeManifest(file) || c.mayBeValues(file)
	}
	if isYAML(path) && !isKustomization && c.isEdited(path) {
		file = c.sourceAt(path)
		return file, c.mayBeValues(file)
	}
	return file, false
}

func (c *comparison) classifyInChart(path, top, chart string) (file changedSource, isSource bool) {
	file = c.sourceAt(path)
	switch name := below(chart, path); {
	case isPaperwork(name):
		return file, false
	case chartOwnData.MatchString(name):
		// The chart's own unit accounts for these files. A chart that discovery does not reach may have no unit.
		isReader := func(p *unitPair) bool { return !p.IsUntouched && c.reads(p, file) }
		return file, c.isUnsearched(path, top) && c.isEdited(path) && !slices.ContainsFunc(c.pairs, isReader)
	case chartSource.MatchString(name):
		return file, true
	}
	file.besideChart = filepath.Join(chart, helm.ChartFile)
	return file, isYAML(path) || otherToolsSource.MatchString(below(top, path)) || templateOfYAML.MatchString(path)
}

// below returns a file's path from one of the folders above it, with slashes.
func below(dir, path string) string {
	name, _ := workspace.Within(dir, path)
	return name
}

func isYAML(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

// isPaperwork reports whether a path that starts at a chart's folder is one of the chart's documents or tests. The file
// test/values.yaml is neither, since "test" is also a common name for an environment.
func isPaperwork(path string) bool {
	return chartPaperwork.MatchString(path) && (!strings.HasPrefix(path, "test/") || !source.IsNamedLikeValues(path))
}

// isUnsearched reports whether discovery would miss a file under top, which is the path that the user named. Discovery
// skips hidden folders, and stops at a kustomization at the top of the repository.
func (c *comparison) isUnsearched(path, top string) bool {
	return isInHiddenFolder(path, top) || c.isUnderTopKustomization(path, top)
}

// isInHiddenFolder reports whether one of the folders between top and a file under it is hidden.
func isInHiddenFolder(path, top string) bool {
	return strings.Contains(filepath.ToSlash(strings.TrimPrefix(filepath.Dir(path), top)), "/.")
}

func isDocument(name string) bool { return strings.EqualFold(filepath.Ext(name), ".md") }
