// Package fleet finds the machines that an edit replaces, in Cluster API, HyperShift and KubeVirt.
package fleet

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/controllers"
	"github.com/kascade/kascade/internal/plan/match"
)

// Fleet knows which objects of Cluster API and HyperShift refer to which. Each map is keyed by the object that is referred to.
type Fleet struct {
	*change.Set
	// users has, for a ClusterClass, the Clusters that use the class before and after the change.
	users map[*match.Pair][]*match.Pair
	// clusters has those of a class's users that keep their Kubernetes version. A Cluster that changes its class or version
	// has its machines counted under its own change.
	clusters map[*match.Pair][]*match.Pair
	// classes has, for a template, the ClusterClasses that name it.
	classes map[*match.Pair][]*match.Pair
	// pools has, for a HostedCluster, its NodePools. For a provider's pool, such as an AWSMachinePool, it has the
	// MachinePool that refers to it.
	pools map[*match.Pair][]*match.Pair
}

// New indexes the references among the objects that exist both before and after the change.
func New(set *change.Set) *Fleet {
	type referrers = map[*match.Pair][]*match.Pair
	f := &Fleet{Set: set, users: referrers{}, clusters: referrers{}, classes: referrers{}, pools: referrers{}}
	for _, p := range f.Pairs {
		if !p.Stays() {
			continue
		}
		link := func(links referrers, id manifest.ID) {
			if target := f.Find(p.After, id); target != nil && !slices.Contains(links[target], p) {
				links[target] = append(links[target], p)
			}
		}
		switch p.ID.GroupKind {
		case kinds.Cluster:
			before, after := topologiesOf(p)
			if before.class != after.class {
				continue
			}
			if link(f.users, after.class); before.version == after.version {
				link(f.clusters, after.class)
			}
		case kinds.ClusterClass:
			for _, template := range f.classAt(1, p.After, p.ID).allTemplates() {
				link(f.classes, template.id)
			}
		case kinds.NodePool:
			link(f.pools, controllers.HostedClusterOf(p.After.Object.Node(), p.ID.Namespace))
		case kinds.MachinePool:
			ref := p.After.Object.Node().Get("spec", "template", "spec", "infrastructureRef")
			link(f.pools, kinds.TargetOf(ref, "", p.ID.Namespace))
		}
	}
	return f
}

// ClustersOf returns the Clusters that use a ClusterClass before and after the change.
func (f *Fleet) ClustersOf(class *match.Pair) []*match.Pair { return f.users[class] }
