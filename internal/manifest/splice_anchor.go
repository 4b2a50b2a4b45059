package manifest

import (
	"slices"
	"strings"
)

// A kascade function records what it wrote in an annotation of the object. If the annotations have an anchor, each
// alias and merge key that uses the anchor would gain that record too, or would have to be replaced by a copy. To avoid
// both, the [splicer] moves the anchor and its entries under a merge key, and moves them back when the record is
// removed:
//
//	annotations: &shared      annotations:
//	  owner: shop               <<: &shared
//	                              owner: shop
//	                            record: ...
//
// Labels are left as they are, since kpt's selectors do not look through a merge key.

// withNestedAnchors returns a copy of the document in which anchored annotations are nested as shown above. It nests
// only the maps for which s had to replace an alias or a merge key by a copy. It returns nil if there is no such map.
func (s *splicer) withNestedAnchors(d *document) *document {
	nester := &splicer{scanner: s.scanner, layout: s.layout}
	for _, annotations := range s.sharedAnnotations {
		if annotations.value.kind == Map && slices.Contains(s.spelledOut, annotations.value) {
			nester.nestAnchor(annotations)
		}
	}
	if len(nester.splices) == 0 {
		return nil
	}
	text, ok := nester.result()
	if s.openEnded {
		text = strings.TrimSuffix(text, s.layout.newline)
	}
	parsed, fault := d.parseText(text)
	if !ok || fault != nil {
		return nil
	}
	return &document{text: text, tree: parsed}
}

func (s *splicer) nestAnchor(annotations member) {
	n := annotations.value
	members := s.membersOf(n)
	// kpt and kustomize append their own annotations, and would not find them under a merge key. The first such
	// annotation and all the entries after it therefore stay outside the nested map.
	if host := slices.IndexFunc(members, func(m member) bool { return IsBookkeeping(m.key.text) }); host >= 0 {
		members = members[:host]
	}
	if len(members) == 0 {
		return
	}
	start, first, last := int(n.offset), members[0], members[len(members)-1]
	if n.style == flow {
		s.put(start, start, "{<<: ")
		s.put(last.end, last.end, "}")
		return
	}
	anchor := s.anchorOf(n)
	if start > lineEnd(s.text, annotations.slot.after) || anchor == "" {
		return
	}
	s.put(annotations.slot.after, start+len(anchor), "")
	top := nextLine(s.text, start)
	s.put(top, top, s.indentation(first.start)+"<<: "+anchor+s.layout.newline)
	for line := top; line < last.end; line = nextLine(s.text, line) {
		if lineEnd(s.text, line) > line {
			s.put(line, line, strings.Repeat(" ", s.layout.indent))
		}
	}
}

// unnestAnchor is the reverse of nestAnchor. If the edit leaves only the merge key in a map of annotations,
// unnestAnchor removes the other members and moves the anchor back up. It reports whether it made that change.
func (s *splicer) unnestAnchor(n *Node, members []member, at slot) bool {
	merge := members[0]
	if !at.isAnnotations || n.kind != Map || n.anchored || !isMergeKey(merge.key) || !merge.stays() || slices.ContainsFunc(members[1:], member.stays) {
		return false
	}
	inner, anchor := merge.value, s.anchorOf(merge.value)
	if inner.kind != Map || anchor == "" || inner.style != n.style {
		return false
	}
	if n.style == flow {
		s.put(int(n.offset), int(inner.offset), "")
		s.put(merge.end, s.end(n), "")
		return true
	}
	if strings.TrimSpace(s.text[merge.slot.after:lineEnd(s.text, merge.start)]) != anchor {
		return false // A comment on the merge key's line would be lost.
	}
	s.editBlock(n, members, nil)
	s.put(at.after, at.after, " "+anchor)
	top := nextLine(s.text, merge.start)
	s.put(lineStart(s.text, merge.start), top, "")
	extra := s.membersOf(inner)[0].slot.column - merge.slot.column
	for line := top; line < merge.end; line = nextLine(s.text, line) {
		s.put(line, line+min(extra, len(s.indentation(line))), "")
	}
	return true
}

// anchorOf returns the anchor that a value starts with, such as "&shared", or "".
func (s scanner) anchorOf(n *Node) string {
	rest := s.text[n.offset:]
	if end := strings.IndexAny(rest, " \t\r\n"); n.anchored && rest[0] == '&' && end > 0 {
		return rest[:end]
	}
	return ""
}
