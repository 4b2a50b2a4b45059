package krm

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// GiveANamespace is the remedy for an object whose namespace is unknown.
const GiveANamespace = "set metadata.namespace, or defaultNamespace in the config"

// Tally notes which parents have targets, which are the objects that the function changes for them. It can then explain
// why a parent had no effect. The zero value is ready to use.
type Tally[P comparable] struct {
	// selected has a key for each parent that reaches a target. The value is true if the step selects any of those targets.
	selected      map[P]bool
	namespaceless *manifest.Object
}

// Count notes an object of a kind that the function changes, and the parents that reach it.
func (t *Tally[P]) Count(run *Run, target *manifest.Object, parents ...P) {
	if t.selected == nil {
		t.selected = map[P]bool{}
	}
	if target.IsLocalConfig() {
		return
	}
	for _, parent := range parents {
		t.selected[parent] = t.selected[parent] || run.Selects(target)
	}
	if t.namespaceless == nil && run.Namespace(target) == "" && !kinds.IsClusterScoped(target.GroupKind()) && run.Selects(target) {
		t.namespaceless = target
	}
}

// ReportIfIdle reports a parent that has no selected target. The argument target describes what was looked for, as in
// "workload in shop". The result is a note if the step's selectors are the cause, and a warning if a missing namespace
// may be the cause. Otherwise it has the given severity.
func (t *Tally[P]) ReportIfIdle(run *Run, parent P, severity Severity, at manifest.Field, target string) {
	switch selected, found := t.selected[parent]; {
	case selected:
	case found:
		run.Infof(at, "reaches no %s that this step selects", target)
	case t.namespaceless != nil:
		run.Warnf(at, "reaches no %s, and %s has no namespace; %s", target, t.namespaceless, GiveANamespace)
	default:
		run.Reportf(severity, at, "reaches no %s; a function changes only the objects in its input", target)
	}
}

// Reached reports whether a parent has a target, selected or not.
func (t *Tally[P]) Reached(parent P) bool {
	_, found := t.selected[parent]
	return found
}
