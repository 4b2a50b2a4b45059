// Package distinct drops the repeats from a list, and keeps its order.
package distinct

import "slices"

// By keeps the first item for each key. Like [slices.DeleteFunc], it overwrites the list that it is given.
func By[Item any, Key comparable](items []Item, keyOf func(Item) Key) []Item {
	seen := make(map[Key]bool, len(items))
	return slices.DeleteFunc(items, func(item Item) bool {
		key := keyOf(item)
		isRepeat := seen[key]
		seen[key] = true
		return isRepeat
	})
}

// Union returns the items of the lists in order, each once.
func Union[Item comparable](lists ...[]Item) []Item {
	return By(slices.Concat(lists...), func(item Item) Item { return item })
}
