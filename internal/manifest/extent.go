package manifest

import "strings"

// scanner finds where the nodes of a document end, since the YAML library tells only where they start.
type scanner struct {
	tree
	text string
}

// skipBlank returns the offset of the next character that is neither white space nor in a comment.
func (s scanner) skipBlank(at int) int {
	for at < len(s.text) && (isSpace(s.text[at]) || s.text[at] == '#') {
		if s.text[at] == '#' {
			at = lineEnd(s.text, at)
		} else {
			at++
		}
	}
	return at
}

func (s scanner) charAt(at int) byte {
	if at < len(s.text) {
		return s.text[at]
	}
	return 0
}

// IsOmitted reports whether a value has no text at all, as after the colon of "labels:".
func (n *Node) IsOmitted() bool {
	return n == nil || n.text == "" && n.kind < Map && (n.style == plain || n.style == unwritten)
}

// content returns the offset at which a value starts, after its anchor and tag, and reports whether it has a tag. Do
// not use the offset for a block map, where the anchor of the first key would be skipped too.
func (s scanner) content(n *Node) (start int, tagged bool) {
	start = int(n.offset)
	for next := start; s.charAt(next) == '&' || s.charAt(next) == '!'; next = s.skipBlank(start) {
		enders := ",]}"
		if s.text[next] == '!' { // Only white space ends a tag, which may hold a comma, as !<tag:yaml.org,2002:str> does.
			tagged, enders = true, ""
		}
		for start = next; start < len(s.text) && !isSpace(s.text[start]) && !strings.ContainsRune(enders, rune(s.text[start])); {
			start++
		}
	}
	if n.IsOmitted() {
		return start, tagged
	}
	return s.skipBlank(start), tagged
}

// end returns the offset after the last character of a value as written.
func (s scanner) end(n *Node) int {
	if n.kind == alias {
		return int(n.offset) + len("*") + len(n.text)
	}
	if n.kind == Map || n.kind == List {
		return s.collectionEnd(n)
	}
	start, _ := s.content(n)
	switch {
	case n.IsOmitted():
		return start
	case s.charAt(start) == '"' || s.charAt(start) == '\'':
		return quotedEnd(s.text, start)
	case s.charAt(start) == '|' || s.charAt(start) == '>':
		return s.blockScalarEnd(n, lineEnd(s.text, start))
	default:
		return s.skipValue(start, n.text)
	}
}

func (s scanner) collectionEnd(n *Node) int {
	children := s.childrenAsWritten(n)
	end, _ := s.content(n)
	end++
	if len(children) > 0 {
		end = s.end(children[len(children)-1])
	}
	if !s.hasBrackets(n) {
		return end
	}
	for end = s.skipBlank(end); s.charAt(end) == ',' || s.charAt(end) == ':'; {
		end = s.skipBlank(end + 1)
	}
	return min(end+1, len(s.text))
}

// hasBrackets reports whether a map or list is written in brackets of its own. The map "a: b" in [a: b] has none.
func (s scanner) hasBrackets(n *Node) bool {
	start, _ := s.content(n)
	return n.style == flow && (s.charAt(start) == '{' || s.charAt(start) == '[')
}

// skipValue returns the end of a scalar that starts at the offset and has no escapes. YAML's line folding changes only
// white space, so it is enough to count off the value's other bytes in the text.
func (s scanner) skipValue(at int, value string) int {
	for i := range len(value) {
		if !isSpace(value[i]) {
			for at < len(s.text) && isSpace(s.text[at]) {
				at++
			}
			at++
		}
	}
	return min(at, len(s.text))
}

// blockScalarEnd returns the end of a block scalar, including any final blank lines that are part of its value.
func (s scanner) blockScalarEnd(n *Node, headerEnd int) int {
	visible := strings.TrimRight(n.text, " \t\n")
	blankLines := strings.Count(strings.TrimSuffix(n.text[len(visible):], "\n"), "\n")
	if visible == "" && n.text != "" {
		blankLines++
	}
	end := s.skipValue(headerEnd, visible)
	for range blankLines {
		end = nextLine(s.text, end)
	}
	return lineEnd(s.text, end)
}

func (s scanner) column(at int) int { return at - lineStart(s.text, at) }

// startsLine reports whether only indentation comes before the offset on its line.
func (s scanner) startsLine(at int) bool {
	for at > 0 && (s.text[at-1] == ' ' || s.text[at-1] == '\t') {
		at--
	}
	return at == 0 || s.text[at-1] == '\n' || s.text[at-1] == '\r'
}

// indentation returns the white space that starts the line at the offset.
func (s scanner) indentation(at int) string {
	start := lineStart(s.text, at)
	end := start
	for s.charAt(end) == ' ' || s.charAt(end) == '\t' {
		end++
	}
	return s.text[start:end]
}

// endsLine reports whether at most a comma and a comment follow the offset on its line.
func (s scanner) endsLine(at int) bool {
	for s.charAt(at) == ' ' || s.charAt(at) == '\t' || s.charAt(at) == ',' {
		at++
	}
	return at == len(s.text) || isSpace(s.text[at]) || s.text[at] == '#'
}

// eachWrittenScalar visits the keys and the scalar values under n in the order of the text, and follows no alias.
func (s scanner) eachWrittenScalar(n *Node, visit func(*Node)) {
	switch {
	case n == nil || n.kind == alias:
	case n.kind == Map || n.kind == List:
		for _, child := range s.childrenAsWritten(n) {
			s.eachWrittenScalar(child, visit)
		}
	default:
		visit(n)
	}
}
