package caveats

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/controllers"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/restart"
)

// addRuleNotes adds the notes of the controller rules that accept the edit. It also marks the edit if kascade does not know
// what the controller does with it.
func addRuleNotes(e *change.Edit) {
	e.Tell(e.Outcomes.Of(controllers.Accepts, controllers.NotKnown))
	e.ControllerUnknown = len(e.Outcomes.Of(controllers.NotKnown)) > 0
	if note := whyUnknown(e); note != "" {
		e.ControllerUnknown = true
		e.Note(note)
	}
}

// whyUnknown returns a note if an edit counts as a plain update only because kascade has no rule for it, or else "".
func whyUnknown(e *change.Edit) string {
	// Some kinds have their settings at the top, with no spec.
	settings := fields.Where(e.Sent, func(c fields.Change) bool { return !c.Under("metadata", "status") })
	switch {
	case e.Effect != effect.Update || e.Pair.Local || len(settings) == 0:
		return ""
	case !controllers.IsKnown(e.ID.GroupKind, e.Row):
		return controllers.UnknownEffects
	case controllers.HasUnknownFields(e.Row) && !rowExplains(e, settings):
		return controllers.UnknownFieldEffects
	default:
		return ""
	}
}

// rowExplains reports whether the kind's [kinds.Row] accounts for every changed setting. The row covers the fields that go
// into the pods, the partition and the replica count. A count is recognised by its last key alone, since each group of pods
// may have a count of its own.
func rowExplains(e *change.Edit, settings []fields.Change) bool {
	inPods, _ := restart.PodChanges(e)
	replicas := "." + e.Kinds.ReplicasPath(e.ID.GroupKind)
	for _, c := range settings {
		isCount := strings.HasSuffix(replicas, "."+c.Key()) || c.Under(e.Row.Partition)
		if !isCount && !slices.ContainsFunc(inPods, func(pod fields.Change) bool { return pod.Label == c.Label }) {
			return false
		}
	}
	return true
}
