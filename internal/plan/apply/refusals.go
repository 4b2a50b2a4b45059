package apply

import (
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/fields"
)

// Refusal is a reason to refuse an update.
type Refusal struct {
	Fields []fields.Change
	// Reason states the rule that is broken and, after a semicolon, the remedy.
	Reason string
	// Invalid is set if the server would not create the object either, so that recreating it is no help.
	Invalid bool
}

// Creation returns why the server would refuse a new object, and why it would refuse the object's pods.
func Creation(r Request) (refused, refusedPods []apiserver.Problem) {
	verdict := r.Server.Create(r.sent(r.After), r.mode())
	return withoutEchoes(r.certain(verdict.Errors), r.After), r.certain(verdict.Later)
}

func (u *Update) findRefusals() {
	r, o := u.request, u.outcome
	if len(u.Changed) == 0 && len(o.Invalid)+len(o.Refused) > 0 {
		// An object that was read from a cluster and still matches its manifest has no change. That holds even if the server
		// would refuse a second apply of the manifest.
		if u.Changed = r.writtenChanges(); len(u.Changed) == 0 && r.startsLive() {
			return
		}
	}
	if u.erasesJobLabels() {
		return
	}
	invalid := r.certain(o.Invalid)
	if len(invalid) > 0 {
		u.showRemovals()
	}
	for _, p := range u.explainInvalid(invalid) {
		u.Refusals = append(u.Refusals, u.refusalFor(p, true))
	}
	for _, p := range o.Refused {
		switch refusal := u.refusalFor(p, false); {
		case p.Cause.IsAbsence() && r.later().IsFragment:
		case u.restsOnPlaceholder(refusal, p):
			u.Doubts = append(u.Doubts, "this is refused if the values that are filled in or decrypted differ: "+refusal.Reason)
		default:
			u.Refusals = append(u.Refusals, refusal)
		}
	}
	switch r.After.GroupKind() {
	case kinds.PersistentVolumeClaim:
		u.checkExpansion()
	case kinds.CustomResourceDefinition:
		u.checkDroppedVersions()
	}
}

// refusalFor turns a problem into a refusal that lists the changed fields which cause it. The reason comes from the wordings
// table if an entry fits, and otherwise from the server's message.
func (u *Update) refusalFor(p apiserver.Problem, isInvalid bool) Refusal {
	kind := u.request.After.GroupKind()
	for _, w := range wordings[kind] {
		if changed := w.fieldsFor(p, u.Changed); w.invalid == isInvalid && len(changed) > 0 {
			return Refusal{Fields: changed, Reason: w.reason, Invalid: isInvalid}
		}
	}
	refusal := Refusal{Fields: around(p.Path, u.Changed), Reason: Describe(p), Invalid: isInvalid}
	if !isInvalid {
		refusal.Reason = describeTransition(kind, p)
	}
	if len(refusal.Fields) == 0 {
		refusal.Fields = u.Changed
	}
	if len(refusal.Fields) == 0 && u.request.Before.APIVersion() != u.request.After.APIVersion() || p.Cause == apiserver.NotServed {
		refusal.Fields = []fields.Change{fields.At(nil, nil, "apiVersion")}
	}
	return refusal
}

// around returns the changes at, below or above a path.
func around(path manifest.Path, changed []fields.Change) []fields.Change {
	return fields.Where(changed, func(c fields.Change) bool { return c.Within(path) || fields.Change{Path: path}.Within(c.Path) })
}

// erasesJobLabels refuses an edit that removes the whole metadata or labels map of a Job's template, and reports whether it
// added that refusal. Such an apply would also remove the labels that the server had added for the Job's selector.
func (u *Update) erasesJobLabels() bool {
	label := []string{"spec", "template", "metadata", "labels", "batch.kubernetes.io/controller-uid"}
	if u.request.After.GroupKind() != kinds.Job || len(u.outcome.Refused) == 0 || u.outcome.Before.Get(label...) == nil ||
		u.outcome.After.Get(label...) != nil || !manifest.Equal(u.Before.Get(label[:4]...), u.After.Get(label[:4]...)) {
		return false
	}
	keys := label[:4]
	if u.request.After.Node().Get(label[:3]...).Kind() == manifest.Null {
		keys = label[:3]
	}
	erased := fields.At(u.request.Before.Node().Get(keys...), u.request.After.Node().Get(keys...), keys...)
	if manifest.Equal(erased.Before, erased.After) {
		erased.Before = nil
	}
	u.Changed = append(slices.DeleteFunc(u.Changed, func(c fields.Change) bool { return c.Label == erased.Label }), erased)
	u.Refusals = []Refusal{{Fields: fields.Under(u.Changed, "spec.template"), Reason: erasedJobLabels}}
	return true
}

// checkExpansion refuses a larger claim if its StorageClass does not allow expansion, as the admission plugin
// PersistentVolumeClaimResize does. A class that is not in the input is assumed to allow expansion.
func (u *Update) checkExpansion() {
	resized, name := fields.Under(u.Changed, "spec.resources.requests.storage"), u.After.Get("spec", "storageClassName")
	if len(resized) == 0 || name == nil {
		return
	}
	was, wasAmount := apiserver.Quantity(resized[0].Before)
	is, isAmount := apiserver.Quantity(resized[0].After)
	switch class := u.request.StorageClass(name.Text()); {
	case !wasAmount || !isAmount || is.Cmp(was) <= 0:
	case name.Text() == "":
		u.Refusals = append(u.Refusals, Refusal{Fields: resized, Reason: "a claim with no StorageClass cannot grow" + newClaim})
	case class != nil && !class.Node().Get("allowVolumeExpansion").IsTrue():
		u.Refusals = append(u.Refusals, Refusal{Fields: resized, Reason: "the StorageClass " + class.Name() + " in " + class.File() + noExpansion})
	}
}

// checkDroppedVersions adds a note to Doubts for each version that a CRD drops. The server refuses the edit if the version
// is in status.storedVersions, which only the cluster knows.
func (u *Update) checkDroppedVersions() {
	for _, c := range u.Changed {
		if len(u.Refusals) == 0 && c.Under("spec.versions.*") && !c.Under("spec.versions.*.*") && c.After == nil {
			u.Doubts = append(u.Doubts, "this is refused if "+c.Before.Get("name").Text()+
				" was ever the stored version; check that status.storedVersions in the cluster does not list it")
		}
	}
}
