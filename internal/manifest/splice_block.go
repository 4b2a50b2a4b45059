package manifest

import (
	"slices"
	"strings"
)

// editBlock removes and adds the lines of a block map's or list's members.
func (s *splicer) editBlock(n *Node, members []member, appended []addition) {
	style, column := s.layout.among(n), members[0].slot.column
	indentation := strings.Repeat(" ", column)
	last := &members[len(members)-1]
	// If the file ends in a block scalar with no final line break, a new line after it would add a break to its value.
	// New keys therefore go before it.
	if s.openEnded && n.kind == Map && last.stays() && nextLine(s.text, last.end) == len(s.text) && s.closingBlockScalar(last.value) != nil {
		last.before, appended = appended, nil
	}
	// The first member may share its line with the dash of a list item, as in "- name: a". The dash must stay even if
	// that member is removed.
	shared := 0
	if !s.startsLine(members[0].start) {
		if shared = slices.IndexFunc(members, member.stays); shared > 0 {
			next := nextLine(s.text, members[shared-1].end)
			s.put(members[0].start, len(s.text)-len(strings.TrimLeft(s.text[next:], " \t\r\n")), "")
		}
	}
	for _, m := range members[shared:] {
		if !m.stays() {
			s.put(lineStart(s.text, m.start), nextLine(s.text, m.end), "")
		}
		for _, added := range m.before {
			s.put(m.start, m.start, style.blockMember(added, column)+style.newline+indentation)
		}
	}
	end := s.afterDeeperComments(nextLine(s.text, last.end), column)
	for _, added := range appended {
		s.put(end, end, indentation+style.blockMember(added, column)+style.newline)
	}
}

// afterDeeperComments skips the comment lines that are indented past the column, since they belong to the member above
// them. It returns the offset of the next line.
func (s *splicer) afterDeeperComments(at, column int) int {
	for {
		depth := len(s.indentation(at))
		if depth <= column || s.charAt(at+depth) != '#' {
			return at
		}
		at = nextLine(s.text, at)
	}
}

func (l layout) blockMember(added addition, column int) string {
	var out strings.Builder
	if added.key == nil {
		l.writeItem(&out, added.value, column)
	} else {
		l.writeEntry(&out, added.key, added.value, column)
	}
	return out.String()
}
