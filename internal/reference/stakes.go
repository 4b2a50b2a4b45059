package reference

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// These functions tell which other objects an edit may affect. They need only the two versions of the edited object.

// NewTargets returns the objects that an object refers to after an edit and did not before. A reference to a new key or port
// of an old target counts too, so a target may be listed several times. before is nil for a new object.
func NewTargets(table kinds.Table, before, after *manifest.Object) (targets []manifest.ID) {
	type named struct {
		target manifest.ID
		part   kinds.Part
	}
	known := map[named]bool{}
	if before != nil {
		for _, r := range table.References(before) {
			known[named{r.Target, r.Part}] = true
		}
	}
	for _, r := range table.References(after) {
		if key := (named{r.Target, r.Part}); !known[key] {
			known[key], targets = true, append(targets, r.Target)
		}
	}
	return targets
}

// AimsElsewhere reports whether an edit changes which pods an object selects, or a Service's ports. It is true for every
// edit to an autoscaler, which may change how many pods run.
func AimsElsewhere(table kinds.Table, before, after *manifest.Object) bool {
	switch kind := after.GroupKind(); {
	case kind == kinds.HorizontalPodAutoscaler || kind == kinds.ScaledObject:
		return true
	case kind == kinds.Service && !manifest.Equal(before.Node().Get("spec", "ports"), after.Node().Get("spec", "ports")):
		return true
	default:
		return !slices.EqualFunc(PodSelectors(table, before), PodSelectors(table, after), func(a, b kinds.Selector) bool {
			return manifest.Equal(a.Field.Node(), b.Field.Node())
		})
	}
}

// LabelsAtStake returns the labels that fewer pods may have after an edit. If the workload is deleted or may be scaled down,
// those are all the labels of its pods. Otherwise they are the [LostLabels]. after is nil for a deleted workload.
func LabelsAtStake(table kinds.Table, before, after *manifest.Object) []kinds.Label {
	earlier := table.PodTemplates(before.Clone())
	if after == nil {
		return LostLabels(earlier, nil)
	}
	from, wasCounted := table.ReplicasOf(before).Int()
	if to, isCounted := table.ReplicasOf(after).Int(); wasCounted && to < from || wasCounted != isCounted {
		return LostLabels(earlier, nil)
	}
	return LostLabels(earlier, table.PodTemplates(after.Clone()))
}
