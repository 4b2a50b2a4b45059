package sides

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/workspace"
)

// valuesSigns is what a repository reveals about which of its YAML files are Helm values, whatever their names.
type valuesSigns struct {
	// defaults has the content of each chart's values.yaml.
	defaults []*manifest.Object
	// passed has a pattern for each file that a script gives to helm, such as **/envs/*.yaml.
	passed []string
}

// mayBeValues reports whether a script passes a file to helm, or most of the file's top-level keys are in one chart's
// values.yaml. One shared key among many proves nothing, since keys such as name and env are everywhere.
func (c *comparison) mayBeValues(file changedSource) bool {
	if c.looksLikeManifest(file) {
		return false
	}
	if c.valuesSigns == nil {
		c.valuesSigns = c.findValuesSigns()
	}
	name, _ := workspace.Within(c.after.graph.Builder.ResolvedTop(), file.later)
	return slices.ContainsFunc(c.valuesSigns.passed, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) }) ||
		slices.ContainsFunc(c.documentsOf(file), c.valuesSigns.fitsChart)
}

func (s *valuesSigns) fitsChart(document *manifest.Object) bool {
	return slices.ContainsFunc(s.defaults, func(defaults *manifest.Object) bool {
		all, shared := 0, 0
		for key := range document.Node().Entries() {
			if all++; defaults.Node().Get(key) != nil {
				shared++
			}
		}
		return shared > all/2
	})
}

// findValuesSigns searches the named paths, the files at the top of the repository, and .github. It enters no other folder,
// since a changed submodule that is entered but cannot be read would stop the plan.
func (c *comparison) findValuesSigns() *valuesSigns {
	signs, files, top := &valuesSigns{}, c.after.files(), c.after.graph.Builder.ResolvedTop()
	var search func(dir string, isDeep bool)
	search = func(dir string, isDeep bool) {
		for _, entry := range c.difference.Entries(dir) {
			at := filepath.Join(dir, entry.Name)
			switch name, _ := workspace.Within(top, at); {
			case entry.Ignored || entry.Name == ".git":
			case entry.Type.IsDir() && isDeep:
				search(at, true)
			case !entry.Type.IsRegular():
			case entry.Name == helm.ChartFile:
				signs.defaults = append(signs.defaults, c.documentsOf(c.sourceAt(filepath.Join(dir, "values.yaml")))...)
			case scriptName.MatchString(name):
				script, _ := files.Read(workspace.Entry{Path: at}) // a script that is gone passes nothing
				signs.passed = append(signs.passed, passedToHelm(string(script))...)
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

var (
	// scriptName matches the path of a shell script, a file of make or a like tool, or a CI workflow.
	scriptName = regexp.MustCompile(`(?i)\.(?:sh|bash|ps1|mk)$|(?:^|/)(?:(?:gnu)?make|just|jenkins)file$|(?:^|/)(?:\.|taskfile|[^/]*pipeline).*\.ya?ml$`)
	// helmCommand matches a command that renders a chart. The command goes on after a backslash, and on a line that starts
	// with a flag, as in a folded YAML text.
	helmCommand = regexp.MustCompile(`\bhelm\s[^\n|;&]*?\b(?:install|upgrade|template)\b(?:\\\r?\n|\n\s*--?\w|[^\n|;&])*`)
	valuesFlag  = regexp.MustCompile(`\s(?:-f|--values)[=\s]+(\S+)`)
	// scriptVariable matches a variable of a workflow, a Taskfile, a shell or make.
	scriptVariable = regexp.MustCompile(`\$?\{\{.*?\}\}|\$\{.*?\}|\$\(.*?\)|\$[\w*@]+`)
	// unknownStart matches the start of a path that depends on the working directory or on a variable.
	unknownStart = regexp.MustCompile(`^(?:[.*]*/)+`)
)

// passedToHelm returns a pattern for each values file that a script gives to helm. A variable in the path becomes *, and the
// path may start in any folder. A path with nothing but variables, such as $ENV.yaml, is left out, since it matches any file.
func passedToHelm(script string) (patterns []string) {
	script = scriptVariable.ReplaceAllStringFunc(script, func(variable string) string {
		if strings.Trim(variable, "$(){}") == "HELM" {
			return "helm"
		}
		return "*"
	})
	for _, command := range helmCommand.FindAllString(strings.NewReplacer(`"`, "", "'", "").Replace(script), -1) {
		for _, flag := range valuesFlag.FindAllStringSubmatch(command, -1) {
			for name := range strings.SplitSeq(flag[1], ",") {
				if name = unknownStart.ReplaceAllString(name, ""); strings.Trim(strings.TrimSuffix(name, path.Ext(name)), "*") != "" {
					patterns = append(patterns, "**/"+name)
				}
			}
		}
	}
	return patterns
}
