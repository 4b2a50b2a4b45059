package caveats

import (
	"slices"

	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/controllers"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
)

// addRuleNotes tells what follows from an edit that is accepted, or that this is not known.
func addRuleNotes(e *change.Edit) {
	e.Tell(e.Outcomes.Of(controllers.Accepts, controllers.NotKnown))
	e.ControllerUnknown = len(e.Outcomes.Of(controllers.NotKnown)) > 0
	// Some kinds have their settings at the top, with no spec.
	setsAnything := slices.ContainsFunc(e.Sent, func(c fields.Change) bool { return !c.Under("metadata", "status") })
	if e.Effect == effect.Update && setsAnything && !e.Pair.Local && !controllers.IsKnown(e.ID.GroupKind, e.Row) {
		e.ControllerUnknown = true
		e.Note(controllers.UnknownEffects)
	}
}
