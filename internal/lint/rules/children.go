package rules

import (
	"slices"
	"strings"

	labelpropagator "github.com/kascade/kascade/functions/label-propagator"
	restartannotator "github.com/kascade/kascade/functions/restart-annotator"
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

var missingParentLabels = &Rule{
	ID: "missing-parent-labels", Severity: krm.Warning,
	Summary: "A workload in a control-plane namespace lacks its hosted cluster's labels",
	Fix:     "run label-propagator, which copies them, or ignore this rule if its config leaves them out on purpose",
	unit: func(r report, u *unit) {
		if len(u.fleet().Clusters) == 0 {
			return
		}
		propagated := u.runWithDefaults(labelpropagator.Function())
		changes := propagated.because(krm.Changed)
		// The changes to one object are next to each other in the list, and become one finding.
		for len(changes) > 0 {
			first := changes[0]
			var labels []string
			for ; len(changes) > 0 && changes[0].Field.Object() == first.Field.Object(); changes = changes[1:] {
				labels = append(labels, diag.Quote(changes[0].Field.Last().Key+"="+changes[0].Field.Text()))
			}
			slices.Sort(labels)
			r.addf(propagated.field(first).Parent(), "it lacks %s from %s",
				strings.Join(slices.Compact(labels), ", "), u.fleet().Of(first.Field.Object()).Parent())
		}
	},
}

var missingRestartDate = &Rule{
	ID: "missing-restart-date", Severity: krm.Warning,
	Summary: "A workload in a control-plane namespace lacks its hosted cluster's restart date",
	Fix:     "run restart-annotator, which copies it",
	unit: func(r report, u *unit) {
		if len(u.fleet().Clusters) == 0 {
			return
		}
		annotated := u.runWithDefaults(restartannotator.Function())
		for _, change := range annotated.because(krm.Changed) {
			if !isUnderAnotherKey(change.Field) {
				r.addf(annotated.field(change), "the pods lack the restart date %s of %s, so they will not restart for it",
					diag.Quote(change.Field.Node().Text()), u.fleet().Of(change.Field.Object()).RestartDate().Object())
			}
		}
	},
}

// isUnderAnotherKey reports whether a template already has the restart date under another annotation key. Users can
// configure restart-annotator to write a key of their own.
func isUnderAnotherKey(date manifest.Field) bool {
	for key, value := range date.Parent().Node().Entries() {
		if key != date.Last().Key && value.Text() == date.Text() {
			return true
		}
	}
	return false
}
