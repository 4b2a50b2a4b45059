package sides

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"

	"github.com/kascade/kascade/internal/distinct"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/workspace"
)

// changedSource is a changed file that is not read as a manifest, but that objects may be made from, such as a Helm values
// file. earlier and later are its resolved paths on the two sides.
type changedSource struct {
	earlier, later string
	// besideChart is set if the file is in a chart's folder and may hold values for it. It is the path of that Chart.yaml.
	besideChart string
	// isHidden is set if the file is in a hidden folder below the named path, where discovery does not look.
	isHidden bool
	// isIgnoreList is set for a .sourceignore file, which decides what Flux takes from the repository.
	isIgnoreList bool
	// isScript is set for a script or a workflow in which the change edits a value for helm, kubectl or kustomize.
	isScript bool
}

func (c *comparison) sourceAt(later string) changedSource {
	return changedSource{earlier: c.difference.Translate(later), later: later}
}

var (
	// otherToolsSource matches what helmfile, Skaffold, Fleet, Tanka and the like make manifests from.
	otherToolsSource = regexp.MustCompile(`(?:^|/)(?:(?:helmfile|helmwave|skaffold|devspace)[^/]*\.ya?ml|helmfile\.d/.*|fleet\.yaml)$|\.(?:jsonnet|libsonnet|cue|dhall|ncl|k|ya?ml\.gotmpl)$`)
	// templateOfYAML matches a file that Jinja, Terraform, envsubst or the like turns into YAML.
	templateOfYAML = regexp.MustCompile(`\.ya?ml\.(?:j2|jinja2?|tpl|tmpl|templ|tftpl|template|envsubst|erb|ejs|mustache|hbs|handlebars|liquid|in)$|\.(?:j2|jinja2?|tftpl)$`)
	// templateOfAnything matches a template whose name does not say what it becomes, so that only its content can tell.
	templateOfAnything = regexp.MustCompile(`\.(?:tpl|tmpl|gotmpl|template|envsubst|erb|ejs|mustache|hbs|handlebars|liquid)$`)
	manifestKeys       = regexp.MustCompile(`(?ms)^apiVersion: .*^kind: |^kind: .*^apiVersion: `)
	// These three patterns match paths that start at a chart's folder. chartPaperwork matches documents and tests.
	// chartSource matches the templates and default values. chartOwnData matches CRDs, data files and the chart's
	// metadata.
	chartPaperwork = regexp.MustCompile(`^(?:templates/)?(?:NOTES\.txt|tests?/.*)$|^(?:(?:ci|docs|examples?|unittests?)/.*|artifacthub[^/]*|LICENSE|OWNERS|[^/]*\.md(?:\.gotmpl)?)$`)
	chartSource    = regexp.MustCompile(`^(?:templates/.*|values\.yaml)$`)
	chartOwnData   = regexp.MustCompile(`^(?:(?:crds|files)/.*|Chart\.yaml|requirements\.yaml)$`)
)

// changedSources walks the named paths on both sides at once, and returns the changed files that manifests are made from.
func (c *comparison) changedSources() (found []changedSource) {
	var walk func(dir, top, chart string)
	walk = func(dir, top, chart string) {
		entries := c.entriesOf(dir)
		if slices.ContainsFunc(entries, func(entry workspace.DirEntry) bool { return entry.Name == helm.ChartFile }) {
			chart = dir
		}
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name)
			if entry.Type.IsDir() {
				switch {
				case c.after.graph.Builder.Skips(path, true):
				case workspace.IsHidden(path): // A folder such as .github is no part of the chart that it lies in.
					walk(path, top, "")
				default:
					walk(path, top, chart)
				}
			} else if file, isSource := c.classify(path, top, chart); isSource && !c.after.graph.Builder.Skips(path, false) {
				if file.isHidden = isInHiddenFolder(path, top); c.isEdited(path) {
					found = append(found, file)
				}
				found = append(found, c.changedImportsOf(path)...)
			}
		}
	}
	for _, path := range c.after.paths {
		if top := c.after.files().Resolve(path); !c.after.graph.Builder.Skips(top, true) {
			walk(top, top, "")
		}
	}
	return distinct.By(found, func(file changedSource) string { return file.later })
}

var jsonnetImport = regexp.MustCompile(`\bimport(?:str|bin)?\s*['"]([^'"]+)['"]`)

// changedImportsOf returns the changed files that a Jsonnet file imports. An import may have any name, such as run.sh. For
// a file that is not Jsonnet, it returns nothing.
func (c *comparison) changedImportsOf(path string) (imported []changedSource) {
	if extension := filepath.Ext(path); extension != ".jsonnet" && extension != ".libsonnet" {
		return nil
	}
	data, _ := c.after.files().Read(workspace.Entry{Path: path}) // a file that is gone imports nothing
	for _, match := range jsonnetImport.FindAllSubmatch(data, -1) {
		target := filepath.Join(filepath.Dir(path), string(match[1]))
		if workspace.Contains(c.after.graph.Builder.ResolvedTop(), target) && !c.after.graph.Builder.Skips(target, false) && c.isEdited(target) {
			imported = append(imported, c.sourceAt(target))
		}
	}
	return imported
}

const gitLabPipeline = ".gitlab-ci.yml"

// entriesOf lists the entries that a folder has on either side. It leaves out symbolic links, the entries that Git
// ignores, and hidden files other than Flux's .sourceignore and GitLab's pipeline.
func (c *comparison) entriesOf(dir string) []workspace.DirEntry {
	return slices.DeleteFunc(c.difference.Entries(dir), func(entry workspace.DirEntry) bool {
		isHidden := workspace.IsHidden(entry.Name) && entry.Name != sourceignore.IgnoreFile && entry.Name != gitLabPipeline
		return entry.Ignored || entry.Name == ".git" || !entry.Type.IsDir() && (isHidden || !entry.Type.IsRegular())
	})
}

// classify reports whether manifests may be made from a file. top is the path that the user named. chart is the folder of
// the nearest chart above the file, or "".
func (c *comparison) classify(path, top, chart string) (file changedSource, isSource bool) {
	below := func(dir string) string {
		return filepath.ToSlash(strings.TrimPrefix(path[len(dir):], string(filepath.Separator)))
	}
	if filepath.Base(path) == sourceignore.IgnoreFile {
		file = c.sourceAt(path)
		file.isIgnoreList = true
		return file, slices.ContainsFunc(c.pairs, func(p *unitPair) bool {
			return p.Node().Parent != nil && p.Node().Deployment.Policy.Tool != syncpolicy.ArgoCD
		})
	}
	if scriptName.MatchString(below(top)) && c.isEdited(path) {
		file = c.sourceAt(path)
		texts := c.contentsOf(file)
		if file.isScript = !slices.Equal(overridesIn(string(texts[0])), overridesIn(string(texts[1]))); file.isScript {
			return file, true
		}
	}
	if filepath.Base(path) == gitLabPipeline {
		return file, false
	}
	isYAML := slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
	mayHoldValues := isYAML && (chart == "" || isValuesInChart(below(chart))) && !otherToolsSource.MatchString(below(top))
	if mayHoldValues && c.isEdited(path) && c.keepsValues(c.sourceAt(path)) {
		return file, false
	}
	if chart == "" {
		if isYAML && source.IsNamedLikeValues(below(top)) || otherToolsSource.MatchString(below(top)) {
			return c.sourceAt(path), true
		}
		isKustomization := kustomize.IsFileName(filepath.Base(path))
		mayBeInput := isKustomization || workspace.Child{Name: filepath.Base(path)}.MayBeManifest()
		isTemplate := templateOfYAML.MatchString(path) || templateOfAnything.MatchString(path)
		if (isTemplate || mayBeInput && c.isUnsearched(path, top)) && c.isEdited(path) {
			file = c.sourceAt(path)
			return file, isKustomization ||
				source.IsNamedLikeValues(strings.TrimSuffix(below(top), filepath.Ext(path))) || c.looksLikeManifest(file) || c.mayBeValues(file)
		}
		if isYAML && !isKustomization && c.isEdited(path) {
			file = c.sourceAt(path)
			return file, c.mayBeValues(file)
		}
		return file, false
	}
	switch file = c.sourceAt(path); {
	case isPaperwork(below(chart)):
		return file, false
	case chartOwnData.MatchString(below(chart)):
		// The chart's own unit accounts for these files. A chart that discovery does not reach may have no unit.
		isReader := func(p *unitPair) bool { return !p.IsUntouched && c.reads(p, file) }
		return file, c.isUnsearched(path, top) && c.isEdited(path) && !slices.ContainsFunc(c.pairs, isReader)
	case chartSource.MatchString(below(chart)):
		return file, true
	}
	file.besideChart = filepath.Join(chart, helm.ChartFile)
	return file, isYAML || otherToolsSource.MatchString(below(top)) || templateOfYAML.MatchString(path)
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

// looksLikeManifest reports whether a file has top-level apiVersion and kind keys on either side.
func (c *comparison) looksLikeManifest(file changedSource) bool {
	return slices.ContainsFunc(c.contentsOf(file), hasManifestKeys)
}

// contentsOf returns a file's content on each side. It is empty on a side that lacks the file, or cannot read it.
func (c *comparison) contentsOf(file changedSource) [][]byte {
	earlier, _ := c.before.files().Read(workspace.Entry{Path: file.earlier})
	later, _ := c.after.files().Read(workspace.Entry{Path: file.later})
	return [][]byte{earlier, later}
}

// documentsOf returns the YAML documents that a file has on either side.
func (c *comparison) documentsOf(file changedSource) (all []*manifest.Object) {
	for _, data := range c.contentsOf(file) {
		documents, _ := new(manifest.Lenient).ParseDocuments("", data) // a text that cannot be parsed has no documents
		all = append(all, documents...)
	}
	return all
}

// hasManifestKeys reports whether a text has top-level apiVersion and kind keys. It searches the lines first, since a
// template may not be valid YAML. It then parses the text, to find the keys in JSON and in flow style.
func hasManifestKeys(data []byte) bool {
	if manifestKeys.Match(manifest.ToUTF8(data)) {
		return true
	}
	documents, _ := new(manifest.Lenient).ParseDocuments("", data) // a text that cannot be parsed has no documents
	return slices.ContainsFunc(documents, func(document *manifest.Object) bool {
		return document.APIVersion() != "" && document.GroupKind().Kind != ""
	})
}

func isDocument(name string) bool { return strings.EqualFold(filepath.Ext(name), ".md") }
