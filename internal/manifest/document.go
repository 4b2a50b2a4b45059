package manifest

import (
	"strings"
	"sync"

	"github.com/kascade/kascade/internal/diag"
)

// document is the text of one YAML or JSON document, and the tree that it parses to.
type document struct {
	path       string
	lead, tail string // These are the "---" and "..." markers around the text. See [span].
	text       string
	firstLine  int
	// skipped counts the characters of the first line that come before the text.
	skipped  int
	isJSON   bool
	maxBytes int
	// allowsRepeats is set if a map may repeat a key, in which case the last value wins. Otherwise a repeat is an
	// error.
	allowsRepeats bool

	tree
	err     *Error
	objects []*Object

	findSecret  sync.Once
	holdsSecret bool

	keys KeyIndex

	indexLines sync.Once
	lines      []int
	// characters[i] is the number of characters before the offset i*stride.
	characters []int
}

// tree is a parsed document.
type tree struct {
	root *Node // The root is nil if the document has only comments.
	// written has an entry for each map or list that uses an alias or a merge key, or repeats a key. The entry holds
	// the children as the text has them, while the node itself holds the resolved children.
	written map[*Node][]*Node
	// repeats are the keys that repeat an earlier key of the same map.
	repeats []*Node
	// aliased is the total size of the values that the document's aliases stand for.
	aliased expansion
}

// syntaxError is an error at a byte offset of the text being parsed.
type syntaxError struct {
	offset int
	reason error
}

func syntaxErrorf(offset int, format string, args ...any) *syntaxError {
	return &syntaxError{offset, diag.Errorf(format, args...)}
}

func (e *syntaxError) Error() string { return e.reason.Error() }

// documentsOf cuts a file's text into documents that are not yet parsed.
func documentsOf(path, text string) []*document {
	var documents []*document
	line, skipped := 1, 0
	add := func(s span, isJSON bool) {
		line, skipped = line+countLines(s.lead), charactersInLine(skipped, s.lead)
		documents = append(documents, &document{
			path: path, lead: s.lead, text: s.body, tail: s.tail, firstLine: line, skipped: skipped,
			isJSON: isJSON, maxBytes: MaxDocumentBytes,
		})
		line += countLines(s.body) + countLines(s.tail)
		skipped = charactersInLine(charactersInLine(skipped, s.body), s.tail)
	}
	for _, s := range split(text) {
		if body, found := strings.CutPrefix(s.body, byteOrderMark); found {
			s.lead, s.body = s.lead+byteOrderMark, body
		}
		values := splitJSON(s.body)
		if values == nil {
			add(s, false)
		}
		for i, value := range values {
			part := span{body: value}
			if i == 0 {
				part.lead = s.lead
			}
			if i == len(values)-1 {
				part.tail = s.tail
			}
			add(part, true)
		}
	}
	return documents
}

// parse sets d.tree or, if the text cannot be parsed, d.err.
func (d *document) parse() { d.parseSharing(nil) }

// parseSharing is like parse, but reuses the parts that other documents have parsed already. shared may be nil.
func (d *document) parseSharing(shared *sharedBlocks) {
	if len(d.text) > d.maxBytes {
		d.err = diag.ErrorAt(Position{File: d.path, Line: d.firstLine}, tooLarge)
		return
	}
	var fault *syntaxError
	if d.tree, fault = d.parseTextSharing(d.text, shared); fault != nil {
		fault = diagnose(d, fault)
		d.err = diag.ErrorAt(d.position(fault.offset), "%v", fault.reason)
	}
}

// parseText parses text in the document's format.
func (d *document) parseText(text string) (tree, *syntaxError) { return d.parseTextSharing(text, nil) }

func (d *document) parseTextSharing(text string, shared *sharedBlocks) (parsed tree, fault *syntaxError) {
	defer func() {
		// The YAML library can panic on odd input, and the user must get an ordinary error for that.
		if cause := recover(); cause != nil {
			fault = syntaxErrorf(0, "the document cannot be parsed (%v); simplify its syntax", cause)
		}
		if fault == nil && len(parsed.repeats) > 0 && !d.allowsRepeats {
			parsed, fault = tree{}, refuseRepeat(parsed.repeats[0])
		}
	}()
	if d.isJSON {
		return parseJSON(text)
	}
	if shared != nil {
		if parsed, ok := shared.parse(text); ok {
			return parsed, nil
		}
	}
	return parseYAML(text)
}

// settleKeys checks a map's keys. Where a key repeats, only its last entry stays.
func (t *tree) settleKeys(m *Node) *syntaxError {
	repeats, fault := checkKeys(m)
	if len(repeats) > 0 {
		t.keepAsWritten(m)
		t.repeats, m.children = append(t.repeats, repeats...), lastOfEachKey(m.children)
	}
	return fault
}

// keepAsWritten saves the children of a map or list in t.written. Call it before they are replaced.
func (t *tree) keepAsWritten(n *Node) {
	if t.written == nil {
		t.written = map[*Node][]*Node{}
	}
	if _, isKept := t.written[n]; !isKept {
		t.written[n] = n.children
	}
}

// childrenAsWritten returns a map's or list's children with aliases and merge keys unresolved.
func (t tree) childrenAsWritten(n *Node) []*Node {
	if children, ok := t.written[n]; ok {
		return children
	}
	return n.children
}

func (d *document) hasOnlyComments() bool { return scanner{text: d.text}.skipBlank(0) == len(d.text) }
