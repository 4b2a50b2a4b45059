package restart

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/plan/rolling"
)

// Rollouts has, for a workload, the Argo Rollouts that take their pod template from it.
type Rollouts map[*match.Pair][]*match.Pair

// FindRollouts follows the workloadRef of each Argo Rollout that exists before and after the change.
func FindRollouts(set *change.Set) Rollouts {
	rollouts := Rollouts{}
	for _, p := range set.Pairs {
		if p.ID.GroupKind != kinds.Rollout || !p.Stays() {
			continue
		}
		ref := p.After.Object.Node().Get("spec", "workloadRef")
		if workload := set.Find(p.After, kinds.TargetOf(ref, kinds.Deployment.Group, p.ID.Namespace)); workload != nil {
			rollouts[workload] = append(rollouts[workload], p)
		}
	}
	return rollouts
}

// assessRollouts handles an edit to a pod template that Argo Rollouts use through workloadRef. It gives the edit the
// effect restart, and adds the Rollouts' replicas to the count of pods that restart. onOwnPods are the edit's notes on
// what the template does to the workload's own pods.
func assessRollouts(e *change.Edit, rollouts []*match.Pair, onOwnPods []string) {
	changed := fields.Under(e.Sent, "spec.template", "template")
	if len(changed) == 0 {
		return
	}
	var pods []*int
	var names []string
	// If a Rollout uses a workload's template and the workload gives no replica count, it most likely runs no pods itself.
	hasOwnPods := e.Pods != nil
	for _, rollout := range rollouts {
		root := rollout.After.Object.Node()
		if scaleDown := root.Get("spec", "workloadRef", "scaleDown").Text(); scaleDown != "" && scaleDown != "never" {
			hasOwnPods = false
		}
		if rolling.IsPaused(root) {
			e.Note(rollout.Name() + " is paused; its pods restart when it is resumed")
		} else {
			pods, names = append(pods, rolling.SpecReplicas(rollout.After.Object)), append(names, rollout.Name())
		}
	}
	if len(pods) == 0 {
		return
	}
	if hasOwnPods {
		pods = append(pods, e.Pods)
	}
	if e.Effect != effect.Restart {
		// The notes in onOwnPods say that no pod restarts. They are dropped, since the Rollouts' pods do restart.
		e.Notes = slices.DeleteFunc(e.Notes, func(note string) bool { return slices.Contains(onOwnPods, note) })
	}
	e.Decide(effect.Restart, changed)
	e.Pods = rolling.Total(pods)
	e.MetadataOnly = !slices.ContainsFunc(changed, func(c fields.Change) bool { return !c.Under("spec.template.metadata", "template.metadata") })
	e.Note("the pods of " + phrase.ListSome(names) + " come from this template, and are counted here")
}
