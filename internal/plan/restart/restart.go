// Package restart finds the edits that restart pods, and counts those pods.
package restart

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/controllers"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/rolling"
)

// takesEffectLater has the notes for the kinds whose running pods stay when the template changes. Each note says when the
// new template is first used.
var takesEffectLater = map[kinds.OnEdit]string{
	kinds.NextPod:  "running pods stay as they are; only new ones get the template",
	kinds.NextJob:  "running Jobs stay as they are; the next one gets the template",
	kinds.NextBoot: "a running VM picks the change up at its next boot",
}

// PodChanges returns the changed fields that go into the object's pods, and whether all of them are labels or annotations.
// It looks at the pod templates both before and after the change, since the edit may remove a template.
func PodChanges(e *change.Edit) (changed []fields.Change, metadataOnly bool) {
	var parts, metadata []manifest.Path
	for _, template := range slices.Concat(e.Kinds.PodTemplates(e.Applied), e.Kinds.PodTemplates(e.Pair.Before.Object)) {
		for _, part := range template.Parts() {
			parts = append(parts, part.Path())
		}
		metadata = append(metadata, template.MetadataPaths()...)
	}
	byRule := e.Outcomes.Of(controllers.ChangesPods)
	changed = fields.Where(e.Sent, func(c fields.Change) bool {
		return slices.ContainsFunc(parts, c.Within) || len(e.Row.PodFields) > 0 && c.Under(e.Row.PodFields...) || byRule.Covers(c)
	})
	return changed, !slices.ContainsFunc(changed, func(c fields.Change) bool { return !slices.ContainsFunc(metadata, c.Within) })
}

// Assess gives an edit the effect restart if its pods, or those of a Rollout that uses its template, are replaced.
func Assess(e *change.Edit, rollouts Rollouts) {
	earlier := len(e.Notes)
	assessTemplates(e)
	onOwnPods := slices.Clone(e.Notes[earlier:])
	assessRestartRules(e)
	assessRollouts(e, rollouts[e.Pair], onOwnPods)
}

func assessTemplates(e *change.Edit) {
	if len(e.Kinds.PodTemplates(e.Applied)) == 0 {
		return
	}
	changed, metadataOnly := PodChanges(e)
	restarts, hold := e.Row.OnEdit == kinds.RestartsPods, e.Row.HoldOn(e.After, metadataOnly)
	switch {
	case len(changed) == 0:
		if restarts && rolling.IsPaused(e.Before) && !rolling.IsPaused(e.After) {
			e.Note("it is resumed, so any change made while it was paused rolls out now")
		}
		noteReleasedPods(e)
	case takesEffectLater[e.Row.OnEdit] != "":
		noteLaterUse(e, changed)
	case !restarts && hold == "":
	case rolling.IsPaused(e.After):
		e.Note("it is paused; its pods restart when it is resumed")
	case rolling.UpdatesOnDelete(e.After):
		e.Note("its strategy is OnDelete; each pod gets the template when it is deleted")
	case hold != "":
		e.Note(hold)
	default:
		e.Decide(effect.Restart, changed)
		CountRollout(e.Change, e.Kinds, e.After)
		e.MetadataOnly = metadataOnly
		if !slices.ContainsFunc(changed, changesAmount) {
			e.Note("the amounts are equal, but its controller compares their stored text; keep the units as they were")
		}
	}
}

// noteReleasedPods adds a note if an edit ends the strategy OnDelete or lowers a partition. Pods that were held at an
// earlier template then restart.
func noteReleasedPods(e *change.Edit) {
	switch {
	case rolling.UpdatesOnDelete(e.After):
	case rolling.UpdatesOnDelete(e.Before):
		e.Note("its strategy is no longer OnDelete, so any pod that still has an earlier template restarts now")
	case partitionOf(e.Row, e.After) < partitionOf(e.Row, e.Before):
		e.Note(fmt.Sprintf("its partition is lower, so pods from ordinal %d up restart now if they still have an earlier template", partitionOf(e.Row, e.After)))
	}
}

// countAt returns the number at a dotted path, or 0.
func countAt(object *manifest.Node, path string) int {
	if count := rolling.Count(object.At(path)); count != nil {
		return *count
	}
	return 0
}

func partitionOf(row *kinds.Row, workload *manifest.Node) int {
	return countAt(workload, cmp.Or(row.Partition, "spec.updateStrategy.rollingUpdate.partition"))
}

// changesAmount reports whether a field changes in more than its units. It is false for a resource quantity that goes from
// 1Ki to 1024.
func changesAmount(c fields.Change) bool {
	was, wasAmount := apiserver.Quantity(c.Before)
	is, isAmount := apiserver.Quantity(c.After)
	return !slices.Contains(c.Path, manifest.Key("resources")) || !wasAmount || !isAmount || !was.Equal(is)
}

// CountRollout sets how many pods restart for a workload's new template, and adds notes on what its strategy does with them.
func CountRollout(c *change.Change, table kinds.Table, workload *manifest.Node) {
	partition := partitionOf(table.Of(c.ID.GroupKind), workload)
	c.Pods = PodsBeyond(table, c.Applied, partition)
	if partition > 0 {
		c.Note("pods below its partition keep the old template")
	}
	if rolling.StopsAllFirst(workload) {
		c.Note("its strategy is Recreate; all its pods stop before new ones start")
	}
}

// PodsBeyond returns how many pods a manifest asks for, not counting the pods of the first keptReplicas replicas. It returns
// nil if the manifest gives no count.
func PodsBeyond(table kinds.Table, workload *manifest.Object, keptReplicas int) *int {
	count := rolling.Count(table.ReplicasOf(workload))
	if count == nil {
		return nil
	}
	return new(max(0, *count-keptReplicas) * max(1, countAt(workload.Node(), table.Of(workload.GroupKind()).ReplicaSize)))
}

// assessRestartRules finds the fields for which a controller ends the running pods, whether or not the template changes.
func assessRestartRules(e *change.Edit) {
	restarts := e.Outcomes.Of(controllers.Restarts)
	if len(restarts) > 0 && e.Decide(effect.Restart, append(restarts.Fields(), e.Decisive()...)) {
		e.Pods = PodsBeyond(e.Kinds, e.Applied, 0)
		e.Tell(restarts)
	}
}

// noteLaterUse adds a note on when a changed template takes effect, for a kind that does not restart its pods. It leaves out
// the fields that a controller rule applies at once.
func noteLaterUse(e *change.Edit, changed []fields.Change) {
	atOnce := e.Outcomes.Of(controllers.Restarts, controllers.UpdatesLive)
	waiting := fields.Where(changed, func(c fields.Change) bool { return !atOnce.Covers(c) })
	if len(waiting) > 0 {
		e.Note(takesEffectLater[e.Row.OnEdit])
	}
	// KubeVirt updates nothing live once any field of the spec needs a restart.
	if !slices.ContainsFunc(waiting, func(c fields.Change) bool { return c.Under("spec.template.spec") }) {
		e.Tell(e.Outcomes.Of(controllers.UpdatesLive))
	}
}
