package report

import (
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
)

// inlineListBytes is the largest size at which a list's old and new values share one line. Longer lists are shown as a diff,
// unless only their order changes.
const inlineListBytes = 80

func isList(value *manifest.Node) bool { return value.Kind() == manifest.List }

func itemLines(list *manifest.Node) string {
	var text strings.Builder
	for _, item := range list.Items() {
		text.WriteString(spell(item) + "\n")
	}
	return text.String()
}

func isSeveralLines(value *manifest.Node) bool {
	return strings.Contains(strings.TrimSuffix(value.Text(), "\n"), "\n")
}

func plainText(value *manifest.Node) string {
	if value.IsScalar() {
		return value.Text()
	}
	return spell(value)
}

// diff returns the lines that differ between two texts, such as a file in a ConfigMap.
func (limits fieldLimits) diff(before, after string) []fieldLine {
	const context = 1
	unified, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), context)
	if err != nil {
		return nil
	}
	var lines []fieldLine
	for i, hunk := range unified.Hunks {
		if i > 0 {
			lines = append(lines, fieldLine{' ', "  …"})
		}
		lines = append(lines, limits.hunk(hunk.Lines)...)
	}
	lines, rest := firstOf(lines, limits.lines)
	if rest > 0 {
		lines = append(lines, fieldLine{' ', "  and " + phrase.Count(rest, "more line")})
	}
	return lines
}

var diffSigns = map[udiff.OpKind]byte{udiff.Delete: '-', udiff.Insert: '+', udiff.Equal: ' '}

// hunk formats one hunk, so that a removed line never looks the same as the line that replaces it. It quotes the two if they
// differ only in trailing white space, and drops their common start if the difference lies beyond the width.
func (limits fieldLimits) hunk(edits []udiff.Line) []fieldLine {
	lines := make([]fieldLine, len(edits))
	var removed []int
	for i, edit := range edits {
		lines[i] = fieldLine{diffSigns[edit.Kind], strings.TrimSuffix(edit.Content, "\n")}
		switch {
		case edit.Kind == udiff.Delete:
			removed = append(removed, i)
		case edit.Kind == udiff.Insert && len(removed) > 0:
			was, is := &lines[removed[0]], &lines[i]
			if strings.TrimRight(was.text, " \t\r") == strings.TrimRight(is.text, " \t\r") {
				was.text, is.text = strconv.Quote(edits[removed[0]].Content), strconv.Quote(edit.Content)
			}
			was.text, is.text = limits.fromDifference(was.text, is.text)
			removed = removed[1:]
		default:
			removed = nil
		}
	}
	for i := range lines {
		lines[i].text = "  " + limits.fit(lines[i].text)
	}
	return lines
}
