package manifest

import "strings"

// span is a part of a file that holds at most one YAML document.
type span struct {
	// lead is the "---" marker, with the directives and comments that belong to it.
	lead string
	body string
	// tail is the "..." marker, if there is one.
	tail string
}

// split cuts a YAML stream at its document markers, so that documents can be parsed in parallel and copied out
// untouched. The parts join to exactly the text. No parsing is needed to find the markers, since YAML forbids a line
// that starts with one inside a scalar.
func split(text string) []span {
	var spans []span
	start, bodyStart := 0, 0
	cut := func(bodyEnd, end int) {
		spans = append(spans, span{text[start:bodyStart], text[bodyStart:bodyEnd], text[bodyEnd:end]})
		start, bodyStart = end, end
	}
	for at := nextMarker(text, 0); at < len(text); at = nextMarker(text, nextLine(text, at)) {
		next := nextLine(text, at)
		marker := strings.TrimPrefix(text[at:next], byteOrderMark)
		if marker[0] == '.' {
			if isBlankOrComment(marker[3:]) {
				cut(at, next)
			}
			continue
		}
		if at > start && (bodyStart > start || !isDirectives(text[start:at])) {
			cut(at, at)
		}
		if isBlankOrComment(marker[3:]) {
			bodyStart = next
		} else {
			bodyStart = next - len(marker) + len("---")
		}
	}
	if start < len(text) {
		cut(len(text), len(text))
	}
	return spans
}

// nextMarker returns the start of the first line from offset on that is a document marker.
func nextMarker(text string, offset int) int {
	for ; offset < len(text); offset = nextLine(text, offset) {
		// Files joined with cat keep their byte order marks.
		line := strings.TrimPrefix(text[offset:], byteOrderMark)
		if (strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...")) && (len(line) == 3 || isSpace(line[3])) {
			return offset
		}
	}
	return len(text)
}

// isDirectives reports whether text is a %YAML or %TAG preamble, which belongs to the next document.
func isDirectives(text string) bool {
	found := false
	for at := 0; at < len(text); at = nextLine(text, at) {
		if text[at] == '%' {
			found = true
		} else if !isBlankOrComment(text[at:lineEnd(text, at)]) {
			return false
		}
	}
	return found
}

func isBlankOrComment(line string) bool {
	line = strings.TrimLeft(line, " \t\r\n")
	return line == "" || line[0] == '#'
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }
