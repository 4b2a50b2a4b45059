package manifest

import "iter"

// WrittenDocument is one document of a file, for code that must know where in the text its values and comments are.
type WrittenDocument struct {
	document *document
	// offset is where the document's text starts in the file.
	offset int
}

// Span is a part of a file's text, from the offset Start up to End.
type Span struct{ Start, End int }

// WrittenEntry is one entry of a map. An alias is replaced by its value, but a merge key is an entry of its own.
type WrittenEntry struct {
	// Name is the key's text, even if the key reads as null.
	Name       string
	Key, Value *Node
	IsMerge    bool
}

// WrittenDocuments cuts a file's text into documents, and parses none of them.
func WrittenDocuments(text string) (documents []WrittenDocument) {
	offset := 0
	for _, d := range documentsOf("", text) {
		documents = append(documents, WrittenDocument{d, offset + len(d.lead)})
		offset += len(d.lead) + len(d.text) + len(d.tail)
	}
	return documents
}

// Text returns the document's text, with the markers around it.
func (w WrittenDocument) Text() string { return w.document.lead + w.document.text + w.document.tail }

// Body returns the place of the document, without the markers around it.
func (w WrittenDocument) Body() Span { return Span{w.offset, w.offset + len(w.document.text)} }

// HasOnlyComments reports whether the document holds no value.
func (w WrittenDocument) HasOnlyComments() bool { return w.document.hasOnlyComments() }

// Parse returns the document's value, and reports whether it could be parsed. [MaxDocumentBytes] does not apply. Call
// Parse before SpanOf, Entries, AliasTargets or Comments.
func (w WrittenDocument) Parse() (root *Node, ok bool) {
	w.document.maxBytes = MaxInputBytes
	w.document.parse()
	return w.document.root, w.document.err == nil
}

// SpanOf returns the place of a key or a value, with its tag and anchor.
func (w WrittenDocument) SpanOf(n *Node) Span {
	return Span{w.offset + int(n.offset), w.offset + w.scanner().end(n)}
}

// Entries yields the entries of a map, and nothing for any other value.
func (w WrittenDocument) Entries(n *Node) iter.Seq[WrittenEntry] {
	return func(yield func(WrittenEntry) bool) {
		children := w.document.childrenAsWritten(n)
		for i := 0; n.kind == Map && i < len(children); i += 2 {
			key := target(children[i])
			if !yield(WrittenEntry{key.text, key, target(children[i+1]), isMergeKey(key)}) {
				return
			}
		}
	}
}

// AliasTargets returns the values that the document's aliases stand for, in no order.
func (w WrittenDocument) AliasTargets() (targets []*Node) {
	for _, children := range w.document.written {
		for _, child := range children {
			if child.kind == alias {
				targets = append(targets, target(child))
			}
		}
	}
	return targets
}

// Comments returns the place of each comment's text after its "#". It includes those beside the document's markers.
func (w WrittenDocument) Comments() (comments []Span) {
	d, whole, searched := w.document, w.Text(), 0
	base := w.offset - len(d.lead)
	searchUpTo := func(end int) {
		for ; searched < end; searched++ {
			if whole[searched] == '#' {
				start := searched + 1
				searched = lineEnd(whole, searched)
				comments = append(comments, Span{base + start, base + searched})
			}
		}
	}
	s := w.scanner()
	s.eachWrittenScalar(d.root, func(n *Node) {
		start, _ := s.content(n)
		if n.style == blockScalar { // Its first line may have a comment.
			start = lineEnd(d.text, start)
		}
		searchUpTo(len(d.lead) + start)
		searched = max(searched, len(d.lead)+s.end(n))
	})
	searchUpTo(len(whole))
	return comments
}

func (w WrittenDocument) scanner() scanner { return scanner{w.document.tree, w.document.text} }
