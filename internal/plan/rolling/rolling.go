// Package rolling reads how many replicas an object asks for, and how it rolls a new template out to them.
package rolling

import (
	"math"

	"github.com/kascade/kascade/internal/manifest"
)

// SpecReplicas returns the count in spec.replicas. It returns nil if the field is absent, since an autoscaler then most
// likely sets the count.
func SpecReplicas(object *manifest.Object) *int { return ReplicasIn(object.Node().Get("spec")) }

// ReplicasIn returns the count under the key replicas of a block, or nil.
func ReplicasIn(spec *manifest.Node) *int { return Count(spec.Get("replicas")) }

// Count returns the number that a value holds, or nil unless the value is an integer from 0 to the largest int32.
func Count(value *manifest.Node) *int {
	if count, ok := value.Int(); ok && count >= 0 && count <= math.MaxInt32 {
		return new(int(count))
	}
	return nil
}

// Total returns the sum of the counts. It returns nil, for unknown, if any count is nil.
func Total(counts []*int) *int {
	sum := 0
	for _, count := range counts {
		if count == nil {
			return nil
		}
		sum += *count
	}
	return &sum
}

// IsPaused reports whether a new template waits until the object is resumed.
func IsPaused(workload *manifest.Node) bool { return workload.Get("spec", "paused").IsTrue() }

// UpdatesOnDelete reports whether a pod gets a new template only when somebody deletes it.
func UpdatesOnDelete(workload *manifest.Node) bool {
	return workload.Get("spec", "updateStrategy", "type").Text() == "OnDelete"
}

// KeepsOldPods reports whether running pods stay when the template changes.
func KeepsOldPods(workload *manifest.Node) bool {
	return IsPaused(workload) || UpdatesOnDelete(workload)
}

// StopsAllFirst reports whether all the old pods stop before a new one starts.
func StopsAllFirst(workload *manifest.Node) bool {
	return workload.Get("spec", "strategy", "type").Text() == "Recreate"
}
