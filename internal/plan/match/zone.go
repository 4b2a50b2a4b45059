package match

import (
	"cmp"

	"github.com/kascade/kascade/internal/destination"
)

// Zone is one namespace of one cluster. It is the scope of a quota or a Pod Security level.
type Zone struct{ cluster, root, namespace string }

// NewZone returns the zone for a namespace of a cluster. The argument root is a [Unit.Root]. It identifies a cluster that
// has no name, or whose name kascade made up.
func NewZone(cluster, root, namespace string) Zone {
	to := destination.Of(cluster, root)
	return Zone{to.Cluster, to.Root, namespace}
}

// WithoutNamespace returns the zone that has the same cluster and no namespace.
func (z Zone) WithoutNamespace() Zone { return Zone{cluster: z.cluster, root: z.root} }

// Compare orders zones by cluster, and then by namespace.
func (z Zone) Compare(other Zone) int {
	return cmp.Or(cmp.Compare(z.cluster, other.cluster), cmp.Compare(z.root, other.root), cmp.Compare(z.namespace, other.namespace))
}
