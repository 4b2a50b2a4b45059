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

// addRuleNotes tells what follows from an edit that is accepted, or that this is not known.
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

// rowExplains reports whether each changed setting is one that the kind's row covers: a field that goes into the pods,
// a partition, or a count of replicas. A count is known by its key, since each group of pods may have one.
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
