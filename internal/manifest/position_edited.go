package manifest

import "strings"

// IsAsWritten reports whether the source text at [Field.Position] still shows the field's present value. It is false
// once a patch or function has given the field another value, or has moved the list item that holds it.
func (f Field) IsAsWritten() bool {
	written, now := f.written(), f.Node()
	switch {
	case now != nil:
		return survivesIn(written, now)
	case written != nil:
		return false
	}
	// A message about a missing field points to the nearest map or list item above it. That map must therefore exist in
	// the source, and that list item must still be the one that the source has there.
	for f = f.Parent(); f.trail != nil; f = f.Parent() {
		if f.Node() != nil && f.written() == nil {
			return false
		}
		if f.Node() != nil && !f.Last().IsKey() {
			return survivesIn(f.written(), f.Node())
		}
	}
	return true
}

// KeyIsAsWritten reports whether the source text has the field's key, so that [Field.KeyPosition] points to it.
func (f Field) KeyIsAsWritten() bool { return f.written() != nil }

// written returns the value that the object's source has at the field's path, or nil.
func (f Field) written() *Node {
	if f.object == nil {
		return nil
	}
	src := f.object.source
	if src.document == nil {
		return f.trail.follow(src.node)
	}
	node := src.node
	for _, step := range f.Path() {
		_, node = src.document.keys.Follow(node, step)
	}
	return node
}

// survivesIn reports whether a field's present value (now) still holds everything that its value in the source (written)
// holds. The present value may have more keys and items.
func survivesIn(written, now *Node) bool {
	switch {
	case written == now:
		return true
	case written == nil || now == nil:
		return false
	case written.kind == Map && now.kind == Map:
		lookup := now.Lookup()
		for key, value := range written.Entries() {
			// kustomize drops null values.
			if value.kind != Null && !survivesIn(value, lookup(key)) {
				return false
			}
		}
		return true
	case written.kind == List && now.kind == List:
		for i, item := range written.Items() {
			if !survivesIn(item, now.Item(i)) {
				return false
			}
		}
		return true
	case written.kind == String && strings.Contains(written.text, "${"):
		return true // The source line shows the variable that Flux has filled in.
	case written.IsScalar() && now.kind == String:
		// A function may have quoted the value, and kustomize adds a time to an unquoted date.
		return now.text == written.text || written.style == plain && now.text == written.text+"T00:00:00Z"
	default:
		return Equal(written, now)
	}
}
