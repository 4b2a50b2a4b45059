package cause

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/plan/consumers"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
)

// traceChecksums finds the workloads that restart only because a checksum annotation changes, and gives them the edited
// ConfigMap or Secret as their cause. The checksum may come from restart-annotator or from a Helm chart.
func (t *tracer) traceChecksums() {
	for _, config := range t.config.Edits {
		for _, workload := range config.Consumers {
			c := t.ChangeOf(workload)
			if c == nil || c.Effect != effect.Restart || t.causes[c] != nil && t.causes[c].HasParent() || !t.changesOnlyChecksums(workload) {
				continue
			}
			if t.causes[config.Change] == nil {
				t.causes[config.Change] = causeAt(config.Change)
			}
			t.causes[c] = t.causes[config.Change]
		}
	}
}

func (t *tracer) changesOnlyChecksums(workload *match.Pair) bool {
	templates := t.Kinds.PodTemplates(workload.After.Object)
	return !slices.ContainsFunc(t.ChangeOf(workload).Decisive(), func(f fields.Change) bool {
		return !consumers.IsChecksumKey(f.Key()) ||
			!slices.ContainsFunc(templates, func(pods kinds.Template) bool { return pods.HasAnnotations() && f.Within(pods.Annotations().Path()) })
	})
}
