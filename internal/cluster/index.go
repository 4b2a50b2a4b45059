// Package cluster gathers what an API server's verdict on a unit depends on, apart from the unit's objects: the
// cluster's version, CRDs and policies, and how the unit is applied. It builds another unit only if a
// survey shows that it may hold a CRD or a policy.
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
	// definers has the units that may define a kind of a group.
	definers memo.Map[string, []*graph.Node]
	holders  func() policyHolders
}

// NewIndex returns an index of the units. Pass the unchanged units too, since they may hold CRDs and policies.
func NewIndex(builder *source.Builder, nodes []*graph.Node) *Index {
	x := &Index{builder: builder, nodes: slices.Clone(nodes)}
	x.holders = sync.OnceValue(x.findHolders)
	return x
}

// Of returns the cluster in which some of a unit's objects land, with only the CRDs and policies that apply to them.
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
	version, _ := apiserver.ParseVersion(builder.ClusterNamed(n.Cluster).KubernetesVersion) // the flag and the config have been checked
	return version
}

// NamespaceOf returns where a unit's objects land if they name no namespace, or "".
func (x *Index) NamespaceOf(n *graph.Node) string { return cmp.Or(n.Namespace, x.builder.Namespace) }

// crdsOf returns the nearest definitions of a kind. The unit's own come first, and then those of its cluster. Failing
// both, it returns those from --crds and the config file, and those in the units that have no named cluster.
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
	return append(defining(x.builder.CRDs.In(n.Cluster), kind), in("")...)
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

// identitiesIn returns the IDs of the CRDs and policies that a unit may give, apart from its charts.
func (x *Index) identitiesIn(n *graph.Node) []manifest.ID {
	return x.identities.Get(n.Work, func() []manifest.ID { return x.findIdentities(n) })
}

func (x *Index) findIdentities(n *graph.Node) (ids []manifest.ID) {
	if n.Kind == source.Plain || n.Kind == source.Package { // a survey tells nothing of these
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
