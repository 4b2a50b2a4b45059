package manifest

import (
	"strings"

	yaml "go.yaml.in/yaml/v3"
)

// layout is the way a document arranges block YAML. Its methods write new text in that way. The YAML library is not
// used, since it cannot write at a given indentation, and it leaves YAML 1.1 booleans such as yes unquoted.
type layout struct {
	newline string
	// indent is how far a map is indented under its key.
	indent int
	// listIndent is how far a list's dashes are indented under its key.
	listIndent int
	// quotes is the style for strings that need quotes. If it is plain, the function quote chooses.
	quotes style
	// quoteAll is set if even the strings that need no quotes get them.
	quoteAll bool
	// keyQuotes is the style for every key. If it is plain, a key is quoted only where it must be.
	keyQuotes style
	// literals is set if a multi-line string may be written as a block scalar ("|"). It is off for new entries in
	// existing text, where an indented comment below the new scalar would become part of its value.
	literals bool
}

var defaultLayout = layout{newline: "\n", indent: 2, literals: true}

// YAML returns the value as a block-style document, with no comments or anchors.
func (n *Node) YAML() []byte {
	var out strings.Builder
	defaultLayout.writeInline(&out, n, 0)
	out.WriteByte('\n')
	return []byte(out.String())
}

// isBlock reports whether a value is written on lines of its own.
func isBlock(n *Node) bool { return n.Len() > 0 }

// writeInline appends a value to the current line of the output, and indents any further lines to the column. Like the
// other write methods, it puts no line break after its last line.
func (l layout) writeInline(out *strings.Builder, n *Node, column int) {
	if !isBlock(n) {
		out.WriteString(l.scalar(n, false))
		return
	}
	for i := 0; i < len(n.children); i++ {
		if i > 0 {
			l.startLine(out, column)
		}
		if n.kind == List {
			l.writeItem(out, n.children[i], column)
		} else {
			l.writeEntry(out, n.children[i], n.children[i+1], column)
			i++
		}
	}
}

func (l layout) writeItem(out *strings.Builder, item *Node, column int) {
	out.WriteString("- ")
	if !l.writeLiteral(out, item, column+2) {
		l.writeInline(out, item, column+2)
	}
}

func (l layout) writeEntry(out *strings.Builder, key, value *Node, column int) {
	text := l.key(key, false)
	if len(text) > longestImplicitKey {
		out.WriteString("? " + text)
		l.startLine(out, column)
	} else {
		out.WriteString(text)
	}
	out.WriteByte(':')
	l.writeValue(out, value, column)
}

// longestImplicitKey is under YAML's limit of 1024 characters for a key with no "?" before it.
const longestImplicitKey = 1000

// writeValue writes what follows the colon of a key at the given column.
func (l layout) writeValue(out *strings.Builder, value *Node, column int) {
	if !isBlock(value) {
		out.WriteByte(' ')
		if !l.writeLiteral(out, value, column+l.indent) {
			out.WriteString(l.scalar(value, false))
		}
		return
	}
	if value.kind == List {
		column += l.listIndent
	} else {
		column += l.indent
	}
	l.startLine(out, column)
	l.writeInline(out, value, column)
}

// writeLiteral writes a multi-line string as a block scalar, if "|" or "|-" can hold it, and reports whether it did.
func (l layout) writeLiteral(out *strings.Builder, n *Node, column int) bool {
	text := n.Text()
	if !l.literals || !strings.Contains(text, "\n") || isSpace(text[0]) || strings.HasSuffix(text, "\n\n") ||
		strings.ContainsFunc(text, func(r rune) bool { return needsEscape(r) && r != '\n' && r != '\t' }) {
		return false
	}
	text, endsLine := strings.CutSuffix(text, "\n")
	out.WriteByte('|')
	if !endsLine {
		out.WriteByte('-')
	}
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" {
			out.WriteString(l.newline)
		} else {
			l.startLine(out, column)
			out.WriteString(line)
		}
	}
	return true
}

func (l layout) startLine(out *strings.Builder, column int) {
	out.WriteString(l.newline)
	out.WriteString(strings.Repeat(" ", column))
}

func (l layout) key(key *Node, inFlow bool) string {
	if key.kind == Null {
		return quote(key.text, l.quotes)
	}
	if l.quoteAll = l.keyQuotes != plain; l.quoteAll {
		l.quotes = l.keyQuotes
	}
	return l.scalar(key, inFlow)
}

// scalar returns any value as one line of text. A map or list is written in flow style.
func (l layout) scalar(n *Node, inFlow bool) string {
	switch n.Kind() {
	case Null:
		return "null"
	case Bool, Number:
		return n.text
	case Map, List:
		return l.flow(n)
	}
	if !l.quoteAll && canBePlain(n.text, inFlow) {
		return n.text
	}
	return quote(n.text, l.quotes)
}

func (l layout) flow(n *Node) string {
	parts := make([]string, 0, n.Len())
	for _, item := range n.Items() {
		parts = append(parts, l.scalar(item, true))
	}
	if n.kind == List {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	for i := 0; i < len(n.children); i += 2 {
		parts = append(parts, l.key(n.children[i], true)+": "+l.scalar(n.children[i+1], true))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// ToYAML converts the value to a node of the YAML library, which kyaml uses too. A string that YAML 1.1 would misread,
// such as "yes", is marked as quoted.
func (n *Node) ToYAML() *yaml.Node {
	converted := &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text()}
	switch n.Kind() {
	case Null:
		converted.Tag, converted.Value = "!!null", "null"
	case String:
		converted.Tag = "!!str"
		if !canBePlain(n.text, false) {
			converted.Style = yaml.DoubleQuotedStyle
		}
	case Map:
		converted.Kind, converted.Tag = yaml.MappingNode, "!!map"
	case List:
		converted.Kind, converted.Tag = yaml.SequenceNode, "!!seq"
	default:
		converted.Tag = converted.ShortTag()
	}
	if n.Len() > 0 {
		for _, child := range n.children {
			converted.Content = append(converted.Content, child.ToYAML())
		}
	}
	return converted
}
