package machinetemplatehasher

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/record"
)

// template is a machine template, with the name that it is to have.
type template struct {
	object     *manifest.Object
	base, name string
	editable   bool
	referenced bool
}

// rounds is the number of passes over the input. Each pass renames some of the templates, and updates the references to
// them. [roundOf] says which templates belong to which pass.
const rounds = 2

// roundOf returns the pass in which a template is renamed. A control plane's template is renamed last, since its spec
// may hold the names of other templates, and its digest must cover their final names.
func roundOf(role kinds.ProviderRole) int {
	if role == kinds.ControlPlaneMachines {
		return 1
	}
	return 0
}

func findTemplates(run *krm.Run, round int) []*template {
	var templates []*template
	for _, object := range run.Objects() {
		if role := kinds.ProviderRoleOf(object.GroupKind()); role == 0 || roundOf(role) != round {
			continue
		}
		t := &template{object: object, name: object.Name(), editable: run.MayEdit(object)}
		if t.editable && t.name == "" {
			run.Warnf(object.Get("metadata"), "not hashed, since it has no name; replace generateName with name")
			continue
		}
		if t.editable {
			t.base = baseName(object, object.Get("metadata", "annotations", record.BaseNameAnnotation).Text())
			// The spec is reached through spec.template, so that the run reports an error if the spec is not a map.
			t.name = hashedName(t.base, object.Get("spec", "template").Parent().Node())
		}
		templates = append(templates, t)
	}
	return templates
}

func (t *template) rename(run *krm.Run) {
	field, was := t.object.Get("metadata", "name"), t.object.Name()
	if run.Edit(field, manifest.NewString(t.name), "after its spec") {
		run.Warnf(field, "renamed from %s; machines that were made from a template of another name will be replaced", was)
	}
	run.Edit(t.object.Get("metadata", "annotations", record.BaseNameAnnotation), manifest.NewString(t.base), "the name without its digest")
	if !t.referenced {
		run.Warnf(field, "nothing in the input refers to it; a reference that is kept elsewhere must be set to %s by hand", t.name)
	}
}

func protectFromPrune(run *krm.Run, object *manifest.Object) {
	annotations := object.Get("metadata", "annotations")
	addOption(run, annotations.Get("argocd.argoproj.io/sync-options"), "Prune=false")
	// Without this option, Argo CD would show the Application as OutOfSync for as long as the old template is kept.
	addOption(run, annotations.Get("argocd.argoproj.io/compare-options"), "IgnoreExtraneous")
	run.WriteString(krm.Literal, annotations.Get("kustomize.toolkit.fluxcd.io/prune"), "disabled")
}

// addOption adds an option to one of Argo CD's comma-separated lists. It replaces any other value of that option, so
// Prune=false takes the place of Prune=confirm.
func addOption(run *krm.Run, field manifest.Field, option string) {
	list := run.Original(field).Text()
	if !krm.ListsName(list, option) {
		name, _, _ := strings.Cut(option, "=")
		others := slices.DeleteFunc(strings.Split(list, ","), func(other string) bool {
			other = strings.TrimSpace(other)
			return other == "" || strings.HasPrefix(other, name+"=")
		})
		list = strings.Join(append(others, option), ",")
	}
	run.WriteString(krm.Literal, field, list)
}
