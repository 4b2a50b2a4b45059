// Package fields lists the differences between two values, with Secret data hidden.
package fields

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
)

// Change is one field that differs. Before or After is nil where the field is absent.
type Change struct {
	// Path leads to the field. A list item has its index after the change, and a removed item has its index before the
	// change.
	Path manifest.Path
	// Label is the path for people, with items by name where they have one: containers[app].image.
	Label         string
	Before, After *manifest.Node
	// Hidden is set if the values are Secret data. Before and After are then [Mask], or nil where the field is absent.
	Hidden bool
	// Reordered is set if a list's items moved. Before and After then list the items' names in the old and the new order.
	Reordered bool
	// UnknownKey is set if the API server does not know the field, so that the fault is in its key and not in its value.
	UnknownKey bool
}

// At returns a change to the field that the keys lead to from the object's root, such as "spec", "type".
func At(before, after *manifest.Node, keys ...string) Change {
	return Change{Before: before, After: after}.Below(nil, keys...)
}

// Below returns a copy of the change whose Path is the given path followed by the keys. It sets Label to match.
func (c Change) Below(path manifest.Path, keys ...string) Change {
	c.Path = slices.Clone(path)
	for _, key := range keys {
		c.Path = append(c.Path, manifest.Key(key))
	}
	c.Label = c.Path.String()
	return c
}

// Verb says what happened to the field.
func (c Change) Verb() string {
	switch {
	case c.Reordered:
		return "reordered"
	case c.Before == nil:
		return "added"
	case c.After == nil:
		return "removed"
	default:
		return "changed"
	}
}

// Key returns the last key of the path.
func (c Change) Key() string {
	for _, step := range slices.Backward(c.Path) {
		if step.IsKey() {
			return step.Key
		}
	}
	return ""
}

// Within reports whether the field is at or below the path.
func (c Change) Within(path manifest.Path) bool {
	return c.Path.Within(path)
}

// Under reports whether the field is at or below any of some dotted paths, in which * is any one step.
func (c Change) Under(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		at := 0
		for key := range strings.SplitSeq(pattern, ".") {
			if at == len(c.Path) || key != "*" && c.Path[at] != manifest.Key(key) {
				return false
			}
			at++
		}
		return true
	})
}

// MayBeEqual reports whether the two values could be equal once placeholders such as ${VAR} are filled in. It compares two
// lists item by item. It is false for hidden values, which it cannot see.
func (c Change) MayBeEqual() bool { return !c.Hidden && mayBeEqual(c.Before, c.After) }

func mayBeEqual(a, b *manifest.Node) bool {
	if a.Kind() != manifest.List || b.Kind() != manifest.List {
		return manifest.Equal(a, b) || placeholder.MayBeEqual(a.Text(), b.Text())
	}
	for i, item := range a.Items() {
		if !mayBeEqual(item, b.Item(i)) {
			return false
		}
	}
	return a.Len() == b.Len()
}

// Where returns the changes that match.
func Where(changes []Change, match func(Change) bool) []Change {
	var matching []Change
	for _, change := range changes {
		if match(change) {
			matching = append(matching, change)
		}
	}
	return matching
}

// Under returns the changes at or below any of the dotted paths.
func Under(changes []Change, patterns ...string) []Change {
	return Where(changes, func(c Change) bool { return c.Under(patterns...) })
}

// AnyMasked reports whether Secret data is hidden in any of the changes, at any depth of their values.
func AnyMasked(changes []Change) bool {
	isMask := func(value *manifest.Node) bool { return value == Mask }
	return slices.ContainsFunc(changes, func(c Change) bool { return c.Before.Any(isMask) || c.After.Any(isMask) })
}

// Signature returns a key that is equal for lists of changes that a report would print alike. If [AnyMasked] is true, the
// hidden values may still differ.
func Signature(changes []Change) string {
	var text []byte
	for _, c := range changes {
		text = append(append(text, c.Label...), 0)
		text = append(append(text, c.Before.JSON()...), 0)
		text = append(append(text, c.After.JSON()...), 0)
	}
	return string(text)
}
