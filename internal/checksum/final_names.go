package checksum

import (
	"path"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// finalNames is the [Resolver] for the output of a finished build, in which kustomize has already updated every
// reference.
type finalNames struct {
	byID             map[manifest.ID][]*manifest.Object
	defaultNamespace string
}

func newFinalNames(objects []*manifest.Object, defaultNamespace string) finalNames {
	names := finalNames{make(map[manifest.ID][]*manifest.Object, len(objects)), defaultNamespace}
	for _, object := range objects {
		id := kinds.Resolve(object.ID(), defaultNamespace)
		names.byID[id] = append(names.byID[id], object)
	}
	return names
}

func (n finalNames) DefaultNamespace() string { return n.defaultNamespace }

// Referents returns the object with the ID. If several objects have it, an ordinary object wins over a hook or local
// config. Among equals, the one in the same folder as the referring object wins, since each folder may hold the
// manifests of a different cluster.
func (n finalNames) Referents(from *manifest.Object, id manifest.ID) []*manifest.Object {
	namesakes := n.byID[kinds.Resolve(id, n.defaultNamespace)]
	if len(namesakes) < 2 {
		return namesakes
	}
	rank := func(object *manifest.Object) int {
		if path.Dir(object.File()) == path.Dir(from.File()) {
			return 2*syncpolicy.Permanence(object) + 1
		}
		return 2 * syncpolicy.Permanence(object)
	}
	return []*manifest.Object{slices.MaxFunc(namesakes, func(a, b *manifest.Object) int { return rank(a) - rank(b) })}
}
