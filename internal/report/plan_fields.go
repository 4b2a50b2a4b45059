package report

import (
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/terminal"
)

// fieldLimits say how much of an object's changed fields is shown.
type fieldLimits struct {
	// fields is how many fields are listed.
	fields int
	// lines is how many lines the diff of one long value may have.
	lines int
	// width is how many bytes are shown of a path, a value or a line of a diff.
	width int
}

// fieldLine is one line about a field. Its text is safe to print.
type fieldLine struct {
	// sign is + for what is added, - for what is removed, ~ for what is changed, or a space.
	sign byte
	text string
}

func (l fieldLine) String() string { return string(l.sign) + " " + l.text }

func (limits fieldLimits) describe(changes []fields.Change) []fieldLine {
	var lines []fieldLine
	shown, rest := firstOf(changes, limits.fields)
	for _, change := range shown {
		lines = append(lines, limits.describeOne(change)...)
	}
	if rest > 0 {
		lines = append(lines, fieldLine{' ', "and " + phrase.Count(rest, "more field")})
	}
	return lines
}

func (limits fieldLimits) describeOne(c fields.Change) []fieldLine {
	label := limits.fit(c.Label) + ":"
	sign := byte('~')
	if c.Before == nil {
		sign = '+'
	} else if c.After == nil {
		sign = '-'
	}
	switch before, after := spell(c.Before), spell(c.After); {
	case c.Hidden:
		return []fieldLine{{sign, label + " " + c.Verb() + " (value hidden)"}}
	case isSeveralLines(c.Before) || isSeveralLines(c.After):
		return append([]fieldLine{{sign, label}}, limits.diff(plainText(c.Before), plainText(c.After))...)
	case isList(c.Before) && isList(c.After) && !c.Reordered && len(before)+len(after) > inlineListBytes:
		return append([]fieldLine{{sign, label}}, limits.diff(itemLines(c.Before), itemLines(c.After))...)
	case sign != '~':
		return []fieldLine{{sign, label + " " + limits.fit(before+after)}}
	default:
		before, after = limits.fromDifference(before, after)
		if c.Reordered {
			label += " reordered"
		}
		return []fieldLine{{sign, label + " " + limits.fit(before) + " → " + limits.fit(after)}}
	}
}

func spell(value *manifest.Node) string {
	if value == nil {
		return ""
	}
	return string(value.JSON())
}

// fromDifference drops the start that two long values share. Otherwise they would look the same once cut to the width.
// It escapes the values first, since escaping lengthens them and the width applies to the escaped text.
func (limits fieldLimits) fromDifference(a, b string) (_, _ string) {
	a, b = terminal.Escape(a), terminal.Escape(b)
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	start := shared - limits.width/2
	if max(len(a), len(b)) <= limits.width || start <= 0 {
		return a, b
	}
	start = characterStart(a, start)
	return "…" + a[start:], "…" + b[start:]
}

// fit makes users' text safe for one line, and cuts it to the width.
func (limits fieldLimits) fit(text string) string { return clip(terminal.Escape(text), limits.width) }
