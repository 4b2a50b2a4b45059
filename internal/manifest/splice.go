package manifest

import (
	"cmp"
	"slices"
	"strings"
)

// splicer works out the small changes of text, called splices, that make a document parse to a wanted value. It walks
// the written tree and the wanted value side by side. Rare syntax can mislead it, so [document.rewrite] parses the
// result again, and encodes the whole document anew if the result is wrong.
type splicer struct {
	scanner
	isJSON  bool
	layout  layout
	json    jsonLayout
	splices []splice
	// anchors maps each anchored value that the walk has passed to its new value. A removed anchor has no entry.
	anchors map[*Node]*Node
	// sharedAnnotations are the anchored maps of annotations that the walk has passed.
	sharedAnnotations []member
	// spelledOut has the anchored value of each alias or merge key that had to be replaced by a copy.
	spelledOut []*Node
	// openEnded is set if the document had no final line break. newSplicer adds one, and it is taken off the result
	// again.
	openEnded bool
}

type splice struct {
	start, end int
	text       string
}

// slot describes the place of a value in its map or list.
type slot struct {
	// after is the offset just after the colon or dash that comes before the value.
	after int
	// column is the column of the value's key or dash.
	column int
	isItem bool
	inFlow bool
	// isAnnotations is set for the value of a key named annotations.
	isAnnotations bool
}

func newSplicer(d *document) *splicer {
	s := &splicer{scanner: scanner{d.tree, d.text}, isJSON: d.isJSON, anchors: map[*Node]*Node{}}
	s.layout = s.detectLayout()
	if d.isJSON {
		s.json = s.detectJSONLayout()
	}
	if s.openEnded = lineStart(s.text, len(s.text)) < len(s.text); s.openEnded {
		s.text += s.layout.newline
	}
	return s
}

func (s *splicer) put(start, end int, text string) {
	s.splices = append(s.splices, splice{start, end, text})
}

// result applies the splices. It fails if two overlap.
func (s *splicer) result() (string, bool) {
	// If several splices insert at one offset, that of the most deeply nested value must come first. It was made first,
	// so a stable sort keeps it there.
	slices.SortStableFunc(s.splices, func(a, b splice) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
	size := len(s.text)
	for _, change := range s.splices {
		size += len(change.text)
	}
	var out strings.Builder
	out.Grow(size)
	copied := 0
	for _, change := range s.splices {
		if change.start < copied || change.end < change.start || change.end > len(s.text) {
			return "", false
		}
		out.WriteString(s.text[copied:change.start])
		out.WriteString(change.text)
		copied = change.end
	}
	out.WriteString(s.text[copied:])
	return out.String(), true
}

// patch adds the splices that change the written value n into want.
func (s *splicer) patch(n, want *Node, at slot) {
	// In a document with aliases, even an unchanged value must be walked. It may hold an alias of a value that changes.
	if n == want && s.written == nil {
		return
	}
	keepsAnchor := true
	switch {
	case n.kind == alias:
		if !Equal(s.anchors[target(n)], want) {
			s.spelledOut = append(s.spelledOut, target(n))
			s.replace(n, want, at)
		}
	case n.kind >= Map && len(s.childrenAsWritten(n)) > 0 && n.kind == want.kind && (n.style != flow || s.hasBrackets(n)):
		keepsAnchor = s.patchCollection(n, want, at)
	case !Equal(n, want):
		keepsAnchor = s.replace(n, want, at)
	}
	if n.anchored && keepsAnchor {
		s.anchors[n] = want
	}
}

// replace writes a value anew, and reports whether its anchor is still there.
func (s *splicer) replace(n, want *Node, at slot) (keepsAnchor bool) {
	start, tagged := s.content(n)
	end := s.end(n)
	style := s.layout
	if n.style == singleQuoted || n.style == doubleQuoted {
		style.quotes, style.quoteAll = n.style, true
	}
	style.literals = n.style == blockScalar
	wasBlock := n.style == blockScalar || n.style != flow && (n.kind == Map || n.kind == List)
	if at.inFlow || !wasBlock && (!isBlock(want) || n.style == flow && n.Len() > 0) {
		if tagged || n.style == flow && !s.hasBrackets(n) {
			start = int(n.offset)
		}
		text := s.flowValue(style, want, start, at.inFlow)
		if n.IsOmitted() {
			start, text = s.fillOmitted(start, text, at)
			end = max(start, end)
		}
		s.put(start, end, text)
		return !tagged
	}
	s.replaceLines(n, want, at, style)
	return false
}

// fillOmitted returns the offset and the text for a value that was left out. It adds the space that "a:" lacks, or the
// colon and space that a key of {a, b} lacks.
func (s *splicer) fillOmitted(start int, text string, at slot) (int, string) {
	if !at.isItem && s.charAt(at.after-1) != ':' {
		return at.after, ": " + text
	}
	return start, " " + text
}

// replaceLines replaces a value that takes, or will take, lines of its own.
// The comment on its first line stays.
func (s *splicer) replaceLines(n, want *Node, at slot, style layout) {
	var out strings.Builder
	if at.isItem {
		style.writeItem(&out, want, at.column)
	} else {
		out.WriteByte(':')
		style.writeValue(&out, want, at.column)
	}
	text := out.String()[1:]
	if want.Kind() == Null && !at.isItem && n.kind >= Map {
		// A map or list that becomes null is written as a bare "key:", which is most likely how it was before it was
		// filled.
		text = ""
	}
	end := lineEnd(s.text, s.end(n))
	comment := s.text[min(s.end(n), end):end]
	if firstEnd := lineEnd(s.text, at.after); firstEnd < end {
		comment = ""
		if hash := strings.Index(s.text[at.after:firstEnd], " #"); hash >= 0 {
			comment = s.text[at.after+hash : firstEnd]
		}
	}
	firstLine := lineEnd(text, 0)
	s.put(at.after, end, text[:firstLine]+comment+text[firstLine:])
}

// flowValue returns the text of a value in flow style or as JSON. JSON of several lines is indented like the line that
// holds the offset at.
func (s *splicer) flowValue(style layout, value *Node, at int, inFlow bool) string {
	if !s.isJSON {
		return style.scalar(value, inFlow)
	}
	if s.json.newline == "" {
		return string(s.json.append(nil, value, ""))
	}
	return string(s.json.append(nil, value, s.indentation(at)))
}
