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
	// dir is the resolved folder at which the pattern starts.
	dir     string
	pattern gitignore.Pattern
}

// New parses patterns. Each is tried from every one of dirs, which are resolved folders.
func New(patterns []string, dirs ...string) (all Patterns) {
	hasException := slices.ContainsFunc(patterns, func(pattern string) bool { return strings.HasPrefix(pattern, "!") })
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "./") || strings.HasPrefix(pattern, "!./") { // The library knows only /a as a path from the top.
			pattern = strings.Replace(pattern, "./", "/", 1)
		}
		// The library lets a/** match the folder a itself. A walk would then never enter a, and would miss an exception such as !a/b.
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

// Sparing drops each pattern that excludes every one of the resolved paths, since it would leave nothing to read.
func (all Patterns) Sparing(paths []string) Patterns {
	return slices.DeleteFunc(slices.Clone(all), func(e exclusion) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return !Patterns{e}.Match(path, true) })
	})
}
