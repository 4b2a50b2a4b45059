package manifest

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/kascade/kascade/internal/diag"
)

// Position is a place in a file.
type Position = diag.Position

// Error describes input that cannot be read.
type Error = diag.Diagnostic

// Position returns where the field's value was written. For a map or list, it returns the position of the key. If the
// source lacks the field, it returns the position of the nearest field above it that the source has.
func (f Field) Position() Position { return f.position(false) }

// KeyPosition is like Position, for a message about the key itself.
func (f Field) KeyPosition() Position { return f.position(true) }

func (f Field) position(ofKey bool) Position {
	if f.object == nil {
		return Position{}
	}
	src := f.object.source
	if src.origins != nil {
		return src.origins.position(src, f.Path(), ofKey)
	}
	if src.document == nil || src.hidesLines {
		return Position{File: src.file}
	}
	node, shown := src.node, src.node
	for _, step := range f.Path() {
		key, next := src.document.keys.Follow(node, step)
		if next == nil {
			break
		}
		shown = next
		if step.IsKey() && (ofKey || !next.IsScalar()) {
			shown = key
		}
		node = next
	}
	return src.document.position(int(shown.offset))
}

// SourceLine returns a line of the object's source, for a message to quote. ok is false if the line is not known, or if
// the document may hold a Secret at any depth.
func (o *Object) SourceLine(line int) (text string, ok bool) {
	d := o.source.document
	if d == nil || o.source.hidesLines || d.showsSecret() {
		return "", false
	}
	starts := d.lineStarts()
	index := line - d.firstLine
	if index < 0 || index >= len(starts) {
		return "", false
	}
	end := len(d.text)
	if index+1 < len(starts) {
		end = starts[index+1]
	}
	return strings.TrimRight(d.text[starts[index]:end], "\r\n"), true
}

// SourceColumn returns the column at which the text of [Object.SourceLine] starts. That is 1 unless the document starts
// in the middle of the line, after a "---" or after another JSON object. SourceLine leaves out that first part of the
// line, which may be a Secret.
func (o *Object) SourceColumn(line int) int {
	if o.source.document == nil {
		return 1
	}
	return o.source.document.firstColumn(line)
}

func (d *document) position(offset int) Position {
	starts := d.lineStarts()
	index := sort.SearchInts(starts, offset+1) - 1
	column := d.charactersBefore(offset) - d.charactersBefore(starts[index]) + d.firstColumn(d.firstLine+index)
	return Position{File: d.path, Line: d.firstLine + index, Column: column}
}

func (d *document) firstColumn(line int) int {
	if line == d.firstLine {
		return d.skipped + 1
	}
	return 1
}

// charactersInLine returns how many characters the current line has at the end of text. startCount is how many the line
// has before text begins. For example, with a startCount of 3, "ab" gives 5 and "a\nb" gives 1.
func charactersInLine(startCount int, text string) int {
	start := lineStart(text, len(text))
	if start > 0 {
		startCount = 0
	}
	return startCount + countCharacters(strings.TrimPrefix(text[start:], byteOrderMark))
}

// stride is the number of bytes between the counts in document.characters. Without those counts, finding a column
// would be slow in a whole List that is one line of JSON.
const stride = 512

func (d *document) charactersBefore(offset int) int {
	return d.characters[offset/stride] + countCharacters(d.text[offset-offset%stride:offset])
}

// countCharacters counts the first bytes of characters, so it works on a text that is cut in the middle of a character.
func countCharacters(text string) int {
	count := 0
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			count++
		}
	}
	return count
}

func (d *document) lineStarts() []int {
	d.indexLines.Do(func() {
		for at, count := 0, 0; at <= len(d.text); at += stride {
			d.characters = append(d.characters, count)
			count += countCharacters(d.text[at:min(at+stride, len(d.text))])
		}
		for at := 0; ; at = nextLine(d.text, at) {
			d.lines = append(d.lines, at)
			if lineEnd(d.text, at) == len(d.text) {
				return
			}
		}
	})
	return d.lines
}
