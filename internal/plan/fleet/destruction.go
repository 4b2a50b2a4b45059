package fleet

import (
	"strings"

	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/rolling"
)

// assessDestruction finds edits to a template whose controller then deletes what it made from the earlier
// version, as a VirtualMachinePool does with its disks.
func assessDestruction(e *change.Edit) {
	for _, place := range e.Row.Templates {
		if place.Destroys == nil {
			continue
		}
		// Adding, removing or moving an item of a list of templates counts as well.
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
