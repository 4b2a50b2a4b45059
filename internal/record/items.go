package record

import (
	"math"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/kascade/kascade/internal/manifest"
)

const namePrefix = "name="

// itemName returns a list item's metadata.name or name. If the item has neither, it returns the value of a key that
// ends in Name, such as groupName. Among several such keys, the alphabetically first wins.
func itemName(item *manifest.Node) string {
	if name := item.Get("metadata", "name").Text(); name != "" {
		return name
	}
	if name := item.Get("name").Text(); name != "" {
		return name
	}
	var first string
	for key, value := range item.Entries() {
		if strings.HasSuffix(key, "Name") && value.Text() != "" && (first == "" || key < first) {
			first = key
		}
	}
	if first == "" {
		return ""
	}
	return item.Get(first).Text()
}

// itemFinder returns the item of a list that a recorded pointer stood for. old is that pointer, and segment is its last
// part, such as "name=app".
type itemFinder func(list manifest.Field, old pointer, segment string) manifest.Field

// followItems updates the record's paths to the names that list items have now. Items that still have their recorded
// name are matched first, so that none of them is mistaken for the renamed form of another item.
func (r *record) followItems(object *manifest.Object) {
	// All the writes in one container have the same path, so it is enough to follow one of them.
	var distinct []*write
	seen := map[pointer]bool{}
	for _, w := range r.writes {
		if !seen[w.place.container] {
			seen[w.place.container], distinct = true, append(distinct, w)
		}
	}
	for _, find := range []itemFinder{r.sameItem, r.sameOrRenamedItem} {
		for _, w := range distinct {
			r.followPath(w, object.Root(), find)
		}
	}
}

func (r *record) followPath(w *write, field manifest.Field, find itemFinder) {
	for depth := 1; field.Exists(); depth++ {
		at, segment, found := w.place.container.cut(depth)
		if !found {
			return
		}
		if field.Node().Kind() != manifest.List {
			field = r.child(field, segment)
		} else if field = find(field, at, segment); field.Exists() && !r.moveTo(field, at) {
			// Another item now stands where the recorded one did, so the record does not apply to it.
			r.remove(func(w *write) bool { return w.place.container.isWithin(at) })
			return
		}
	}
}

func (r *record) sameItem(list manifest.Field, _ pointer, segment string) manifest.Field {
	return r.child(list, segment)
}

// sameOrRenamedItem is like sameItem, and also finds an item that was renamed, as from root-v1 to root-v2. At least
// half of the name must be unchanged, since an unrelated item may hold the same values, written by hand.
func (r *record) sameOrRenamedItem(list manifest.Field, old pointer, segment string) manifest.Field {
	nearest := r.child(list, segment)
	name, isNamed := strings.CutPrefix(segment, namePrefix)
	if nearest.Exists() || !isNamed {
		return nearest
	}
	least := math.MaxInt
	for _, item := range list.Items() {
		other := itemName(item.Node())
		distance := levenshtein.ComputeDistance(name, other)
		if distance < least && 2*distance <= max(len(name), len(other)) && r.mayMove(old, item) {
			nearest, least = item, distance
		}
	}
	return nearest
}

// mayMove reports whether the writes under the old pointer may belong to the item. The item must have no writes of its
// own, and must hold at least one of the written values.
func (r *record) mayMove(old pointer, item manifest.Field) bool {
	now, holds := r.pointerTo(item), false
	for _, w := range r.writes {
		if w.place.container.isWithin(now) {
			return false
		}
		if w.place.container.isWithin(old) {
			moved := *w
			moved.place.container = w.place.container.moved(old, now)
			holds = holds || r.holder(&moved, item.Object()).Exists()
		}
	}
	return holds
}

// moveTo moves the writes under the old pointer to an item. It returns false if the writes cannot belong to that item.
func (r *record) moveTo(item manifest.Field, old pointer) bool {
	now := r.pointerTo(item)
	if now == old || !r.mayMove(old, item) {
		return now == old
	}
	r.move(old, now)
	return true
}

// closeGap is called after a list item was removed. It lowers by one the index in each recorded path to a later item. A
// path that identifies its item by name stays as it is.
func (r *record) closeGap(removed manifest.Field) {
	if removed.Last().IsKey() {
		return
	}
	list := r.pointerTo(removed.Parent())
	for index := removed.Last().Index; index < removed.Parent().Node().Len(); index++ {
		old, now := strconv.Itoa(index+1), strconv.Itoa(index)
		for _, w := range r.writes {
			if w.sets(place{list, old}) {
				w.place.key = now
			}
		}
		r.move(list+pointer("/"+old), list+pointer("/"+now))
	}
}

// move rewrites every recorded path that starts with old, so that it starts with now.
func (r *record) move(old, now pointer) {
	for _, w := range r.writes {
		w.place.container = w.place.container.moved(old, now)
	}
	empty := make(map[pointer]*manifest.Node, len(r.empty))
	for at, value := range r.empty {
		empty[at.moved(old, now)] = value
	}
	r.empty, r.byPlace = empty, nil
}
