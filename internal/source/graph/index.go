package graph

import (
	"cmp"
	"slices"
	"sync"

	"github.com/kascade/kascade/internal/manifest"
)

// index finds the units that may hold an object. It avoids building a unit if the unit's [source.Survey] is complete.
type index struct {
	// earlier is the index from the previous round of [Graph.Follow]. It supplies the units that this round has not
	// reached yet.
	earlier *index

	mutex sync.Mutex
	nodes []*Node
	// kinds is filled on demand, since deployers ask for few of the kinds that the units hold.
	kinds map[labelledKind]*holdersOfKind
}

// labelledKind selects the objects of one kind that have a label with the key labelKey. If labelKey is "", it selects all
// objects of the kind.
type labelledKind struct {
	manifest.GroupKind
	labelKey string
}

// holdersOfKind lists the units that may hold an object of one kind. byName is keyed by the object's name, and its key ""
// lists all of those units.
type holdersOfKind struct {
	byName map[string][]*Node
	// count is how many of the index's nodes have been looked at.
	count int
}

func newIndex(last *round) *index {
	x := &index{kinds: map[labelledKind]*holdersOfKind{}}
	if last != nil {
		x.earlier = last.objects
	}
	return x
}

func (x *index) add(nodes ...*Node) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	x.nodes = append(x.nodes, nodes...)
}

// holders returns the units that may hold an object of a kind and name, in any namespace. With no name, any name counts.
func (x *index) holders(kind labelledKind, name string) []*Node {
	if x == nil {
		return nil
	}
	x.mutex.Lock()
	defer x.mutex.Unlock()
	held := cmp.Or(x.kinds[kind], &holdersOfKind{byName: map[string][]*Node{}})
	for _, n := range x.nodes[held.count:] {
		names := n.namesOf(kind.GroupKind)
		if len(names) == 0 || kind.labelKey != "" && !n.mayMention(kind.labelKey) {
			continue
		}
		names = append(names, "")
		slices.Sort(names)
		for _, each := range slices.Compact(names) {
			held.byName[each] = append(held.byName[each], n)
		}
	}
	x.kinds[kind], held.count = held, len(x.nodes)
	return slices.Concat(held.byName[name], x.earlier.holders(kind, name))
}

// namesOf returns the names that the unit's objects of a kind may have.
func (n *Node) namesOf(kind manifest.GroupKind) (names []string) {
	if n.buildShowsMore() {
		for _, object := range n.Build().Objects {
			if object.GroupKind() == kind {
				names = append(names, object.Name())
			}
		}
		return names
	}
	for _, sketch := range n.Survey().Outline().Objects {
		if sketch.GroupKind == kind {
			names = append(names, sketch.Name)
		}
	}
	return names
}
