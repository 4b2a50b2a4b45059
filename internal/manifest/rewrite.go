package manifest

import (
	"bytes"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/kascade/kascade/internal/diag"
)

// rewrite returns the document's text, changed so that it parses to want. It checks each changed text by parsing it
// again and comparing the result with want.
func (d *document) rewrite(want *Node, depth recheck) (string, error) {
	if Equal(d.root, want) {
		return d.text, nil
	}
	if text, ok := d.spliced(want, depth); ok {
		return text, nil
	}
	if text, ok := d.reencoded(want); ok {
		return text, nil
	}
	return "", diag.ErrorAt(d.position(int(d.root.offset)), "the edited document "+unwritable)
}

func (d *document) spliced(want *Node, depth recheck) (string, bool) {
	s := splicerFor(d, want)
	if nested := s.withNestedAnchors(d); nested != nil {
		if other := splicerFor(nested, want); len(other.spelledOut) < len(s.spelledOut) {
			if text, ok := nested.confirmed(other, want, depth); ok {
				return text, true
			}
		}
	}
	return d.confirmed(s, want, depth)
}

func splicerFor(d *document, want *Node) *splicer {
	s := newSplicer(d)
	s.patch(d.root, want, slot{inFlow: d.root.style == flow})
	return s
}

// confirmed returns the splicer's text, and whether it parses to want.
func (d *document) confirmed(s *splicer, want *Node, depth recheck) (string, bool) {
	text, ok := s.result()
	if open := strings.TrimSuffix(text, s.layout.newline); ok && s.openEnded && d.confirms(open, want, depth) {
		return open, true
	}
	return text, ok && d.confirms(text, want, depth)
}

// reencoded writes the whole document anew. It is the fallback for syntax that the [splicer] does not know, such as
// "? key". The document loses its layout and anchors, and its comments are gathered at the top.
func (d *document) reencoded(want *Node) (string, bool) {
	var text bytes.Buffer
	if d.isJSON {
		text.WriteString(prettyJSON(want))
	} else {
		if d.lead != "" && lineStart(d.lead, len(d.lead)) < len(d.lead) {
			text.WriteByte('\n')
		}
		var parsed yaml.Node
		if yaml.Unmarshal([]byte(d.text), &parsed) == nil {
			writeComments(&text, &parsed)
		}
		// A comment among a Secret's data may hold an old password. Give up rather than move it to the top of the
		// document, where nobody expects secret text.
		if d.showsSecret() && bytes.ContainsRune(text.Bytes(), '#') {
			return "", false
		}
		text.Write(want.YAML())
	}
	result := strings.ReplaceAll(text.String(), "\n", newlineOf(d.text))
	return result, d.means(result, want)
}

func writeComments(out *bytes.Buffer, n *yaml.Node) {
	write := func(comment string) {
		if comment != "" {
			out.WriteString(comment + "\n")
		}
	}
	write(n.HeadComment)
	write(n.LineComment)
	for _, child := range n.Content {
		writeComments(out, child)
	}
	write(n.FootComment)
}

func prettyJSON(n *Node) string {
	return string(jsonLayout{newline: "\n", unit: "  ", space: " "}.append(nil, n, "")) + "\n"
}
