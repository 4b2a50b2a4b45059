package propagate

import (
	"cmp"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/reason"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// isLocked reports whether the map must be left alone because the API server would refuse any update of it. A map that
// the templates setting names is never locked, since the config's author may also give the object a new name.
func (p *propagation) isLocked(at *place) bool {
	return !at.isConfigured && (at.isImmutable || p.crds.Freeze(at.field)) && !syncpolicy.IsMadeAnew(at.object)
}

// editsOfLocked leaves a locked map as it is, and warns if it lacks any of the entries.
func (p *propagation) editsOfLocked(at *place, entries []Entry) []*edit {
	var kept []*edit
	present := map[string]manifest.Field{}
	if at.initial.Kind() == manifest.Map {
		for key, field := range at.field.Entries() {
			present[key] = field
		}
	}
	for i, entry := range entries {
		field, found := present[entry.Key]
		if found {
			kept = append(kept, &edit{Entry: &entries[i], field: field, isWithheld: true})
		}
		if !found || field.Node().Text() != entry.Value && p.OnConflict != Keep {
			p.once(at.target, p.run.Reporter, krm.Warning, at.field,
				"the %s do not reach its pods, since the template cannot be updated once it is applied; write them there by hand, "+
					"or make it a hook or mark it for recreation, so that it runs again when it changes", p.Map)
		}
	}
	return kept
}

// crdRefuses reports whether a CRD in the input would make the API server refuse or drop the changes.
func (p *propagation) crdRefuses(at *place, changes []*edit) bool {
	if len(p.crds) == 0 {
		return false
	}
	entries := make([]manifest.Entry, len(changes))
	for i, e := range changes {
		entries[i] = manifest.Entry{Key: e.Key, Value: e.value}
	}
	objection := p.crds.Objection(at.field, entries)
	if objection != "" {
		p.once(at.target, p.run.Reporter, krm.Warning, at.field,
			"not written, since the CRD in the input %s; use a CRD that takes these %s, or exclude the object", objection, p.Map)
	}
	return objection != ""
}

// mayDestroy reports whether the map may be edited. If an edit would delete machines or data, onDataLoss decides, and a
// result says so.
func (p *propagation) mayDestroy(at *place) bool {
	switch {
	case at.destroys == "":
		return true
	case p.OnDataLoss == AllowDataLoss:
		p.once(at.target, p.run.Reporter, krm.Info, at.field, "a change here deletes %s, which onDataLoss allows", at.destroys)
		return true
	case p.OnDataLoss == SkipOnDataLoss:
		p.once(at.target, p.run.Reporter, krm.Info, at.field, "left as it is, since a change here deletes %s", at.destroys)
	default:
		p.once(at.target, p.run.Reporter, krm.Error, at.field,
			"once it is applied, a change here deletes %s; set onDataLoss to skip to leave this map as it is, or to allow to change it", at.destroys)
	}
	return false
}

// noteEdit marks a map as edited. If the map is in a template that the cluster lets change only under a new name, it
// also warns.
func (p *propagation) noteEdit(at *place) {
	if at.isEdited = true; at == at.places[0] {
		return
	}
	renaming := p.run.Because(reason.TemplateChanged)
	switch {
	case at.object.GroupKind() == kinds.KubevirtMachineTemplate:
		p.once(at.target, renaming, krm.Warning, at.object.Get("spec"),
			"changed, and its webhook refuses updates, while a new name replaces the machines; if it is already applied, add machine-template-hasher as the last step")
	case kinds.HasNamedRevision(at.object):
		p.once(at.target, p.run.Reporter, krm.Warning, at.object.Get("spec", "template", "metadata", "name"),
			"the template changed, and Knative refuses that under the same revision name; if it is already applied, change the name or remove it")
	case at.isConfigured && p.crds.Freeze(at.field) && !syncpolicy.IsMadeAnew(at.object):
		p.once(at.target, renaming, krm.Warning, at.field, "changed, and the CRD in the input refuses updates here; if it is already applied, give the object a new name")
	}
}

// reportInstaller warns that the step cannot reach the pods that a HelmRelease or a similar object installs. It gives
// no warning if the templates setting has an entry for the object's kind.
func (p *propagation) reportInstaller(object *manifest.Object, parents parents) {
	installer := p.run.Kinds().Of(object.GroupKind()).Installs
	if installer == nil || p.hasTemplateFor(object.GroupKind()) || !p.run.Selects(object) {
		return
	}
	if parents.haveEntriesFor(object, installer.NamespaceOf(object, p.run.Namespace(object))) {
		p.run.Warnf(object.Root(), "the %s do not reach the pods that it installs, since their manifests are not in the input; %s, and exclude it from this step",
			p.Map, cmp.Or(installer.Remedy, "set them in what it installs"))
	}
}
