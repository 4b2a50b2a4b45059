package cluster

import (
	"maps"
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/graph"
)

// policyHolders lists, for each namespace, the units that may hold its policies. The key "" is for policies that may apply to any namespace.
type policyHolders map[string][]*graph.Node

func (x *Index) findHolders() policyHolders {
	found := policyHolders{}
	add := func(namespace string, n *graph.Node) {
		if list := found[namespace]; len(list) == 0 || list[len(list)-1] != n {
			found[namespace] = append(list, n)
		}
	}
	for _, n := range x.nodes {
		if n.IsGuess {
			continue
		}
		for _, id := range x.identitiesIn(n) {
			if apiserver.IsPolicy(id.GroupKind) {
				add(apiserver.GovernedNamespace(id), n)
			}
		}
		// Only a build would show the namespace of a policy in a chart, so the policy is assumed to be in the release's
		// namespace.
		for _, kind := range apiserver.PolicyKinds() {
			switch {
			case !n.Survey().ChartsMayHold(kind):
			case apiserver.IsAdmissionPolicy(kind):
				add("", n)
			case n.Namespace != "":
				add(n.Namespace, n)
			}
		}
	}
	return found
}

// policiesFor returns the unit's own policies, and then those of the units that are known to go to the same cluster.
func (x *Index) policiesFor(n *graph.Node, objects []*manifest.Object) []apiserver.Placed {
	policies := apiserver.Place(x.SupplyOf(n).Policies, x.NamespaceOf(n))
	if n.Cluster == "" && n.Parent == nil {
		return policies
	}
	namespaces := map[string]bool{"": true}
	for _, object := range objects {
		namespaces[kinds.Resolve(object.ID(), x.NamespaceOf(n)).Namespace] = true
	}
	seen := map[*graph.Node]bool{n: true}
	for _, namespace := range slices.Sorted(maps.Keys(namespaces)) {
		for _, other := range x.holders()[namespace] {
			if seen[other] || !shareCluster(n, other) {
				continue
			}
			seen[other] = true
			for _, policy := range apiserver.Place(x.SupplyOf(other).Policies, x.NamespaceOf(other)) {
				reach := apiserver.GovernedNamespace(policy.AppliedID())
				if namespaces[reach] && (reach != "" || !apiserver.IsNamespacePolicy(policy.GroupKind())) {
					policies = append(policies, policy)
				}
			}
		}
	}
	return policies
}

// shareCluster reports whether two units are known to go to the same cluster. If the cluster has no name, or a name that
// kascade made up, the same root unit must deploy them both.
func shareCluster(a, b *graph.Node) bool {
	return DestinationOf(a) == DestinationOf(b) && (a.Cluster != "" || a.Root == b.Root)
}

// mayHaveAdmissionPolicy reports whether a unit's cluster may have a ValidatingAdmissionPolicy.
func (x *Index) mayHaveAdmissionPolicy(n *graph.Node) bool {
	isPolicy := func(id manifest.ID) bool { return id.GroupKind == kinds.ValidatingAdmissionPolicy }
	return slices.ContainsFunc(x.nodes, func(other *graph.Node) bool {
		return shareCluster(n, other) &&
			(slices.ContainsFunc(x.identitiesIn(other), isPolicy) || other.Survey().ChartsMayHold(kinds.ValidatingAdmissionPolicy))
	})
}
