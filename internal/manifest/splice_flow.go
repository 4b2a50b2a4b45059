package manifest

import (
	"slices"
	"strings"
)

// editFlow removes and adds the members of a map or list that is written in brackets, in YAML or JSON. At least one of
// the members must stay.
func (s *splicer) editFlow(n *Node, members []member, appended []addition) {
	lastKept := len(members) - 1
	for !members[lastKept].stays() {
		lastKept--
	}
	sharesLine := func(m member) bool { return !s.startsLine(m.start) || !s.endsLine(m.end) }
	if slices.ContainsFunc(members, sharesLine) {
		s.editFlowInline(n, members, lastKept, appended)
	} else {
		s.editFlowLines(n, members, lastKept, appended)
	}
}

func (s *splicer) editFlowInline(n *Node, members []member, lastKept int, appended []addition) {
	separator := ", "
	if s.isJSON {
		separator = "," + s.json.space
	}
	for i, m := range members[:lastKept+1] {
		if !m.stays() {
			s.put(m.start, members[i+1].start, "")
		}
		for _, added := range m.before {
			s.put(m.start, m.start, s.flowMember(n, added, m.start)+separator)
		}
	}
	end := members[len(members)-1].end
	if lastKept < len(members)-1 {
		s.put(members[lastKept].end, end, "")
	}
	for _, added := range appended {
		s.put(end, end, separator+s.flowMember(n, added, end))
	}
}

// editFlowLines is editFlow for members that each have their own lines. It keeps the comments on the members that stay.
func (s *splicer) editFlowLines(n *Node, members []member, lastKept int, appended []addition) {
	indentation := s.indentation(members[0].start)
	last, kept := members[len(members)-1], members[lastKept]
	finalComma := ""
	if s.charAt(s.skipBlank(last.end)) == ',' {
		finalComma = ","
	}
	line := func(at int, added addition, comma string) {
		text := s.flowMember(n, added, members[0].start)
		if unit := strings.TrimPrefix(indentation, s.indentation(int(n.offset))); finalComma != "" && !s.isJSON {
			text = s.layout.among(n).flowLines(added, indentation, unit)
		}
		s.put(at, at, indentation+text+comma+s.layout.newline)
	}
	for _, m := range members {
		if !m.stays() {
			s.put(lineStart(s.text, m.start), nextLine(s.text, m.end), "")
		}
		for _, added := range m.before {
			line(lineStart(s.text, m.start), added, ",")
		}
	}
	comma := s.skipBlank(kept.end)
	needsComma := len(appended) > 0 || finalComma != ""
	if hasComma := s.charAt(comma) == ','; hasComma && !needsComma {
		s.put(comma, comma+1, "")
	} else if needsComma && !hasComma {
		s.put(kept.end, kept.end, ",")
	}
	for i, added := range appended {
		if i < len(appended)-1 {
			line(nextLine(s.text, last.end), added, ",")
		} else {
			line(nextLine(s.text, last.end), added, finalComma)
		}
	}
}

// flowMember returns the text of a new member of n. at is an offset in the line whose indentation the text follows.
func (s *splicer) flowMember(n *Node, added addition, at int) string {
	style := s.layout.among(n)
	value := s.flowValue(style, added.value, at, true)
	switch {
	case added.key == nil:
		return value
	case s.isJSON:
		return string(appendQuoted(nil, added.key.text)) + ":" + s.json.space + value
	default:
		return style.key(added.key, true) + ": " + value
	}
}

// flowLines returns the text of a new member in the style of kubectl's KYAML output. Each entry of a map gets its own
// line, which ends in a comma.
func (l layout) flowLines(added addition, indentation, unit string) string {
	text, value := "", added.value
	if added.key != nil {
		text = l.key(added.key, true) + ": "
	}
	if value.Kind() != Map || value.Len() == 0 {
		return text + l.scalar(value, true)
	}
	text += "{" + l.newline
	for i := 0; i < len(value.children); i += 2 {
		entry := addition{value.children[i], value.children[i+1]}
		text += indentation + unit + l.flowLines(entry, indentation+unit, unit) + "," + l.newline
	}
	return text + indentation + "}"
}
