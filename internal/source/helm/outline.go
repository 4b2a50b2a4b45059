package helm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// computed replaces each {{ action }} in a template's line, since the action's output is not known.
const computed = "\x00"

// outline is a key, a list item or a document in a template's text. A template is not valid YAML, so outlines are nested by
// their indentation alone.
type outline struct {
	line, indent int
	isItem       bool
	// key is empty for an item or a document. value is the text after the key's colon or the item's dash.
	key, value string
	// values has the paths in .Values that the line names, or that the actions directly below it name.
	values [][]string
	// isOpen is set if an action, such as {{ toYaml . }}, may add children that are not written out in the template.
	isOpen   bool
	children []*outline
}

var (
	action      = regexp.MustCompile(`(?s)\{\{-?\s*/\*.*?\*/\s*-?\}\}|\{\{.*?\}\}`)
	silent      = regexp.MustCompile(`^\{\{-?\s*(/\*|(if|else|end|with|range|define)\b|\$\w*\s*:?=)`)
	blockEdge   = regexp.MustCompile(`^\{\{-?\s*(if|with|range|block|define|end)\b`)
	indentation = regexp.MustCompile(`indent (\d+)`)
	keyAndValue = regexp.MustCompile(`^("[^"]*"|'[^']*'|[^\s"'#][^#]*?):(?:\s+(.*))?$`)
)

// sourceLine is a line of a template, with [computed] in place of its actions.
type sourceLine struct {
	text    string
	actions []string
	// inDefine is set for a line inside {{ define }}. Such a line is rendered only where the define is included.
	inDefine bool
}

func linesOf(source string) []sourceLine {
	lines := []sourceLine{{}}
	var blocks []string
	write := func(text string) {
		for i, part := range strings.Split(text, "\n") {
			if i > 0 {
				lines = append(lines, sourceLine{inDefine: slices.Contains(blocks, "define")})
			}
			lines[len(lines)-1].text += strings.TrimSuffix(part, "\r")
		}
	}
	end := 0
	for _, at := range action.FindAllStringIndex(source, -1) {
		write(source[end:at[0]])
		text := source[at[0]:at[1]]
		if edge := blockEdge.FindStringSubmatch(text); edge != nil && edge[1] != "end" {
			blocks = append(blocks, edge[1])
		} else if edge != nil && len(blocks) > 0 {
			blocks = blocks[:len(blocks)-1]
		}
		lines[len(lines)-1].actions = append(lines[len(lines)-1].actions, text)
		write(computed + strings.Repeat("\n", strings.Count(text, "\n")))
		end = at[1]
	}
	write(source[end:])
	return lines
}

// outliner builds the outlines of a template's documents.
type outliner struct {
	documents []*outline
	// open holds the current document, and then each key or item that encloses the last line read.
	open []*outline
	// pending has the values named by control actions, such as with, since the last line of output.
	pending [][]string
}

func outlinesOf(source string) []*outline {
	o := &outliner{}
	o.startDocument()
	for i, line := range linesOf(source) {
		text := strings.TrimLeft(line.text, " ")
		indent := len(line.text) - len(text)
		switch {
		case line.inDefine || strings.HasPrefix(text, "#"):
		case strings.HasPrefix(line.text, "---"):
			o.startDocument()
		case strings.Trim(text, computed+" \t") == "":
			o.addActions(line.actions, indent)
		default:
			o.addText(i+1, indent, strings.TrimSpace(text), valuesIn(strings.Join(line.actions, "")))
		}
	}
	return o.documents
}

func (o *outliner) startDocument() {
	o.open = []*outline{{indent: -1}}
	o.documents = append(o.documents, o.open[0])
}

// addActions handles a line that has nothing but actions. It marks the outlines in o.open that their output may belong to.
func (o *outliner) addActions(actions []string, indent int) {
	for _, text := range actions {
		if o.pending = append(o.pending, valuesIn(text)...); silent.MatchString(text) {
			continue
		}
		if found := indentation.FindStringSubmatch(text); found != nil {
			indent, _ = strconv.Atoi(found[1]) // the pattern allows only digits
		}
		// The output may be keys or list items. The parent of a key is indented less than the key, but the parent of an
		// item may be indented equally. Both possible parents are marked.
		for _, parent := range []*outline{o.open[o.depthFor(indent, false)], o.open[o.depthFor(indent, true)]} {
			parent.isOpen, parent.values = true, append(parent.values, o.pending...)
		}
		o.pending = nil
	}
}

func (o *outliner) addText(line, indent int, text string, values [][]string) {
	for text == "-" || strings.HasPrefix(text, "- ") {
		rest := strings.TrimLeft(text[1:], " ")
		o.add(&outline{line: line, indent: indent, isItem: true, value: rest, values: values})
		indent, text = indent+len(text)-len(rest), rest
	}
	if found := keyAndValue.FindStringSubmatch(text); found != nil {
		o.add(&outline{line: line, indent: indent, key: strings.Trim(found[1], `"'`), value: found[2], values: slices.Concat(values, o.pending)})
	}
	o.pending = nil
}

func (o *outliner) add(child *outline) {
	depth := o.depthFor(child.indent, child.isItem)
	o.open[depth].children = append(o.open[depth].children, child)
	o.open = append(o.open[:depth+1], child)
}

// depthFor returns the index in open of the parent of a key or item.
func (o *outliner) depthFor(indent int, isItem bool) int {
	for depth, parent := range slices.Backward(o.open) {
		if parent.indent < indent || parent.indent == indent && isItem && !parent.isItem {
			return depth
		}
	}
	return 0
}
