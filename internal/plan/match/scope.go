package match

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// scopes knows which objects are cluster-scoped, and in which namespace each of the others lands.
type scopes struct {
	// namespace is the default namespace. It applies if neither the object nor its unit names a namespace.
	namespace string
	// clusterWide is true for a custom kind if every CRD for it, before and after the change, has the scope Cluster.
	clusterWide map[manifest.GroupKind]bool
}

func newScopes(before, after Side, namespace string) scopes {
	s := scopes{namespace, map[manifest.GroupKind]bool{}}
	for _, unit := range slices.Concat(before.Units, after.Units) {
		for _, object := range slices.Concat(unit.Objects, unit.Local) {
			if object.GroupKind() == kinds.CustomResourceDefinition {
				kind := kinds.DefinedKind(object)
				soFar, seen := s.clusterWide[kind]
				s.clusterWide[kind] = (soFar || !seen) && kinds.DefinesClusterScoped(object)
			}
		}
	}
	return s
}

// resolve returns the identity that an object has once it is applied.
func (s scopes) resolve(id manifest.ID, unit *Unit) manifest.ID {
	if s.clusterWide[id.GroupKind] {
		id.Namespace = ""
		return id
	}
	return kinds.Resolve(id, s.namespaceOf(unit))
}

func (s scopes) namespaceOf(unit *Unit) string { return cmp.Or(unit.Namespace, s.namespace) }
