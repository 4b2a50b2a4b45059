package ignored

import (
	"cmp"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/fields"
)

// Restore returns the later version of an object, with the earlier version's value at each ignored path. That is what the
// cluster gets from a deployer that never writes those paths.
func (p Paths) Restore(before, after *manifest.Node) *manifest.Node {
	for _, steps := range p {
		after = restore(steps, before, after)
	}
	return after
}

func restore(steps []step, before, after *manifest.Node) *manifest.Node {
	switch kind := cmp.Or(after, before).Kind(); {
	case len(steps) == 0:
		return before
	case kind == manifest.Map:
		return restoreEntries(steps, before, after)
	case kind == manifest.List && len(steps) == 1:
		return restoreItems(steps[0], before, after)
	case after.Kind() == manifest.List:
		return restoreWithinItems(steps, before, after)
	default:
		return after
	}
}

func restoreEntries(steps []step, before, after *manifest.Node) *manifest.Node {
	restored := after
	for _, side := range []*manifest.Node{after, before} {
		for key, value := range side.Entries() {
			if steps[0](manifest.Key(key), value) {
				restored = restored.With(key, restore(steps[1:], before.Get(key), after.Get(key)))
			}
		}
	}
	return restored
}

// restoreItems handles a path that ends at whole items of a list. It takes the ignored items from the earlier list, and all
// other items from the later list.
func restoreItems(isIgnored step, before, after *manifest.Node) *manifest.Node {
	var items []*manifest.Node
	for i := range max(before.Len(), after.Len()) {
		if item := before.Item(i); item != nil && isIgnored(manifest.Index(i), item) {
			items = append(items, item)
		}
		if item := after.Item(i); item != nil && !isIgnored(manifest.Index(i), item) {
			items = append(items, item)
		}
	}
	return manifest.NewList(items...)
}

// restoreWithinItems handles a path that leads to a field inside the items of a list. A new item is kept whole, since
// [Paths.Cover] does not count any part of an added item as ignored.
func restoreWithinItems(steps []step, before, after *manifest.Node) *manifest.Node {
	items := make([]*manifest.Node, after.Len())
	for i, item := range after.Items() {
		items[i] = item
		if earlier := fields.EarlierItem(before, after, i); earlier != nil && steps[0](manifest.Index(i), item) {
			items[i] = restore(steps[1:], earlier, item)
		}
	}
	return manifest.NewList(items...)
}
