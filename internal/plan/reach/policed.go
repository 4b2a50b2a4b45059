package reach

import (
	"cmp"
	"slices"
	"sync"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/source/kustomize"
)

// policed records which unchanged objects must be built too, so that admission can be checked.
type policed struct {
	mutex sync.Mutex
	// zones has the namespaces whose policies change, and the namespaces with a quota in which any object changes. The
	// namespace "" stands for a whole cluster, as when a ValidatingAdmissionPolicy or its parameter changes.
	zones map[match.Zone]bool
	// kinds has the kinds whose CRDs change.
	kinds map[manifest.GroupKind]bool
}

func newPoliced() *policed {
	return &policed{zones: map[match.Zone]bool{}, kinds: map[manifest.GroupKind]bool{}}
}

// zoneFor returns the zone for a namespace in a unit's cluster. The namespace "" stands for all namespaces.
func zoneFor(n *graph.Node, namespace string) match.Zone {
	return match.NewZone(n.Cluster, n.Root.Key, namespace)
}

// add records which namespaces and kinds are affected by a unit's changed objects on one side. The argument policies has
// the quotas, ValidatingAdmissionPolicies, policy parameters and the like that apply to those objects.
func (x *policed) add(n *graph.Node, namespace string, changed []*manifest.Object, policies []apiserver.Placed) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	namespaces := map[string]bool{}
	hasAdmissionPolicy := slices.ContainsFunc(policies, func(p apiserver.Placed) bool { return apiserver.IsAdmissionPolicy(p.GroupKind()) })
	for _, object := range apiserver.Place(changed, namespace) {
		if namespaces[object.Namespace] = true; kinds.IsCRD(object.Object) {
			x.kinds[kinds.DefinedKind(object.Object)] = true
		}
		if reach, reaches := apiserver.ReachOf(object, hasAdmissionPolicy); reaches {
			x.zones[zoneFor(n, reach)] = true
		}
		// An object that is listed in policies, but whose kind is not a policy, is a ValidatingAdmissionPolicy's parameter.
		// A change to a parameter may change the policy's verdict in any namespace.
		isListed := func(p apiserver.Placed) bool { return p.AppliedID() == object.AppliedID() }
		if !apiserver.IsPolicy(object.GroupKind()) && slices.ContainsFunc(policies, isListed) {
			x.zones[zoneFor(n, "")] = true
		}
	}
	for _, policy := range policies {
		if apiserver.IsQuota(policy.GroupKind()) && namespaces[policy.Namespace] && policy.Namespace != "" {
			x.zones[zoneFor(n, policy.Namespace)] = true
		}
	}
}

// covers reports whether a unit may have objects in one of the recorded namespaces, or of one of the recorded kinds.
func (x *policed) covers(n *graph.Node, namespace string, outline kustomize.Outline) bool {
	if x.zones[zoneFor(n, "")] || outline.Open && x.zones[zoneFor(n, namespace)] {
		return true
	}
	for kind := range x.kinds {
		if n.Survey().ChartsMayHold(kind) {
			return true
		}
	}
	return slices.ContainsFunc(outline.Objects, func(s kustomize.Sketch) bool {
		return x.kinds[s.GroupKind] || !kinds.IsClusterScoped(s.GroupKind) && x.zones[zoneFor(n, cmp.Or(s.Namespace, namespace))]
	})
}
