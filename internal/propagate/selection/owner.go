package selection

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// Owner is the selector by which a workload finds its own pods or VMs. It applies to the workload's first template.
type Owner struct {
	Subject      Subject
	Requirements []kinds.Requirement
	field        manifest.Field
}

// OwnerOf returns a workload's own selector. If the workload has none, the result has no requirements.
func OwnerOf(run *krm.Run, workload *manifest.Object) Owner {
	var owner Owner
	for _, place := range run.Kinds().Of(workload.GroupKind()).Templates {
		if owner.Subject == 0 {
			owner.Subject = SubjectOf(place.Makes)
		}
	}
	for _, selector := range run.Kinds().OwnSelectors(workload) {
		if selector.Role == kinds.Owner {
			owner.field, owner.Requirements = selector.Field, append(owner.Requirements, selector.Requirements()...)
		}
	}
	if gk := workload.GroupKind(); len(owner.Requirements) > 0 || gk != kinds.ReplicationController && gk != kinds.DeploymentConfig {
		return owner
	}
	// If a ReplicationController or a DeploymentConfig has no selector, the API server makes one from the template's
	// labels.
	owner.field = workload.Get("spec", "template", "metadata", "labels")
	owner.Requirements = slices.DeleteFunc(kinds.Selector{Field: owner.field, Form: kinds.LabelMap}.Requirements(), func(r kinds.Requirement) bool {
		return run.Original(r.Values[0]) == nil
	})
	return owner
}

// RequirementsBeside returns the requirements of the selector that by convention stands next to a template. For the
// labels at spec.template.metadata.labels, it reads spec.selector.
func RequirementsBeside(labels manifest.Field) []kinds.Requirement {
	holder := labels.Parent().Parent().Parent()
	node := holder.Node().Get("selector")
	if node.Kind() != manifest.Map {
		return nil
	}
	return kinds.Selector{Field: holder.Get("selector"), Form: kinds.FormOf(node)}.Requirements()
}
