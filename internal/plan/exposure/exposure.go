// Package exposure finds the changes to who can reach a Service. It also finds the traffic that an Ingress, route, Gateway
// or NetworkPolicy newly lets through. For those four kinds, an edit that only narrows or reorders the rules is not
// reported.
package exposure

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// isJudged reports whether a kind is NetworkPolicy, or one that routes traffic, such as Ingress. Services are handled apart.
func isJudged(kind manifest.GroupKind) bool {
	return kind == kinds.NetworkPolicy || routers[kind] != nil
}

// opened returns a note for each way in which an object lets more traffic through. For a new object, before is nil.
func opened(id manifest.ID, before, after *manifest.Node) []string {
	if id.GroupKind == kinds.NetworkPolicy {
		return openedPolicy(before, after)
	}
	read := routers[id.GroupKind]
	if read == nil {
		return nil
	}
	notes := newEntries(read(before, id.Namespace), read(after, id.Namespace))
	if before != nil {
		notes = append(notes, droppedGuards(before, after)...)
	}
	return notes
}

// uncovered returns the items of later that no item of earlier covers.
func uncovered[T any](earlier, later []T, covers func(wide, narrow T) bool) []T {
	return slices.DeleteFunc(slices.Clone(later), func(narrow T) bool {
		return slices.ContainsFunc(earlier, func(wide T) bool { return covers(wide, narrow) })
	})
}

// itemsOf returns the items of a list, or a single nil item if the list is empty. In routes and policies an empty list
// matches everything, and the nil item stands for that.
func itemsOf(list *manifest.Node) []*manifest.Node {
	items := make([]*manifest.Node, max(1, list.Len()))
	for i, item := range list.Items() {
		items[i] = item
	}
	return items
}
