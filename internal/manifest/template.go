package manifest

import (
	"regexp"
	"slices"
	"strings"
)

var (
	quotedOrComment = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|(?:^|\s)#.*`)
	// directive matches a template's markup where YAML needs a key or a value.
	directive = regexp.MustCompile(`(?:^|:\s|[\[,])\s*(?:-\s+)*\{\{|\{%`)
	// yttAnnotation matches a line of ytt, which keeps its code in YAML comments, as in "replicas: #@ data.values.replicas".
	yttAnnotation = regexp.MustCompile(`^\s*#@(?: +(?:load\(|if |for |def )|data/values|overlay/)|[:-] +#@ +\S`)
	blockHeader   = regexp.MustCompile(`(?:^|\s)[|>][-+\d]*\s*$`)
)

// IsTemplate reports whether the file is a ytt template, or cannot be parsed because it is a Go or Jinja template. A "{{" in
// quotes or in a block scalar does not count, since ordinary YAML such as a Prometheus alert has it there.
func (f *File) IsTemplate() bool {
	hasDirective := func(line string) bool { return directive.MatchString(quotedOrComment.ReplaceAllString(line, " ")) }
	return slices.ContainsFunc(f.documents, func(d *document) bool {
		mayBeYtt := strings.Contains(d.lead, "#@") || strings.Contains(d.text, "#@")
		return !d.isJSON && (d.err != nil && hasLine(d.text, hasDirective) || mayBeYtt && hasLine(d.lead+d.text, yttAnnotation.MatchString))
	})
}

// hasLine reports whether a line outside the block scalars of a text passes a test. It reports false for a text with a merge
// conflict, since that is an error even in a template.
func hasLine(text string, passes func(line string) bool) (found bool) {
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
		if blockIndent = noBlock; blockHeader.MatchString(quotedOrComment.ReplaceAllString(line, " ")) {
			blockIndent = indent
			// In "- script: |", the item's next key lines up with "script", and ends the block scalar.
			if key := strings.TrimLeft(line, " -"); key[0] != '|' && key[0] != '>' {
				blockIndent = len(line) - len(key)
			}
		}
		found = found || passes(line)
	}
	return found
}
