package fleet

import (
	"strings"

	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/rolling"
)

// assessDestruction finds an edit to a template that makes the controller delete what it made from the earlier template. For
// example, a VirtualMachinePool deletes its VMs' disks.
func assessDestruction(e *change.Edit) {
	for _, place := range e.Row.Templates {
		if place.Destroys == nil {
			continue
		}
		// The path is cut at its first list, so that adding, removing or moving a template in that list counts too.
		path, _, _ := strings.Cut(place.Path, "[]")
		if loss := place.Destroys(e.After); loss != "" && e.Decide(effect.ReplaceMachines, fields.Under(e.Sent, path)) {
			e.Machines = rolling.SpecReplicas(e.Applied)
			e.Raise(effect.Harm{
				Risk: effect.DataLoss, Cause: "any change to " + path[strings.LastIndex(path, ".")+1:] + " deletes " + loss,
				Remedy: "set updateStrategy to opportunistic, so that the VMs that run keep their disks",
			})
		}
	}
}
