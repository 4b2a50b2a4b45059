// Package cluster describes the cluster that a unit is applied to. A unit is a set of objects that are built and applied
// together. An API server's verdict on those objects also depends on the cluster's version, CRDs and policies, and on how
// the unit is applied.
//
// The CRDs and policies may come from other units. Such a unit is built only if its survey, which predicts a build without
// running it, shows that it may hold a CRD or a policy.
package cluster

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/memo"
	"github.com/kascade/kascade/internal/parallel"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
)

// Index knows which of a graph's units hold CRDs and policies. It is safe for concurrent use.
type Index struct {
	builder    *source.Builder
	nodes      []*graph.Node
	supplies   memo.Map[*graph.Work, *Supply]
	identities memo.Map[*graph.Work, []manifest.ID]
	// definers maps an API group to the units that may hold a CRD of that group.
	definers memo.Map[string, []*graph.Node]
	holders  func() policyHolders
}

// NewIndex returns an index of the units. Pass the unchanged units too, since they may hold CRDs and policies.
func NewIndex(builder *source.Builder, nodes []*graph.Node) *Index {
	x := &Index{builder: builder, nodes: slices.Clone(nodes)}
	x.holders = sync.OnceValue(x.findHolders)
	return x
}

// Of returns the cluster that a unit is applied to, with only the CRDs and policies that matter to the given objects.
func (x *Index) Of(n *graph.Node, objects []*manifest.Object) apiserver.Cluster {
	cluster := apiserver.Cluster{Version: VersionOf(x.builder, n), Policies: x.policiesFor(n, objects)}
	seen := map[manifest.GroupKind]bool{}
	for _, object := range objects {
		if kind := object.GroupKind(); !seen[kind] && apiserver.IsCustom(kind) {
			seen[kind], cluster.CRDs = true, append(cluster.CRDs, x.crdsOf(n, kind)...)
		}
	}
	return cluster
}

// VersionOf returns the version of the API server that a unit is applied to.
func VersionOf(builder *source.Builder, n *graph.Node) apiserver.Version {
	version, _ := apiserver.ParseVersion(builder.ClusterNamed(n.ClusterInConfig()).KubernetesVersion) // the flag and the config have been checked
	return version
}

// NamespaceOf returns the namespace for those of a unit's objects that name none, or "" if it is not known.
func (x *Index) NamespaceOf(n *graph.Node) string { return cmp.Or(n.Namespace, x.builder.Namespace) }

// crdsOf returns the CRDs of a kind from the first of three places that has any. The first is the unit itself. The second is
// the other units of the same named cluster. The third is --crds, the config file and the units that have no named cluster,
// taken together.
func (x *Index) crdsOf(n *graph.Node, kind manifest.GroupKind) []*manifest.Object {
	if own := defining(x.SupplyOf(n).CRDs, kind); own != nil {
		return own
	}
	definers := x.definers.Get(kind.Group, func() []*graph.Node {
		found := slices.Clone(x.nodes)
		parallel.Each(len(found), func(i int) {
			if !x.mayDefine(found[i], kind.Group) {
				found[i] = nil
			}
		})
		return slices.DeleteFunc(found, func(other *graph.Node) bool { return other == nil })
	})
	in := func(cluster string) (crds []*manifest.Object) {
		for _, other := range definers {
			if other.Cluster == cluster {
				crds = append(crds, defining(x.SupplyOf(other).CRDs, kind)...)
			}
		}
		return crds
	}
	if n.Cluster != "" {
		if near := in(n.Cluster); near != nil {
			return near
		}
	}
	return append(defining(x.builder.CRDs.In(n.ClusterInConfig()), kind), in("")...)
}

func defining(crds []*manifest.Object, kind manifest.GroupKind) (found []*manifest.Object) {
	for _, crd := range crds {
		if kinds.IsCRD(crd) && kinds.DefinesInAnyCase(crd, kind) {
			found = append(found, crd)
		}
	}
	return found
}

func (x *Index) mayDefine(n *graph.Node, group string) bool {
	return n.Survey().ChartsMayHold(kinds.CustomResourceDefinition, group) || slices.ContainsFunc(x.identitiesIn(n), func(id manifest.ID) bool {
		return id.GroupKind == kinds.CustomResourceDefinition && strings.HasSuffix(id.Name, "."+group)
	})
}

// identitiesIn returns the IDs of the CRDs and policies that a unit's build may contain. It may leave out those from the
// unit's Helm charts.
func (x *Index) identitiesIn(n *graph.Node) []manifest.ID {
	return x.identities.Get(n.Work, func() []manifest.ID { return x.findIdentities(n) })
}

func (x *Index) findIdentities(n *graph.Node) (ids []manifest.ID) {
	if !n.Survey().Complete { // Only a build lists all the objects of such a unit.
		supply := x.SupplyOf(n)
		for _, object := range slices.Concat(supply.CRDs, supply.Policies) {
			ids = append(ids, kinds.Resolve(object.ID(), x.NamespaceOf(n)))
		}
		return ids
	}
	for _, sketch := range n.Survey().Outline().Objects {
		if sketch.GroupKind == kinds.CustomResourceDefinition || apiserver.IsPolicy(sketch.GroupKind) {
			ids = append(ids, sketch.ID)
		}
	}
	return ids
}
