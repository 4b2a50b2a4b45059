package manifest

import "strings"

// detectLayout takes a document's indentation and quotes from the first example of each.
func (s scanner) detectLayout() layout {
	found := layout{newline: newlineOf(s.text), listIndent: -1}
	s.findHabits(s.root, &found)
	if found.indent == 0 {
		found.indent = defaultLayout.indent
	}
	found.listIndent = max(found.listIndent, 0)
	return found
}

func (s scanner) findHabits(n *Node, found *layout) {
	if found.quotes == plain && (n.style == singleQuoted || n.style == doubleQuoted) {
		found.quotes = n.style
	}
	children := s.childrenAsWritten(n)
	for i, child := range children {
		if n.kind == alias || found.indent > 0 && found.listIndent >= 0 && found.quotes != plain {
			return
		}
		if n.kind == Map && i%2 == 1 && child.style == plain && child.Len() > 0 {
			keyColumn := s.column(int(children[i-1].offset))
			if child.kind == Map && found.indent == 0 {
				found.indent = max(s.column(int(s.childrenAsWritten(child)[0].offset))-keyColumn, 0)
			} else if dash, _ := s.content(child); child.kind == List && found.listIndent < 0 {
				found.listIndent = s.column(dash) - keyColumn
			}
		}
		s.findHabits(child, found)
	}
}

// among returns the layout for new entries of the map or list n. It copies the quoting of the last entries that n has.
func (l layout) among(n *Node) layout {
	step := 1
	if n.kind == Map {
		step = 2
		if n.Len() > 0 && quotedByChoice(n.children[0]) && quotedByChoice(n.children[len(n.children)-2]) {
			l.keyQuotes = n.children[0].style
		}
	}
	for i := len(n.children) - 1; i >= 0; i -= step {
		value := n.children[i]
		if value.style == singleQuoted || value.style == doubleQuoted {
			l.quotes = value.style
		}
		// A value that has to be quoted does not show whether its author quotes everything.
		if value.kind == String && canBePlain(value.text, n.style == flow) {
			l.quoteAll = quotedByChoice(value)
			break
		}
	}
	return l
}

func quotedByChoice(n *Node) bool {
	return (n.style == singleQuoted || n.style == doubleQuoted) && canBePlain(n.text, false)
}

// detectJSONLayout infers a JSON document's layout from the white space around its first key.
func (s scanner) detectJSONLayout() jsonLayout {
	var found jsonLayout
	if s.root.Len() == 0 {
		return found
	}
	key, value := s.root.children[0], s.root.children[1]
	if s.text[value.offset-1] == ' ' {
		found.space = " "
	}
	if s.startsLine(int(key.offset)) {
		found.newline = newlineOf(s.text)
		found.unit = strings.TrimPrefix(s.indentation(int(key.offset)), s.indentation(int(s.root.offset)))
	}
	return found
}
