package affinitylabelsanitizer

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
)

const preferredAntiAffinity = "affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution"

func (r *repairer) spreadMachineSets() {
	vms := r.run.OfKind(kinds.VirtualMachine)
	if !slices.ContainsFunc(vms, r.run.Selects) {
		r.run.Warnf(manifest.Field{}, "spreadMachineSets has no effect, since this step selects no VirtualMachine; check select and exclude, or remove the setting")
	}
	for _, vm := range vms {
		if !r.run.MayEdit(vm) {
			continue
		}
		for _, template := range r.run.Kinds().PodTemplates(vm) {
			r.spread(vm, template)
		}
	}
}

func (r *repairer) spread(vm *manifest.Object, template kinds.Template) {
	// The pod template's label takes precedence over the VM's own, since the scheduler sees only the template's.
	labels := []manifest.Field{template.Labels().Get(machineSetKey), vm.Get("metadata", "labels", machineSetKey)}
	set, known := r.machineSet(vm, labels)
	if !known {
		return
	}
	value := r.replacement(use{label: label{r.run.Namespace(vm), machineSetKey, set}, field: labels[0]})
	for _, field := range labels {
		if !r.run.Original(field).IsScalar() {
			r.run.WriteString(krm.Literal, field, value)
		}
	}
	if !slices.ContainsFunc(kinds.SchedulingSelectors(template.Spec), r.spreadsByHand) {
		r.run.Append(krm.Literal, template.Spec.At(preferredAntiAffinity), spreadTerm(value))
	}
}

// machineSet returns the name of a VM's machine set. It reads the VM's labels, and otherwise derives the name: the VM
// web-abcde-fghij in the namespace shop is in the set shop-web.
func (r *repairer) machineSet(vm *manifest.Object, labels []manifest.Field) (set string, known bool) {
	for _, field := range labels {
		if original := r.run.Original(field); original.IsScalar() {
			return original.Text(), true
		}
	}
	const generatedParts = 2 // Cluster API adds one suffix for the MachineSet, and one for the Machine.
	namespace, parts := r.run.Namespace(vm), strings.Split(vm.Name(), "-")
	switch {
	case placeholder.IsVariableIn(namespace + vm.Name()):
		r.run.Errorf(vm.Get("metadata"), "the name or namespace holds a placeholder that nothing filled in; substitute it before this step, or exclude the object")
	case namespace == "":
		r.run.Warnf(vm.Get("metadata"), "not spread, since its machine set is named after its namespace; give it one, or set defaultNamespace")
	case len(parts) <= generatedParts:
		r.run.Warnf(vm.Get("metadata", "name"), "not spread, since the name is not of the form SET-xxxxx-xxxxx; give it the label %s", machineSetKey)
	default:
		return namespace + "-" + strings.Join(parts[:len(parts)-generatedParts], "-"), true
	}
	return "", false
}

func (r *repairer) spreadsByHand(selector kinds.Selector) bool {
	return selector.Role == kinds.AntiAffinity && !isSpreadTerm(r.run, selector) &&
		slices.ContainsFunc(selector.Requirements(), func(q kinds.Requirement) bool { return q.Key == machineSetKey })
}

// isSpreadTerm reports whether a selector is in a term that spreadMachineSets added.
func isSpreadTerm(run *krm.Run, selector kinds.Selector) bool {
	return selector.Role == kinds.AntiAffinity && selector.Preferred && run.Appended(selector.Field.Parent().Parent())
}

func spreadTerm(set string) *manifest.Node {
	matchLabels := manifest.NewMap().With(machineSetKey, manifest.NewString(set))
	term := manifest.NewMap().
		With("topologyKey", manifest.NewString("kubernetes.io/hostname")).
		With("labelSelector", manifest.NewMap().With("matchLabels", matchLabels))
	return manifest.NewMap().With("weight", manifest.NewInt(1)).With("podAffinityTerm", term)
}
