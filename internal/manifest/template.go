package manifest

import (
	"regexp"
	"slices"
	"strings"
)

var (
	quotedOrComment = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|(?:^|\s)#.*`)
	// directive matches a template's markup where YAML needs a key or a value.
	directive   = regexp.MustCompile(`(?:^|:\s|[\[,])\s*(?:-\s+)*\{\{|\{%`)
	blockHeader = regexp.MustCompile(`(?:^|\s)[|>][-+\d]*\s*$`)
)

// IsTemplate reports whether the file cannot be parsed because it is a Go or Jinja template. A "{{" in quotes or in a
// block scalar does not count, since ordinary YAML such as a Prometheus alert has it there.
func (f *File) IsTemplate() bool {
	return slices.ContainsFunc(f.documents, func(d *document) bool { return d.err != nil && !d.isJSON && hasDirective(d.text) })
}

func hasDirective(text string) (found bool) {
	const noBlock = -1
	blockIndent := noBlock
	for line := range strings.Lines(text) {
		if isConflictMarker(strings.TrimRight(line, "\r\n")) {
			return false
		}
		indent := len(line) - len(strings.TrimLeft(line, " "))
		if strings.TrimSpace(line) == "" || blockIndent != noBlock && indent > blockIndent {
			continue
		}
		line, blockIndent = quotedOrComment.ReplaceAllString(line, " "), noBlock
		if blockHeader.MatchString(line) {
			blockIndent = indent
		}
		found = found || directive.MatchString(line)
	}
	return found
}
