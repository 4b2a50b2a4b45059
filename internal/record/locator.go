package record

import (
	"strconv"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// locator converts between fields and the paths that a record stores. It caches the item names of long lists, and the
// keys of the map that it read last. A record with many paths through one list or map then reads it only once. The zero
// value is ready to use.
type locator struct {
	lists map[*manifest.Node]map[string]namesakes

	lastTree      *manifest.Node
	lastContainer pointer
	lastMap       func(key string) manifest.Field
}

// namesakes describes the items of a list that share one name: the index of the first, and how many there are.
type namesakes struct{ first, count int }

// longList is the length above which a lookup table of names is faster than scanning the list.
const longList = 16

func (x *locator) itemsNamed(list *manifest.Node, name string) (found namesakes) {
	if list.Len() <= longList {
		for index, item := range list.Items() {
			if itemName(item) == name {
				found = found.with(index)
			}
		}
		return found
	}
	if x.lists[list] == nil {
		names := make(map[string]namesakes, list.Len())
		for index, item := range list.Items() {
			name := itemName(item)
			names[name] = names[name].with(index)
		}
		// Each edit makes a new list node, so the cache is emptied now and then to drop the tables of outdated lists.
		if x.lists == nil || len(x.lists) > longList {
			x.lists = map[*manifest.Node]map[string]namesakes{}
		}
		x.lists[list] = names
	}
	return x.lists[list][name]
}

func (n namesakes) with(index int) namesakes {
	if n.count == 0 {
		n.first = index
	}
	return namesakes{n.first, n.count + 1}
}

func (x *locator) placeOf(field manifest.Field) place {
	container := field.Parent()
	return place{x.pointerTo(container), x.segment(container.Node(), field.Last())}
}

func (x *locator) pointerTo(field manifest.Field) pointer {
	var text strings.Builder
	node := field.Object().Node()
	for _, step := range field.Path() {
		text.WriteString("/" + escapeSegment.Replace(x.segment(node, step)))
		if step.IsKey() {
			node = node.Get(step.Key)
		} else {
			node = node.Item(step.Index)
		}
	}
	return pointer(text.String())
}

// segment returns one part of a stored path. For a map it is the key. For a list it is "name=NAME" if the item has a
// unique name, and otherwise the item's index.
func (x *locator) segment(container *manifest.Node, step manifest.Segment) string {
	if step.IsKey() {
		return step.Key
	}
	if name := itemName(container.Item(step.Index)); name != "" && x.itemsNamed(container, name).count == 1 {
		return namePrefix + name
	}
	return strconv.Itoa(step.Index)
}

// resolve returns the field that a pointer points to, or the zero Field if it is gone.
func (x *locator) resolve(p pointer, object *manifest.Object) manifest.Field {
	field := object.Root()
	for _, escaped := range strings.Split(string(p), "/")[1:] {
		field = x.child(field, unescapeSegment.Replace(escaped))
	}
	return field
}

// fieldAt is like resolve, for a place.
func (x *locator) fieldAt(at place, object *manifest.Object) manifest.Field {
	if x.lastTree != object.Node() || x.lastContainer != at.container {
		container := x.resolve(at.container, object)
		if container.Node().Kind() != manifest.Map {
			return x.child(container, at.key)
		}
		x.lastTree, x.lastContainer, x.lastMap = object.Node(), at.container, container.Lookup()
	}
	return x.lastMap(at.key)
}

func (x *locator) child(field manifest.Field, segment string) manifest.Field {
	node := field.Node()
	if node.Kind() == manifest.Map {
		return field.Get(segment)
	}
	if name, isNamed := strings.CutPrefix(segment, namePrefix); isNamed {
		if found := x.itemsNamed(node, name); found.count > 0 {
			return field.Item(found.first)
		}
	} else if index, err := strconv.Atoi(segment); err == nil && node.Item(index) != nil {
		return field.Item(index)
	}
	return manifest.Field{}
}

// holder returns the field that still holds a written value, or the zero Field.
func (x *locator) holder(w *write, object *manifest.Object) manifest.Field {
	if w.added {
		list := x.resolve(w.place.container, object)
		if index := indexOf(list.Node(), w.value); index >= 0 {
			return list.Item(index)
		}
	} else if field := x.fieldAt(w.place, object); manifest.Equal(field.Node(), w.value) {
		return field
	}
	return manifest.Field{}
}
