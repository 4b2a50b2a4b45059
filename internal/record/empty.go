package record

import (
	"maps"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// noteEmptyContainer is called before a field is created. If the field goes into an empty map or list, as in "labels:
// {}", it remembers that container, so that undoing the write does not remove the container too.
func (r *record) noteEmptyContainer(field manifest.Field) {
	for field.Node() == nil {
		field = field.Parent()
	}
	node := field.Node()
	if node.IsScalar() || node.Len() > 0 {
		return
	}
	// kpt and kustomize add to an object's own annotations, and drop the map if it is empty. Noting that map would make
	// the record depend on which tool ran the function.
	if at := r.pointerTo(field); at != "/metadata/annotations" {
		if r.empty == nil {
			r.empty = map[pointer]*manifest.Node{}
		}
		r.empty[at] = node
	}
}

// forgetUnusedEmpties forgets each noted empty container that holds no recorded write any more.
func (r *record) forgetUnusedEmpties() {
	if len(r.empty) == 0 {
		return
	}
	used := map[pointer]bool{}
	for _, w := range r.writes {
		for at := w.place.container; !used[at]; at = at[:max(strings.LastIndexByte(string(at), '/'), 0)] {
			used[at] = true
		}
	}
	maps.DeleteFunc(r.empty, func(at pointer, _ *manifest.Node) bool { return !used[at] })
}
