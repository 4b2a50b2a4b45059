package fields

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

func (w *walk) compareLists(at location, before, after *manifest.Node) {
	oldNames, oldNamed := indexByName(before)
	newNames, newNamed := indexByName(after)
	if oldNamed && newNamed {
		w.compareNamed(at, before, after, oldNames, newNames)
		return
	}
	// Equal items at the end of both lists are skipped, so that one inserted item shows as one change.
	oldEnd, newEnd := before.Len(), after.Len()
	for oldEnd > 0 && newEnd > 0 && manifest.Equal(before.Item(oldEnd-1), after.Item(newEnd-1)) {
		oldEnd, newEnd = oldEnd-1, newEnd-1
	}
	for index := range max(oldEnd, newEnd) {
		switch {
		case index >= oldEnd:
			w.add(at.item(index, ""), nil, after.Item(index))
		case index >= newEnd:
			w.add(at.item(index, ""), before.Item(index), nil)
		default:
			w.compare(at.item(index, ""), before.Item(index), after.Item(index))
		}
	}
}

func (w *walk) compareNamed(at location, before, after *manifest.Node, oldNames, newNames map[string]int) {
	var oldOrder, newOrder []string
	for index, item := range before.Items() {
		name := nameOf(item)
		if _, stays := newNames[name]; stays {
			oldOrder = append(oldOrder, name)
		} else {
			w.add(at.item(index, name), item, nil)
		}
	}
	for index, item := range after.Items() {
		name := nameOf(item)
		if oldIndex, stays := oldNames[name]; stays {
			newOrder = append(newOrder, name)
			w.compare(at.item(index, name), before.Item(oldIndex), item)
		} else {
			w.add(at.item(index, name), nil, item)
		}
	}
	if !slices.Equal(oldOrder, newOrder) {
		w.changes = append(w.changes, Change{
			Path: at.path, Label: at.label, Reordered: true,
			Before: manifest.NewStrings(oldOrder...), After: manifest.NewStrings(newOrder...),
		})
	}
}

// EarlierItem returns the earlier version of the item at an index of a list, or nil if the item is new. It pairs the items by
// name if they all have one, and otherwise by position.
func EarlierItem(before, after *manifest.Node, index int) *manifest.Node {
	oldNames, oldNamed := indexByName(before)
	if _, newNamed := indexByName(after); !oldNamed || !newNamed {
		return before.Item(index)
	}
	if oldIndex, stays := oldNames[nameOf(after.Item(index))]; stays {
		return before.Item(oldIndex)
	}
	return nil
}

// indexByName returns the index of each item by its name. It also reports whether every item has a name that no other item
// has.
func indexByName(list *manifest.Node) (indexes map[string]int, named bool) {
	indexes = make(map[string]int, list.Len())
	for index, item := range list.Items() {
		indexes[nameOf(item)] = index
	}
	_, nameless := indexes[""]
	return indexes, !nameless && len(indexes) == list.Len()
}

func nameOf(item *manifest.Node) string {
	return cmp.Or(item.Get("name").Text(), item.Get("metadata", "name").Text())
}
