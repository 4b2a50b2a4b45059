package graph

import (
	"slices"

	"github.com/kascade/kascade/internal/source"
)

// losesSelf reports whether an entry point deploys one of its own files in this graph, but cannot do so in the other
// graph. That happens when a change pins Flux's own source to a tag, which is not this checkout. The file then stays with
// the entry point in both graphs.
func (g *Graph) losesSelf(other *Graph, file string, root *Node) bool {
	return other.IsRoot(root.Key) && !other.claims.holds(file, root) && g.isOutOfReach(other, file)
}

// FalseRootsOf returns the keys of the other graph's candidates that must not be entry points there. In this graph, some
// unit deploys each of them. In the other graph that unit cannot be built, so nothing claims the candidate.
//
// The result includes candidates that are not entry points yet, since dropping a false entry point frees the candidates
// that it deploys.
func (g *Graph) FalseRootsOf(other *Graph) map[string]bool {
	keys := map[string]bool{}
	for _, n := range other.candidates {
		isOutOfReach := func(file source.File) bool { return g.isOutOfReach(other, other.fromTop(file.Resolved)) }
		if g.IsRoot(n.Key) || !other.isClaimed(n, g.claims) {
			continue
		}
		if n.Kind != source.Plain && g.isOutOfReach(other, other.anchor(n)) || slices.ContainsFunc(n.files, isOutOfReach) {
			keys[n.Key] = true
		}
	}
	return keys
}

// isOutOfReach reports whether the other graph cannot build a unit that claims a file in this graph. It also reports true
// if the other graph cannot build one of that unit's ancestors.
func (g *Graph) isOutOfReach(other *Graph, file string) bool {
	return slices.ContainsFunc(g.claims[file], func(by *Node) bool {
		for ; by.Parent != nil; by = by.Parent {
			at := slices.IndexFunc(other.deployed, func(n *Node) bool { return n.Key == by.Key && n.Root.Key == by.Root.Key })
			if at >= 0 && other.deployed[at].hasFailed() {
				return true
			}
		}
		return false
	})
}
