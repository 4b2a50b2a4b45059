package manifest

import (
	"iter"
	"slices"
	"strings"
)

// Field is a place in an object, which need not exist yet. It stays valid across edits.
//
// A null or missing map or list reads as empty. A value of the wrong shape, such as labels that are a list, reads as
// empty too, and refuses edits. It is also noted on the object, and [Object.TakeFaults] returns it later, so callers
// need no error handling. To look at a value without noting a fault, use [Field.Node].
type Field struct {
	object *Object
	// root is the object's tree at the time when node was looked up. If the tree has changed since, node is stale.
	root  *Node
	node  *Node
	trail *trail
}

// trail is a path, last step first, so that going down one level costs no copy.
type trail struct {
	step Segment
	up   *trail
}

// Object returns the object that the field is in, or nil for the zero Field.
func (f Field) Object() *Object { return f.object }

// Node returns the field's present value, or nil if it is absent.
func (f Field) Node() *Node {
	if f.object == nil || f.root == f.object.root {
		return f.node
	}
	return f.trail.follow(f.object.root)
}

func (t *trail) follow(root *Node) *Node {
	if t == nil {
		return root
	}
	return t.step.from(t.up.follow(root))
}

// Exists reports whether the field has a value other than null.
func (f Field) Exists() bool { return f.Node().Kind() != Null }

// IsCiphertext reports whether SOPS has encrypted the value.
func (f Field) IsCiphertext() bool {
	return IsCiphertext(f.Node().Text()) && f.object.IsEncrypted()
}

// Path returns the path from the top of the object to the field.
func (f Field) Path() Path {
	var path Path
	for t := f.trail; t != nil; t = t.up {
		path = append(path, t.step)
	}
	slices.Reverse(path)
	return path
}

// Last returns the final step of the path. For the top of an object it returns Key("").
func (f Field) Last() Segment {
	if f.trail == nil {
		return Key("")
	}
	return f.trail.step
}

// Parent returns the map or list that holds the field. The top of an object is its own parent.
func (f Field) Parent() Field {
	if f.trail == nil {
		return f
	}
	return Field{object: f.object, root: f.object.root, node: f.trail.up.follow(f.object.root), trail: f.trail.up}
}

// Get follows keys through nested maps.
func (f Field) Get(keys ...string) Field {
	for _, key := range keys {
		f = f.child(Key(key), f.as(Map).Get(key))
	}
	return f
}

// Item returns a list's item.
func (f Field) Item(index int) Field { return f.child(Index(index), f.as(List).Item(index)) }

// At follows a dotted path such as "spec.template.metadata". The empty path is the field itself.
func (f Field) At(path string) Field {
	for key := range strings.SplitSeq(path, ".") {
		if key != "" {
			f = f.Get(key)
		}
	}
	return f
}

// All follows a dotted path in which "[]" stands for every item of a list, such as
// "spec.dataVolumeTemplates[].metadata". The fields that it returns need not exist.
func (f Field) All(path string) []Field {
	list, rest, found := strings.Cut(path, "[]")
	if !found {
		return []Field{f.At(path)}
	}
	var fields []Field
	for _, item := range f.At(list).Items() {
		fields = append(fields, item.All(rest)...)
	}
	return fields
}

// Entries yields the keys and fields of a map, as it is when the loop starts.
func (f Field) Entries() iter.Seq2[string, Field] {
	return func(yield func(string, Field) bool) {
		root := f.currentRoot()
		for key, value := range f.as(Map).Entries() {
			if !yield(key, Field{f.object, root, value, &trail{Key(key), f.trail}}) {
				return
			}
		}
	}
}

// Items yields the fields of a list, as it is when the loop starts.
func (f Field) Items() iter.Seq2[int, Field] {
	return func(yield func(int, Field) bool) {
		root := f.currentRoot()
		for index, item := range f.as(List).Items() {
			if !yield(index, Field{f.object, root, item, &trail{Index(index), f.trail}}) {
				return
			}
		}
	}
}

// Text returns a scalar as it was spelled, and "" for a null or missing value. A map or list is noted as a fault.
func (f Field) Text() string {
	node := f.Node()
	if kind := node.Kind(); kind == Map || kind == List {
		f.object.noteFault(f, String)
	}
	return node.Text()
}

// Texts returns the items of a list of scalars.
func (f Field) Texts() []string {
	var texts []string
	for _, item := range f.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Set gives the field a value, making the maps above it as needed; nil removes the field.
// It reports whether the object changed.
func (f Field) Set(value *Node) bool {
	if Equal(f.Node(), value) {
		return false
	}
	for ; f.trail != nil; f = f.Parent() {
		step, parent := f.trail.step, f.Parent()
		container := parent.as(step.container())
		switch {
		case container == nil && parent.Exists():
			return false
		case step.IsKey():
			value = container.With(step.Key, value)
		default:
			value = container.withItem(step.Index, value)
		}
	}
	f.object.Replace(value)
	return true
}

// SetString sets the field to a value that stays a string under YAML 1.1.
func (f Field) SetString(text string) bool { return f.Set(NewString(text)) }

// Delete removes the field, and reports whether it was there.
func (f Field) Delete() bool { return f.Set(nil) }

// Append adds an item to the end of a list, making the list as needed.
func (f Field) Append(item *Node) bool { return f.Item(f.Node().Len()).Set(item) }

// as returns the value if it has the given kind, and otherwise nil. Any other kind except null is noted as a fault.
func (f Field) as(kind Kind) *Node {
	node := f.Node()
	if node.Kind() == kind {
		return node
	}
	if node.Kind() != Null {
		f.object.noteFault(f, kind)
	}
	return nil
}

func (f Field) child(step Segment, node *Node) Field {
	return Field{object: f.object, root: f.currentRoot(), node: node, trail: &trail{step, f.trail}}
}

func (f Field) currentRoot() *Node {
	if f.object == nil {
		return nil
	}
	return f.object.root
}
