package fleet

import (
	"cmp"

	"github.com/kascade/kascade/internal/hypershift"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/controllers"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/rolling"
)

// Assess gives an edit the effect replace-machines if its own machines, or those of a ClusterClass, are replaced.
func (f *Fleet) Assess(e *change.Edit) {
	own := e.Outcomes.Of(controllers.ReplacesMachines)
	if replaceMachines(e, own.Fields(), rolling.SpecReplicas(e.Applied)) {
		e.Tell(own)
	}
	switch byClass := e.Outcomes.Of(controllers.ReplacesClassMachines); {
	case len(byClass) == 0:
	case e.ID.GroupKind == kinds.Cluster:
		f.assessTopology(e, byClass)
	case e.ID.GroupKind == kinds.ClusterClass:
		f.assessClass(e, byClass.Fields())
	default:
		f.assessClassTemplate(e, byClass)
	}
	assessDestruction(e)
}

// replaceMachines gives an edit the effect replace-machines, and reports whether it did. It does nothing if changed is empty
// or the edit has a graver effect.
func replaceMachines(e *change.Edit, changed []fields.Change, count *int) bool {
	if !e.Decide(effect.ReplaceMachines, changed) {
		return false
	}
	e.Machines = count
	if pausesMachines(e.After) {
		e.Note("it is paused; the machines are replaced when it is resumed")
	} else if _, until := hypershift.PauseOf(e.After); until != "" {
		e.Note("it is paused until " + until + ", so no machine is replaced before then")
	}
	if replacesOnDelete(e.After) {
		e.Note("its strategy is OnDelete; each machine is replaced only when it is deleted")
	}
	if controllers.UpdatesInPlace(e.After) {
		e.Note("its upgradeType is InPlace; the machines are drained and rebooted, and not created again")
	}
	return true
}

func replacesOnDelete(object *manifest.Node) bool {
	spec := object.Get("spec")
	strategy := cmp.Or(spec.Get("strategy", "type"), spec.Get("rollout", "strategy", "type"), spec.Get("management", "replace", "strategy"))
	return strategy.Text() == "OnDelete"
}

func pausesMachines(object *manifest.Node) bool {
	isIndefinite, _ := hypershift.PauseOf(object)
	return rolling.IsPaused(object) || isIndefinite || object.Get("metadata", "annotations", "cluster.x-k8s.io/paused") != nil
}
