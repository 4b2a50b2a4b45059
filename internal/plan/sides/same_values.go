package sides

import (
	"regexp"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/helm"
)

var (
	// activeComment matches a comment that ytt or a template engine acts on.
	activeComment = regexp.MustCompile(`#@|#\s*\{[{%]`)
	// chartText matches a path from a chart's folder whose text, comments included, may end up in an object.
	chartText = regexp.MustCompile(`(?:^|/)(?:templates|files)/`)
)

// keepsValues reports whether a values file holds the same data on both sides, as when only a comment is edited.
func (c *comparison) keepsValues(file changedSource) bool {
	texts := c.contentsOf(file)
	// A file that is missing or cannot be read has an empty text, so an empty text proves nothing.
	isDoubtful := func(text []byte) bool { return len(text) == 0 || activeComment.Match(text) }
	// kascade's parser goes first, since Helm's has no limit on what aliases may expand to.
	return !slices.ContainsFunc(texts, isDoubtful) && haveSameDocuments(texts[0], texts[1]) && helm.AreSameValues(texts[0], texts[1])
}

// haveSameDocuments compares two YAML texts one document at a time. Helm merges a file's documents, so it misses an edit
// that a later document overrides. Another tool, such as kubectl, would apply that edit.
func haveSameDocuments(a, b []byte) bool {
	first, firstErr := new(manifest.Lenient).ParseDocuments("", a)
	second, secondErr := new(manifest.Lenient).ParseDocuments("", b)
	return firstErr == nil && secondErr == nil && source.AreSame(first, second)
}

// isValuesInChart reports whether a path that starts at a chart's folder is a values file.
func isValuesInChart(path string) bool {
	return source.IsNamedLikeValues(path) && !chartText.MatchString(path)
}
