package cluster

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/graph"
)

// Terms is a set of digests, one for each thing that can change the verdict on any unit. Those things are the CRDs, the
// policies, the Kubernetes versions, and the choice of server-side apply.
type Terms map[[sha256.Size]byte]bool

// Terms returns the terms that the flags, the config file and the given units set. If the units that a change
// touches set the same terms before and after it, no other unit's verdict has changed.
func (x *Index) Terms(nodes []*graph.Node) Terms {
	terms := Terms{}
	add := func(destination string, objects []*manifest.Object) {
		for _, object := range objects {
			terms[sha256.Sum256(append([]byte(destination), object.Node().CanonicalJSON()...))] = true
		}
	}
	terms[sha256.Sum256(fmt.Append(nil, x.builder.DefaultCluster.KubernetesVersion, x.builder.ServerSide))] = true
	for _, n := range x.nodes {
		if version := x.builder.ClusterNamed(n.Cluster).KubernetesVersion; version != x.builder.DefaultCluster.KubernetesVersion {
			terms[sha256.Sum256(fmt.Append(nil, n.Cluster, " ", version))] = true
		}
	}
	for cluster, crds := range x.builder.CRDs {
		add(cluster, crds)
	}
	for _, n := range nodes {
		if x.maySupply(n) {
			add(n.Cluster, x.SupplyOf(n).CRDs)
			// A policy's digest includes the unit's cluster and default namespace. The same policy refuses other objects
			// if its unit moves to another cluster or namespace.
			add(fmt.Sprint(DestinationOf(n), x.NamespaceOf(n)), x.policiesThatMatter(n))
		}
	}
	return terms
}

// policiesThatMatter returns the policies of a unit that can change the verdict on other objects. A Namespace with no labels
// matters only if the cluster may have a ValidatingAdmissionPolicy, which can read any field of the Namespace.
func (x *Index) policiesThatMatter(n *graph.Node) []*manifest.Object {
	isUnlabelled := func(o *manifest.Object) bool {
		return o.GroupKind() == kinds.Namespace && o.Node().Get("metadata", "labels").Len() == 0
	}
	policies := x.SupplyOf(n).Policies
	if !slices.ContainsFunc(policies, isUnlabelled) || x.mayHaveAdmissionPolicy(n) {
		return policies
	}
	return slices.DeleteFunc(slices.Clone(policies), isUnlabelled)
}

func (x *Index) maySupply(n *graph.Node) bool {
	return len(x.identitiesIn(n)) > 0 || slices.ContainsFunc(append(apiserver.PolicyKinds(), kinds.CustomResourceDefinition), func(kind manifest.GroupKind) bool {
		return n.Survey().ChartsMayHold(kind)
	})
}
