// Package exclude matches paths against the patterns of --exclude and of the config file.
package exclude

import (
	"path"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/workspace"
)

// CheckPattern returns an error unless a text can be a pattern of [Patterns].
func CheckPattern(pattern string) error {
	if strings.Trim(pattern, "!/ ") == "" {
		return diag.Errorf("the pattern is empty; give one such as ansible/**")
	}
	if _, err := path.Match(pattern, ""); err != nil {
		return diag.Errorf("%q is not a pattern; close each [ or put a backslash before it", pattern)
	}
	if slices.Contains(strings.Split(pattern, "/"), "..") {
		return diag.Errorf("%q can match nothing, as it has .. in it; start it at the top of the repository", pattern)
	}
	return nil
}

// Patterns have the syntax of .gitignore. The last one that matches a path decides.
type Patterns []exclusion

type exclusion struct {
	// dir is the folder that the pattern is relative to, with symbolic links resolved.
	dir     string
	pattern gitignore.Pattern
}

// New parses patterns. Each pattern is tried relative to every one of dirs, which must have their symbolic links resolved.
func New(patterns []string, dirs ...string) (all Patterns) {
	hasException := slices.ContainsFunc(patterns, func(pattern string) bool { return strings.HasPrefix(pattern, "!") })
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "./") || strings.HasPrefix(pattern, "!./") { // The gitignore library understands /a, but not ./a.
			pattern = strings.Replace(pattern, "./", "/", 1)
		}
		// The gitignore library lets a/** match the folder a itself. A walk would then never enter the folder, and would
		// miss an exception such as !a/b. So the pattern becomes a/*.
		if hasException && strings.HasSuffix(pattern, "/**") {
			pattern = strings.TrimSuffix(pattern, "*")
		}
		for _, dir := range dirs {
			all = append(all, exclusion{dir, gitignore.ParsePattern(pattern, nil)})
		}
	}
	return all
}

// Match reports whether a resolved path is excluded, itself or by a folder above it.
func (all Patterns) Match(path string, isFolder bool) bool {
	for _, e := range slices.Backward(all) {
		if inside, found := workspace.Within(e.dir, path); found && inside != "." {
			if result := e.pattern.Match(strings.Split(inside, "/"), isFolder); result != gitignore.NoMatch {
				return result == gitignore.Exclude
			}
		}
	}
	return false
}

// Sparing returns the patterns, without any that excludes all of the given paths. Such a pattern would leave nothing to
// read.
func (all Patterns) Sparing(paths []string) Patterns {
	return slices.DeleteFunc(slices.Clone(all), func(e exclusion) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return !Patterns{e}.Match(path, true) })
	})
}
