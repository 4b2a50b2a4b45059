package manifest

import (
	"strings"
	"unicode"
)

// Label returns a label's value, or "".
func (o *Object) Label(key string) string { return o.root.Label(key) }

// Annotation returns an annotation's value, or "".
func (o *Object) Annotation(key string) string { return o.root.Annotation(key) }

// GenerateName returns metadata.generateName, from which the API server makes a name for an object that has none.
func (o *Object) GenerateName() string { return o.root.Get("metadata", "generateName").Text() }

// Label is like [Object.Label], for any tree that has metadata, such as a Pod template.
func (n *Node) Label(key string) string { return n.Get("metadata", "labels", key).Text() }

// Annotation is like [Object.Annotation], for any tree that has metadata, such as a Pod template.
func (n *Node) Annotation(key string) string { return n.Get("metadata", "annotations", key).Text() }

// SplitAtCommas returns the items of a comma-separated list, such as an annotation holds: "a, b," gives "a" and "b".
func SplitAtCommas(list string) (items []string) {
	for item := range strings.SplitSeq(list, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// SplitAtCommasAndSpaces is like [SplitAtCommas], for a list in which white space separates items too.
func SplitAtCommasAndSpaces(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}
