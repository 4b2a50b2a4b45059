package manifest

import "slices"

// recheck says how much of an edited document is parsed again to check the edit.
type recheck bool

const (
	// wholeText parses the whole document. It is used for anything that is written to a file.
	wholeText recheck = false
	// changedHead parses only up to the last edit, and is used for output to a stream. Most edits are to metadata, near
	// the top of a document, so this saves a third of the time of kascade render.
	changedHead recheck = true
)

// confirms reports whether text, an edit of the document, parses to exactly the wanted value.
func (d *document) confirms(text string, want *Node, depth recheck) bool {
	return depth == changedHead && Equal(want, d.predict(text)) || d.means(text, want)
}

// means reports whether text, in the document's format, parses to exactly the wanted value.
func (d *document) means(text string, want *Node) bool {
	parsed, fault := d.parseText(text)
	return fault == nil && Equal(parsed.root, want)
}

// predict returns the value that text, an edit of the document, parses to. It returns nil if it cannot tell. It parses
// only as far as the first key after the last change.
//
// Without aliases, the rest of the text depends only on the kind and indentation of the blocks that
// are open at that key. If those are unchanged, the rest reads as it did before.
func (d *document) predict(text string) *Node {
	if d.written != nil {
		return nil
	}
	old := scanner{d.tree, d.text}
	way, key := old.keyAfter(d.root, len(d.text)-commonSuffix(d.text, text))
	if key == nil || old.charAt(old.end(key)) != ':' {
		return nil
	}
	shift := len(text) - len(d.text)
	head := scanner{text: text[:old.end(key)+len(":")+shift]}
	var fault *syntaxError
	if head.tree, fault = d.parseText(head.text); fault != nil || head.written != nil {
		return nil
	}
	return graft(head, head.root, old, d.root, way)
}

func commonSuffix(a, b string) int {
	// Comparing strings is many times faster than comparing bytes one by one.
	const run = 64
	length := 0
	for length+run <= min(len(a), len(b)) && a[len(a)-length-run:len(a)-length] == b[len(b)-length-run:len(b)-length] {
		length += run
	}
	for length < len(a) && length < len(b) && a[len(a)-1-length] == b[len(b)-1-length] {
		length++
	}
	return length
}

// keyAfter returns the first key of a block map whose line starts after the offset. way leads from n to that key's
// value, and holds an index into the children of each level.
func (s scanner) keyAfter(n *Node, offset int) (way []int, key *Node) {
	if n.style == flow {
		return nil, nil
	}
	for i, child := range n.children {
		if n.kind == Map && i%2 == 0 && int(child.offset) > offset && lineStart(s.text, int(child.offset)) > offset {
			return []int{i + 1}, child
		}
		if i+1 == len(n.children) || int(n.children[i+1].offset) > offset {
			if way, key = s.keyAfter(child, offset); key != nil {
				return append([]int{i}, way...), key
			}
		}
	}
	return nil, nil
}

// graft joins two trees at the key that way leads to. What comes before the key is taken from cut, the tree of the
// edited text up to that key. The key's value and all that follows are taken from original. graft returns nil unless
// both trees enclose the key in the same maps and lists, equally indented.
func graft(head scanner, cut *Node, old scanner, original *Node, way []int) *Node {
	if cut.Kind() != original.kind || cut.style == flow {
		return nil
	}
	at, last := way[0], len(cut.children)-1
	if head.margin(cut, last) != old.margin(original, at) {
		return nil
	}
	value := original.children[at]
	if len(way) > 1 {
		value = graft(head, cut.children[last], old, value, way[1:])
	} else if int(cut.children[last-1].offset) < lineStart(head.text, len(head.text)) {
		return nil // The key was read as part of an earlier value.
	}
	if value == nil {
		return nil
	}
	return &Node{kind: cut.kind, children: slices.Concat(cut.children[:last], []*Node{value}, original.children[at+1:])}
}

// margin returns the text to the left of a map's key or a list's first dash, such as "  - ". For a map, child is the
// index of the key's value.
func (s scanner) margin(n *Node, child int) string {
	at, _ := s.content(n)
	if n.kind == Map {
		at = int(n.children[child-1].offset)
	}
	return s.text[lineStart(s.text, at):at]
}
