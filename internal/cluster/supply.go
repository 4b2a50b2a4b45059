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
	// CRDs include local config, by which a package names a CRD that it does not install.
	CRDs []*manifest.Object
	// Policies are the objects that admission reads.
	Policies []*manifest.Object
}

// SupplyOf returns a unit's supply, and builds the unit the first time. Call it before [graph.Work.Forget]
// drops the build, or the unit is built again.
func (x *Index) SupplyOf(n *graph.Node) *Supply {
	return x.supplies.Get(n.Work, func() *Supply {
		built, supply := n.Build(), &Supply{}
		for _, object := range slices.Concat(built.Objects, built.Local) {
			if kinds.IsCRD(object) {
				supply.CRDs = append(supply.CRDs, object)
			}
		}
		supply.Policies = apiserver.PoliciesAmong(slices.DeleteFunc(slices.Clone(built.Objects), func(o *manifest.Object) bool { return !krm.IsApplied(o) }))
		return supply
	})
}
