// Package hypershift finds the hosted clusters in a set of objects, and reads their settings. [Index] works on plain
// objects. [Parents] does the same for a function's run, and also reports problems as results.
package hypershift

import (
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// Fleet is the hosted clusters of one input.
type Fleet struct {
	// Clusters are in input order.
	Clusters []*Cluster
	// Clashes lists the HostedClusters and HostedControlPlanes that were left out because an earlier one has the same
	// control-plane namespace.
	Clashes []Clash

	defaultNamespace string
	byNamespace      map[string]*Cluster
}

// Clash is two parents of one kind that give the same control-plane namespace.
type Clash struct {
	Namespace     string
	First, Second *manifest.Object
}

// Index finds the clusters among objects. Those without a namespace are in defaultNamespace, which may be "".
func Index(objects []*manifest.Object, defaultNamespace string) *Fleet {
	fleet := &Fleet{defaultNamespace: defaultNamespace, byNamespace: map[string]*Cluster{}}
	for _, object := range objects {
		if IsParent(object.GroupKind()) {
			fleet.add(object)
		}
	}
	return fleet
}

// IsParent reports whether a kind is HostedCluster or HostedControlPlane.
func IsParent(gk manifest.GroupKind) bool {
	return gk == kinds.HostedCluster || gk == kinds.HostedControlPlane
}

// ControlPlaneNamespace returns where a parent's control plane runs, or "" if the parent has no namespace.
func ControlPlaneNamespace(parent manifest.ID) string {
	if parent.GroupKind == kinds.HostedControlPlane || parent.Namespace == "" {
		return parent.Namespace
	}
	return parent.Namespace + "-" + strings.ReplaceAll(parent.Name, ".", "-")
}

// In returns the cluster whose control-plane namespace this is, or nil.
func (f *Fleet) In(namespace string) *Cluster { return f.byNamespace[namespace] }

// Of returns the cluster in whose control-plane namespace an object will land, or nil.
func (f *Fleet) Of(object *manifest.Object) *Cluster { return f.In(f.resolve(object).Namespace) }

func (f *Fleet) resolve(object *manifest.Object) manifest.ID {
	return kinds.Resolve(object.ID(), f.defaultNamespace)
}

func (f *Fleet) add(parent *manifest.Object) {
	namespace := ControlPlaneNamespace(f.resolve(parent))
	cluster := f.byNamespace[namespace]
	if cluster == nil {
		cluster = &Cluster{Namespace: namespace}
		f.Clusters = append(f.Clusters, cluster)
		if namespace != "" {
			f.byNamespace[namespace] = cluster
		}
	}
	switch known := cluster.fieldFor(parent.GroupKind()); {
	case *known == nil:
		*known = parent
	case !f.areCopies(*known, parent):
		f.Clashes = append(f.Clashes, Clash{Namespace: namespace, First: *known, Second: parent})
	}
}

// areCopies reports whether two objects are copies of the same parent, as when a kpt subpackage keeps a copy of the
// HostedCluster as local config.
func (f *Fleet) areCopies(a, b *manifest.Object) bool {
	return f.resolve(a) == f.resolve(b) && manifest.Equal(a.Node().Get("spec"), b.Node().Get("spec")) &&
		a.Annotation(RestartDateAnnotation) == b.Annotation(RestartDateAnnotation) &&
		a.Annotation(previousRestartDateAnnotation) == b.Annotation(previousRestartDateAnnotation)
}
