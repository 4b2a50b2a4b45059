package fields

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Mask is shown in place of a value that must stay hidden, such as Secret data.
var Mask = manifest.NewString("(hidden)")

// HiddenKeys is shown in place of the keys of a map, where even the keys must stay hidden.
const HiddenKeys = "(hidden keys)"

// Differ compares values.
type Differ struct {
	// IsImplied reports whether a key holds a default that the server filled in. Such a key is compared only if the manifest
	// on the other side sets it.
	IsImplied func(container *manifest.Node, key string) bool
	// Secrecy says whether the compared values are Secret data. A Secret that is nested within them is recognised by its
	// kind.
	Secrecy manifest.Secrecy
}

// Diff returns the fields that differ, in the order of their paths. It descends to single values, with two exceptions: a
// list of scalars is one change, and so is a list item that is added or removed.
func (d Differ) Diff(before, after *manifest.Node) []Change {
	w := walk{Differ: d}
	w.compare(location{secrecy: d.Secrecy}, before, after)
	return w.changes
}

// location is the place in the compared values that a walk has reached.
type location struct {
	path    manifest.Path
	label   string
	secrecy manifest.Secrecy
}

func (l location) key(key string) location {
	step := manifest.Path{manifest.Key(key)}
	label := step.String()
	if l.label != "" && !strings.HasPrefix(label, "[") {
		label = "." + label
	}
	return location{slices.Concat(l.path, step), l.label + label, l.secrecy.Below(key)}
}

func (l location) item(index int, name string) location {
	step := manifest.Path{manifest.Index(index)}
	label := step.String()
	if name != "" {
		label = "[" + name + "]"
	}
	return location{slices.Concat(l.path, step), l.label + label, l.secrecy}
}

type walk struct {
	Differ
	changes []Change
}

func (w *walk) compare(at location, before, after *manifest.Node) {
	if manifest.Equal(before, after) {
		return
	}
	at.secrecy = at.secrecy.Entering(before).Entering(after)
	switch {
	case at.secrecy == manifest.SecretValue:
		w.add(at, before, after)
	case bothAre(manifest.Map, before, after) && before.Len()+after.Len() > 0:
		found := len(w.changes)
		w.compareMaps(at, before, after)
		if len(w.changes) == found && (before == nil || after == nil) {
			w.add(at, before, after) // The map holds only defaults, but adding or removing the map itself is still a change.
		}
	case bothAre(manifest.List, before, after) && at.secrecy != manifest.SecretData && (holdsMaps(before) || holdsMaps(after)):
		w.compareLists(at, before, after)
	default:
		w.add(at, before, after)
	}
}

func (w *walk) compareMaps(at location, before, after *manifest.Node) {
	inBefore, inAfter := before.Lookup(), after.Lookup()
	var keys []string
	for key, value := range after.Entries() {
		if !manifest.Equal(inBefore(key), value) {
			keys = append(keys, key)
		}
	}
	for key := range before.Entries() {
		if inAfter(key) == nil {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	hidden := at.secrecy.HiddenKeys(before, after)
	var wasHidden, isHidden *manifest.Node
	for _, key := range keys {
		switch was, is := inBefore(key), inAfter(key); {
		case hidden[key]:
			wasHidden, isHidden = cmp.Or(wasHidden, was), cmp.Or(isHidden, is)
		case was != nil && !w.implied(before, key) || is != nil && !w.implied(after, key):
			w.compare(at.key(key), was, is)
		}
	}
	if wasHidden != nil || isHidden != nil {
		w.add(at.key(HiddenKeys), wasHidden, isHidden)
	}
}

func (w *walk) implied(container *manifest.Node, key string) bool {
	return w.IsImplied != nil && w.IsImplied(container, key)
}

func (w *walk) add(at location, before, after *manifest.Node) {
	w.changes = append(w.changes, Change{
		Path: at.path, Label: at.label, Hidden: at.secrecy.Hides(cmp.Or(after, before)),
		Before: w.shown(before, at.secrecy), After: w.shown(after, at.secrecy),
	})
}

// shown returns a value as a report shows it. It drops the defaults that the server filled in, and masks Secret data.
func (w *walk) shown(value *manifest.Node, s manifest.Secrecy) *manifest.Node {
	s = s.Entering(value)
	switch {
	case value == nil:
		return nil
	case s.Hides(value):
		return Mask
	case value.Kind() == manifest.Map:
		var entries []manifest.Entry
		hidden := s.HiddenKeys(value)
		if len(hidden) > 0 {
			entries = append(entries, manifest.Entry{Key: HiddenKeys, Value: Mask})
		}
		for key, child := range value.Entries() {
			if !hidden[key] && !w.implied(value, key) {
				entries = append(entries, manifest.Entry{Key: key, Value: w.shown(child, s.Below(key))})
			}
		}
		return manifest.NewMap(entries...)
	case value.Kind() == manifest.List:
		var items []*manifest.Node
		for _, item := range value.Items() {
			items = append(items, w.shown(item, s))
		}
		return manifest.NewList(items...)
	default:
		return value
	}
}

// bothAre reports whether each value is of the kind, or absent.
func bothAre(kind manifest.Kind, before, after *manifest.Node) bool {
	return (before == nil || before.Kind() == kind) && (after == nil || after.Kind() == kind)
}

func holdsMaps(list *manifest.Node) bool { return list.Item(0).Kind() == manifest.Map }
