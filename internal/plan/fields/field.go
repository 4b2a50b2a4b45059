// Package fields lists the differences between two values, with Secret data hidden.
package fields

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Change is one field that differs. Before or After is nil where the field is absent.
type Change struct {
	// Path gives a list's item by its index after the change or, if it was removed, before.
	Path manifest.Path
	// Label is the path for people, with items by name where they have one: containers[app].image.
	Label         string
	Before, After *manifest.Node
	// Hidden is set if the values are Secret data. Each that is present then reads [Mask].
	Hidden bool
	// Reordered is set if a list's items moved. The values are then the items' names.
	Reordered bool
}

// At returns a change to the field under some keys.
func At(before, after *manifest.Node, keys ...string) Change {
	return Change{Before: before, After: after}.Below(nil, keys...)
}

// Below returns the change as one to the field under some keys of the map at a path.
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

// Signature is the same for lists of changes that read the same. If [AnyMasked] holds, their values may still differ.
func Signature(changes []Change) string {
	var text []byte
	for _, c := range changes {
		text = append(append(text, c.Label...), 0)
		text = append(append(text, c.Before.JSON()...), 0)
		text = append(append(text, c.After.JSON()...), 0)
	}
	return string(text)
}
