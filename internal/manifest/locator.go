package manifest

import (
	"strings"
	"unicode/utf8"
)

// locator turns the YAML library's lines and columns into byte offsets. It only moves forward, so positions must be
// asked for in the order of the text.
type locator struct {
	text string
	// simple is set for ASCII text with no lone carriage return. There, a column is one byte and only \n ends a line.
	simple           bool
	at, line, column int
}

func newLocator(text string) *locator {
	simple := strings.Count(text, "\r") == strings.Count(text, "\r\n") && isASCII(text)
	return &locator{text: text, simple: simple, line: 1, column: 1}
}

func (l *locator) offset(line, column int) int {
	if line < l.line || line == l.line && column < l.column {
		return l.at
	}
	for l.simple && l.line < line {
		length := strings.IndexByte(l.text[l.at:], '\n')
		if length < 0 {
			return len(l.text)
		}
		l.at, l.line = l.at+length+1, l.line+1
	}
	if l.simple {
		return min(l.at+column-1, len(l.text))
	}
	for l.at < len(l.text) && (l.line < line || l.line == line && l.column < column) {
		r, size := utf8.DecodeRuneInString(l.text[l.at:])
		l.at += size
		l.column++
		if r == '\n' || isUnicodeBreak(r) || r == '\r' && !strings.HasPrefix(l.text[l.at:], "\n") {
			l.line, l.column = l.line+1, 1
		}
	}
	return l.at
}

// isUnicodeBreak reports whether YAML 1.1 ends a line at r although editors do not.
func isUnicodeBreak(r rune) bool { return r == '\u0085' || r == '\u2028' || r == '\u2029' }
