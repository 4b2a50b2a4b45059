package admission

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/plan/apply"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/controllers"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/restart"
)

// webhookRefusals returns the refusals that kascade knows from the source code of a custom kind's webhook and CRD.
func webhookRefusals(e *change.Edit) []apply.Refusal {
	refusals := refusedPodChanges(e)
	for _, o := range e.Outcomes.Refusals() {
		refusals = append(refusals, apply.Refusal{Fields: o.Changed, Reason: o.Note, Invalid: o.Does == controllers.RefusesAsInvalid})
	}
	return refusals
}

// refusedPodChanges returns a refusal if an edit changes the pods of a kind whose webhook forbids that, such as a JobSet.
func refusedPodChanges(e *change.Edit) []apply.Refusal {
	if e.Row.OnEdit != kinds.Refuses {
		return nil
	}
	changed, metadataOnly := restart.PodChanges(e)
	changed = fields.Where(changed, func(c fields.Change) bool { return !c.Under("metadata") })
	if len(changed) == 0 || e.Row.HoldOn(e.Before, metadataOnly) != "" || e.Row.HoldOn(e.After, metadataOnly) != "" {
		return nil
	}
	return []apply.Refusal{{Fields: changed, Reason: "what goes into its pods cannot change; give it a new name, or delete it first"}}
}
