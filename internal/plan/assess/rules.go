package assess

import (
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/controllers"
)

// judge finds the rules of the kind's controller that the edit triggers, and stores them in the edit's Outcomes.
func (a *assessment) judge(e *change.Edit) {
	controller := controllers.Of(e.ID.GroupKind)
	if len(controller.Rules) == 0 {
		return
	}
	var clusters []*manifest.Node
	for _, p := range a.fleet.ClustersOf(e.Pair) {
		clusters = append(clusters, p.After.Object.Node())
	}
	_, crds := a.CRDsOf(e.Pair)
	e.Outcomes = controller.Judge(controllers.Edit{
		ID: e.ID, Before: e.Before, After: e.After, Fields: e.Sent, Clusters: clusters,
		HasDefinition: len(crds) > 0, MovesAPIVersion: e.Pair.Before.Object.APIVersion() != e.Applied.APIVersion(),
		Find: func(id manifest.ID) (before, after *manifest.Node) { return a.BothSides(e.Pair.After, id) },
	})
}
