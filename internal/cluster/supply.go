package cluster

import (
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/graph"
)

// Supply is the CRDs and policies of one unit. They can change the verdict on other units' objects.
type Supply struct {
	// CRDs include those marked as local config, which a package uses to describe a kind without installing its CRD.
	CRDs []*manifest.Object
	// Policies are the objects that admission reads.
	Policies []*manifest.Object
}

// SupplyOf returns a unit's CRDs and policies. The first call builds the unit if it is not built. Call SupplyOf before
// [graph.Work.Forget] drops the build, to avoid a second build.
func (x *Index) SupplyOf(n *graph.Node) *Supply {
	return x.supplies.Get(n.Work, func() *Supply {
		built, supply := n.Build(), &Supply{}
		for _, object := range built.All() {
			if kinds.IsCRD(object) {
				supply.CRDs = append(supply.CRDs, object)
			}
		}
		supply.Policies = apiserver.PoliciesAmong(slices.DeleteFunc(slices.Clone(built.Objects), func(o *manifest.Object) bool { return !krm.IsApplied(o) }))
		return supply
	})
}
