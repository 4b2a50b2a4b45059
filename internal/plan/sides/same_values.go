package sides

import (
	"regexp"
	"slices"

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
	isDoubtful := func(text []byte) bool { return len(text) == 0 || activeComment.Match(text) } // an empty text may be unread
	return !slices.ContainsFunc(texts, isDoubtful) && helm.AreSameValues(texts[0], texts[1])
}

// isValuesInChart reports whether a path that starts at a chart's folder is a values file.
func isValuesInChart(path string) bool {
	return source.IsNamedLikeValues(path) && !chartText.MatchString(path)
}
