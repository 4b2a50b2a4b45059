package redact

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Edit returns a copy of an edit in which each secret value is masked, and every line keeps its number. A value that
// the edit changes becomes "*** (before)" and "*** (after)", so that a diff still shows the change.
func Edit(edit manifest.Edit) manifest.Edit {
	before, after := findSecrets(edit.Before), findSecrets(edit.After)
	after.addCopies(before)
	edit.Before, edit.After = before.masked(after, " (before)"), after.masked(before, " (after)")
	return edit
}

// masked returns the text with its secrets masked. other is the text on the other side of the edit. The note is added
// after each value that differs there.
func (f *secretText) masked(other *secretText, note string) string {
	var out strings.Builder
	copied := 0
	for _, start := range slices.Sorted(maps.Keys(f.spans)) {
		span := f.spans[start]
		if start >= copied {
			out.WriteString(f.text[copied:start] + mask)
			if counterpart := other.values[span.name]; counterpart != nil && !manifest.Equal(counterpart, f.values[span.name]) {
				out.WriteString(note)
			}
			copied = start
		}
		if span.end > copied {
			out.WriteString(withinLine.ReplaceAllString(f.text[copied:span.end], ""))
			copied = span.end
		}
	}
	return out.String() + f.text[copied:]
}

var withinLine = regexp.MustCompile(`[^\r\n]+`)
