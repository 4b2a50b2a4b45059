package manifest

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// jsonLayout is the white space of JSON text. The zero value is one compact line.
type jsonLayout struct {
	// newline is the line break. unit is one level of indentation.
	newline, unit string
	// space follows each colon. If the text is on one line, it follows each comma too.
	space string
}

// JSON returns the value as compact JSON. A value has the type that kubectl gives it, so an unquoted yes becomes true.
// Keys keep their spelling; see [Node.WithSentKeys] for the keys that kubectl sends.
func (n *Node) JSON() []byte { return jsonLayout{}.append(nil, n, "") }

// MarshalJSON lets encoding/json write a struct that holds a Node, such as a report.
func (n *Node) MarshalJSON() ([]byte, error) { return n.JSON(), nil }

// UnmarshalJSON lets encoding/json read a struct that holds a Node.
func (n *Node) UnmarshalJSON(data []byte) error {
	parsed, err := ParseJSON(string(data))
	if err == nil {
		*n = *parsed
	}
	return err
}

// CanonicalJSON returns the same bytes for all values that hold the same data. It sorts keys and gives each number one
// spelling. It leaves out keys whose value is null, since a tool such as kustomize may drop them. Digests in users'
// manifests are made from these bytes, so the format must never change.
func (n *Node) CanonicalJSON() []byte { return canonical(n).JSON() }

func canonical(n *Node) *Node {
	switch n.Kind() {
	case Number:
		return &Node{kind: Number, text: canonicalNumber(n.text)}
	case List:
		list := &Node{kind: List}
		for _, item := range n.children {
			list.children = append(list.children, canonical(item))
		}
		return list
	case Map:
		values := maps.Collect(n.Entries())
		sorted := &Node{kind: Map}
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if values[key].kind != Null {
				sorted.children = append(sorted.children, NewString(key), canonical(values[key]))
			}
		}
		return sorted
	default:
		return n
	}
}

func (l jsonLayout) append(out []byte, n *Node, indent string) []byte {
	switch n.Kind() {
	case Null:
		return append(out, "null"...)
	case Bool:
		return strconv.AppendBool(out, n.IsTrue())
	case Number:
		for _, text := range []string{n.text, canonicalNumber(n.text)} {
			if json.Valid([]byte(text)) {
				return append(out, text...)
			}
		}
	case Map:
		return l.appendCollection(out, n, indent, "{}")
	case List:
		return l.appendCollection(out, n, indent, "[]")
	}
	return appendQuoted(out, n.text)
}

func (l jsonLayout) appendCollection(out []byte, n *Node, indent, brackets string) []byte {
	out = append(out, brackets[0])
	inner := indent + l.unit
	for i, child := range n.children {
		if n.kind == Map && i%2 == 1 {
			out = l.append(append(append(out, ':'), l.space...), child, inner)
			continue
		}
		if i > 0 {
			out = append(out, ',')
		}
		if l.newline != "" {
			out = append(append(out, l.newline...), inner...)
		} else if i > 0 {
			out = append(out, l.space...)
		}
		if n.kind == Map {
			out = appendQuoted(out, child.text)
		} else {
			out = l.append(out, child, inner)
		}
	}
	if l.newline != "" && len(n.children) > 0 {
		out = append(append(out, l.newline...), indent...)
	}
	return append(out, brackets[1])
}
