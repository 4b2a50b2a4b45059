// Package manifest turns bytes into Kubernetes objects and back.
//
// Parsed text becomes a tree of immutable [Node] values in which aliases and merge keys are already resolved. An edit
// through a [Field] copies the maps and lists above the field, so the edit cannot leak into another place that uses the
// same anchor. To write an object, the package compares its tree with the tree that it was read as, and patches only
// the text that differs.
//
// [Pack] is in this package because it copies the private fields of nodes, documents and objects. [Secrecy] is here
// because [File.Edit] and [Object.SourceLine] need it to keep a Secret's text hidden.
package manifest

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Kind is the type of a value as kubectl reads it, under YAML 1.1: an unquoted yes is a Bool.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	String
	Bool
	Number
	Map
	List
	// alias appears only among the children that [tree.childrenAsWritten] returns, and never in an object.
	alias
)

// String names the kind for a message: "a map".
func (k Kind) String() string {
	return [...]string{"null", "a string", "a boolean", "a number", "a map", "a list", "an alias"}[k]
}

// style is how a value was written.
type style uint8

const (
	plain style = iota // For a map or list, plain means block style.
	singleQuoted
	doubleQuoted
	blockScalar
	flow
	unwritten // The value is a string that code made, or an unquoted string with a tag.
)

// Node is an immutable value. A nil *Node is an absent value, and every method accepts one.
type Node struct {
	text string
	// children holds a list's items, or a map's keys and values in turn. A key can have a child too: see
	// [markOverridden].
	children []*Node
	// offset is where the value starts in its document, counting its anchor and tag as part of it.
	offset   int32
	kind     Kind
	style    style
	anchored bool
	// addedBreak is set if the text ends in a line break that the file lacks. See [parseYAML].
	addedBreak bool
}

// Entry is one key of a map, with its value.
type Entry struct {
	Key   string
	Value *Node
}

// NewString returns a value that is written so that every YAML reader sees a string.
func NewString(text string) *Node { return &Node{kind: String, text: text, style: unwritten} }

// NewInt returns a number.
func NewInt(value int) *Node { return &Node{kind: Number, text: strconv.Itoa(value)} }

// NewBool returns true or false.
func NewBool(value bool) *Node { return &Node{kind: Bool, text: strconv.FormatBool(value)} }

// NewNull returns an explicit null.
func NewNull() *Node { return &Node{text: "null"} }

// NewList returns a list of the items.
func NewList(items ...*Node) *Node { return &Node{kind: List, children: slices.Clone(items)} }

// NewStrings returns a list of strings.
func NewStrings(texts ...string) *Node {
	list := &Node{kind: List}
	for _, text := range texts {
		list.children = append(list.children, NewString(text))
	}
	return list
}

// NewMap returns a map of the entries, whose keys must differ. Absent values are left out.
func NewMap(entries ...Entry) *Node {
	m := &Node{kind: Map}
	for _, entry := range entries {
		if entry.Value != nil {
			m.children = append(m.children, NewString(entry.Key), entry.Value)
		}
	}
	return m
}

// Kind returns the value's type. An absent value is Null.
func (n *Node) Kind() Kind {
	if n == nil {
		return Null
	}
	return n.kind
}

// IsScalar reports whether the value is a string, a boolean or a number.
func (n *Node) IsScalar() bool {
	kind := n.Kind()
	return kind == String || kind == Bool || kind == Number
}

// Text returns a scalar as it was spelled, less its quotes and escapes, and "" for anything else.
func (n *Node) Text() string {
	if !n.IsScalar() {
		return ""
	}
	return n.text
}

// Texts returns the Text of each of a list's items.
func (n *Node) Texts() (texts []string) {
	for _, item := range n.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// TextMap returns the Text of each of a map's values, by key. The result is never nil.
func (n *Node) TextMap() map[string]string {
	texts := map[string]string{}
	for key, value := range n.Entries() {
		texts[key] = value.Text()
	}
	return texts
}

// Len returns the number of a map's keys or of a list's items.
func (n *Node) Len() int {
	switch n.Kind() {
	case Map:
		return len(n.children) / 2
	case List:
		return len(n.children)
	default:
		return 0
	}
}

// Get follows keys through nested maps. It returns nil if a key is missing.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		at := n.find(key)
		if at < 0 {
			return nil
		}
		n = n.children[at+1]
	}
	return n
}

// At is like Get for a dotted path such as "spec.replicas". For the empty path it returns nil, so a table of paths can
// use "" to mean that there is no such field. [Field.At] differs, and returns the field itself.
func (n *Node) At(path string) *Node { return n.Get(strings.Split(path, ".")...) }

// Item returns a list's item, or nil.
func (n *Node) Item(index int) *Node {
	if n.Kind() != List || index < 0 || index >= len(n.children) {
		return nil
	}
	return n.children[index]
}

// Entries yields a map's keys and values in their written order.
func (n *Node) Entries() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		if n.Kind() != Map {
			return
		}
		for i := 0; i < len(n.children); i += 2 {
			if !yield(n.children[i].text, n.children[i+1]) {
				return
			}
		}
	}
}

// Items yields a list's items.
func (n *Node) Items() iter.Seq2[int, *Node] {
	if n.Kind() != List {
		return slices.All([]*Node(nil))
	}
	return slices.All(n.children)
}

// With returns a map like n in which key has the value. A nil value removes the key.
func (n *Node) With(key string, value *Node) *Node {
	at := n.find(key)
	if at < 0 && value == nil {
		return n
	}
	changed := n.copyAs(Map)
	switch {
	case at < 0:
		changed.children = append(changed.children, NewString(key), value)
	case value == nil:
		changed.children = slices.Delete(changed.children, at, at+2)
	default:
		changed.children[at+1] = value
	}
	return changed
}

// withItem returns a copy of the list in which the item at index has the value. An index past the end appends the
// value, and a nil value removes the item.
func (n *Node) withItem(index int, value *Node) *Node {
	changed := n.copyAs(List)
	switch {
	case index >= len(changed.children) && value != nil:
		changed.children = append(changed.children, value)
	case index >= len(changed.children):
		return n
	case value == nil:
		changed.children = slices.Delete(changed.children, index, index+1)
	default:
		changed.children[index] = value
	}
	return changed
}

func (n *Node) copyAs(kind Kind) *Node {
	if n.Kind() != kind {
		return &Node{kind: kind}
	}
	const roomForOneEntry = 2
	children := make([]*Node, len(n.children), len(n.children)+roomForOneEntry)
	copy(children, n.children)
	return &Node{kind: kind, children: children}
}

// find returns the position of key among a map's children, or -1.
func (n *Node) find(key string) int {
	if n.Kind() == Map {
		for i := 0; i < len(n.children); i += 2 {
			if n.children[i].text == key {
				return i
			}
		}
	}
	return -1
}

// wideMap is the number of keys above which a hash table beats a scan.
const wideMap = 32

// Lookup returns a function that finds one key of the map in constant time, where Get would scan the map. Use it to
// look up many keys.
func (n *Node) Lookup() func(key string) *Node {
	if n.Len() <= wideMap {
		return func(key string) *Node { return n.Get(key) }
	}
	values := make(map[string]*Node, n.Len())
	for key, value := range n.Entries() {
		values[key] = value
	}
	return func(key string) *Node { return values[key] }
}
