package manifest

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	libraryLine   = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
)

// libraryError converts an error of the YAML library, and finds its offset. The library gives a line number only as
// part of its message.
func libraryError(text string, err error) *syntaxError {
	parts := libraryLine.FindStringSubmatch(err.Error())
	if parts == nil {
		return syntaxErrorf(0, "invalid YAML: %v", err)
	}
	problem := parts[2]
	if name := unknownAnchor.FindStringSubmatch(problem); name != nil {
		// The name is left out: it may be a password that starts with a star.
		return syntaxErrorf(max(strings.Index(text, "*"+name[1]), 0),
			"a value starts with * but no anchor of that name is in this document; quote the value or define the anchor")
	}
	if strings.Contains(problem, "exceeded max depth") {
		return syntaxErrorf(0, tooDeep)
	}
	if strings.Contains(problem, "control characters") {
		return syntaxErrorf(max(strings.IndexFunc(text, isControl), 0), "the line has a control character; remove it, or escape it inside double quotes")
	}
	line, _ := strconv.Atoi(parts[1])
	return syntaxErrorf(failingLine(text, line, err), "invalid YAML: %s; check the indentation and quoting here", problem)
}

func isControl(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r >= 0x7F && r <= 0x9F && r != 0x85 || r == 0xFFFE || r == 0xFFFF
}

// diagnose replaces a syntax error by a clearer one if the text shows a common cause, such as a merge-conflict marker
// or a tab. Otherwise it returns the error unchanged.
func diagnose(d *document, fault *syntaxError) *syntaxError {
	if fault.Error() == tooDeep || fault.Error() == tooMany {
		return fault
	}
	if at := findLine(d.text, 0, len(d.text), isConflictMarker); at >= 0 {
		return syntaxErrorf(at, "this is a merge-conflict marker; resolve the conflict")
	}
	if at := findLine(d.text, 0, len(d.text), isCodeFence); at >= 0 {
		return syntaxErrorf(at, "this is a Markdown code fence, as text copied from a page or a chat has; remove the line")
	}
	if strings.HasPrefix(fault.Error(), "duplicate key") {
		return fault
	}
	// The library may blame the line before the culprit, or the one after.
	start := lineStart(d.text, fault.offset)
	from, to := lineStart(d.text, max(start-1, 0)), nextLine(d.text, nextLine(d.text, start))
	if at := findLine(d.text, from, to, isTemplate); at >= 0 {
		return syntaxErrorf(at, "this is an unrendered template ({{ ... }}); render it first, for example with helm template, or quote the value")
	}
	if isNamedJSON(d.path) {
		if jsonFault := checkJSON(d.text); jsonFault != nil {
			return jsonFault
		}
	}
	if at := findLine(d.text, from, to, indentedWith("\t")); at >= 0 {
		return syntaxErrorf(at, "the line is indented with a tab, which YAML forbids; use spaces")
	}
	if at := findLine(d.text, from, to, indentedWith("\u00A0")); at >= 0 {
		return syntaxErrorf(at, "the line is indented with a no-break space, as text copied from a web page is; use ordinary spaces")
	}
	if at := findLine(d.text, from, to, hasNoBreakSeparator); at >= 0 {
		return syntaxErrorf(at, "a no-break space follows the colon or dash, as in text copied from a web page; use an ordinary space")
	}
	return fault
}

// findLine returns the start of the first line between two offsets that matches, or -1.
func findLine(text string, from, to int, match func(line string) bool) int {
	for at := from; at < to; at = nextLine(text, at) {
		if match(text[at:lineEnd(text, at)]) {
			return at
		}
	}
	return -1
}

func isConflictMarker(line string) bool {
	return strings.HasPrefix(line, "<<<<<<<") || strings.HasPrefix(line, ">>>>>>>") || line == "======="
}

func isCodeFence(line string) bool { return strings.HasPrefix(line, "```") }

func hasNoBreakSeparator(line string) bool {
	return strings.Contains(line, ":\u00A0") || indentedWith("-\u00A0")(line)
}

func isTemplate(line string) bool {
	return !isBlankOrComment(line) && (strings.Contains(line, "{{") || strings.Contains(line, "{%"))
}

func indentedWith(space string) func(line string) bool {
	return func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), space) }
}
