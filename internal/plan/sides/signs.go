package sides

import (
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/script"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/workspace"
)

// fileSigns is what a repository reveals about which of its YAML files are Helm values or are applied, whatever their names.
type fileSigns struct {
	// defaults has the content of each chart's values.yaml.
	defaults []*manifest.Object
	// passed has a pattern for each file that a script gives to helm, such as **/envs/*.yaml.
	passed []string
	// applied has such a pattern for each file that a script gives to kubectl.
	applied []string
}

// mayBeValues reports whether a script passes a file to helm, or the file's keys fit a chart. The keys do not count in a
// file that belongs to another tool, such as serverless.yml or an issue template under .github.
func (c *comparison) mayBeValues(file changedSource) bool {
	if c.looksLikeManifest(file) {
		return false
	}
	isForOtherTool := source.IsNamedForOtherTool(file.later) || c.matchesAny([]string{"**/.github/**"}, file.later)
	return c.matchesAny(c.signs().passed, file.later) ||
		!isForOtherTool && slices.ContainsFunc(c.documentsOf(file), c.signs().fitsChart)
}

// matchesAny reports whether one of the patterns matches a file on the later side.
func (c *comparison) matchesAny(patterns []string, path string) bool {
	name := below(c.after.graph.Builder.ResolvedTop(), c.after.files().Resolve(path))
	return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
}

func (c *comparison) signs() *fileSigns {
	if c.fileSigns == nil {
		c.fileSigns = c.findSigns()
	}
	return c.fileSigns
}

// commonKeys are top-level keys that the config of almost any program may have.
var commonKeys = []string{"name", "env", "environment", "description", "title"}

// fitsChart reports whether most of a document's top-level keys are in one chart's values.yaml. It is false if the shared
// keys are all [commonKeys] with plain values, such as "name: web" and "env: dev". A common key that holds a map or list
// counts like any other key, since a list under env, for example, may be a container's variables.
func (s *fileSigns) fitsChart(document *manifest.Object) bool {
	return slices.ContainsFunc(s.defaults, func(defaults *manifest.Object) bool {
		all, shared, isTelling := 0, 0, false
		for key, value := range document.Node().Entries() {
			if all++; defaults.Node().Get(key) != nil {
				shared++
				isTelling = isTelling || !slices.Contains(commonKeys, key) || !value.IsScalar()
			}
		}
		return isTelling && shared > all/2
	})
}

// findSigns searches the named paths, the files at the top of the repository, and .github. It enters no other folder,
// since a changed submodule that is entered but cannot be read would stop the plan.
func (c *comparison) findSigns() *fileSigns {
	signs, files, top := &fileSigns{}, c.after.files(), c.after.graph.Builder.ResolvedTop()
	var search func(dir string, isDeep bool)
	search = func(dir string, isDeep bool) {
		for _, entry := range c.difference.Entries(dir) {
			at := filepath.Join(dir, entry.Name)
			switch {
			case entry.Ignored || entry.Name == ".git":
			case entry.Type.IsDir() && isDeep:
				search(at, true)
			case !entry.Type.IsRegular():
			case entry.Name == helm.ChartFile:
				signs.defaults = append(signs.defaults, c.documentsOf(c.sourceAt(filepath.Join(dir, "values.yaml")))...)
			case isScript(at, below(top, at)):
				text, _ := files.Read(workspace.Entry{Path: at}) // a script that is gone passes nothing
				signs.passed = append(signs.passed, script.PassedToHelm(string(text))...)
				signs.applied = append(signs.applied, script.PassedToKubectl(string(text))...)
			}
		}
	}
	search(top, false)
	search(filepath.Join(top, ".github"), true)
	for _, named := range c.after.paths {
		search(files.Resolve(named), true)
	}
	return signs
}
