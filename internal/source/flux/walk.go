package flux

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
)

// manifestsIn returns the resources that Flux lists when it generates a kustomization for a folder that has none.
func (t *tree) manifestsIn(dir string) (resources []string, err error) {
	err = t.walk(dir, func(folder string, names []string) bool {
		rest, _ := workspace.Within(dir, folder)
		if folder != dir && slices.ContainsFunc(names, kustomize.IsFileName) {
			resources = append(resources, "./"+rest)
			return false
		}
		for _, name := range names {
			if extension := path.Ext(name); extension == ".yaml" || extension == ".yml" {
				resources = append(resources, "./"+path.Join(rest, name))
			}
		}
		return true
	})
	return resources, err
}

// walk calls visit for a folder and each folder under it, with the names of the folder's files that are in the artifact. If
// visit returns false, walk skips that folder's subfolders. It also skips symbolic links, which an artifact never has.
func (t *tree) walk(dir string, visit func(folder string, names []string) bool) error {
	var rules []gitignore.Pattern
	for folder := dir; folder != "."; {
		folder = path.Dir(folder)
		rules = append(t.rulesIn(folder), rules...)
	}
	return t.walkWith(rules, dir, visit)
}

func (t *tree) walkWith(rules []gitignore.Pattern, dir string, visit func(string, []string) bool) error {
	folder, fault := t.files.Open(t.path(dir))
	if fault != nil {
		return fault
	}
	if folder.HasFile(sourceignore.IgnoreFile) {
		rules = slices.Concat(rules, t.rulesIn(dir))
	}
	var names, folders []string
	has := t.filter(rules)
	for _, child := range folder.Children {
		switch name := path.Join(dir, child.Name); {
		case child.IsLink || child.Name == ".git":
		case child.IsFolder:
			folders = append(folders, name)
		case has(name):
			names = append(names, child.Name)
		}
	}
	if !visit(dir, names) {
		return nil
	}
	for _, name := range folders {
		if err := t.walkWith(rules, name, visit); err != nil {
			return err
		}
	}
	return nil
}

// rulesIn returns the patterns of a folder's .sourceignore.
func (t *tree) rulesIn(folder string) []gitignore.Pattern {
	file := t.path(path.Join(folder, sourceignore.IgnoreFile))
	if !t.files.Has(file) {
		return nil
	}
	data, _ := t.files.Read(workspace.Entry{Path: file}) // an unreadable .sourceignore gives no patterns
	var domain []string
	if folder != "." {
		domain = strings.Split(folder, "/")
	}
	return sourceignore.ReadPatterns(bytes.NewReader(data), domain)
}

// filter returns a test for whether a file is in the artifact.
func (t *tree) filter(rules []gitignore.Pattern) func(name string) bool {
	if t.only != nil {
		return func(name string) bool { return t.only[name] != nil }
	}
	// Flux uses its default patterns only if the whole source has no pattern. kascade counts only spec.ignore and the
	// .sourceignore files in this folder and above it.
	if rules = slices.Concat(rules, t.ignore); len(rules) == 0 {
		rules = sourceignore.DefaultPatterns(nil)
	}
	matcher := sourceignore.NewMatcher(slices.Concat(sourceignore.VCSPatterns(nil), rules))
	return func(name string) bool { return t.isCheckedOut(name) && !matcher.Match(strings.Split(name, "/"), false) }
}
