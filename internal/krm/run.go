package krm

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/suggest"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// Run is what a function sees while it is applied. It holds the objects, and knows nothing about their text or about
// the program that runs the function. If the function reads a malformed field, the run reports an error by itself.
type Run struct {
	Reporter
	*recorder
	identity       Identity
	configKind     manifest.GroupKind
	skipAnnotation string
	mutates        bool

	config      Mutation
	kinds       kinds.Table
	objects     []*manifest.Object
	outer       *Run
	isComposite bool

	byID       map[manifest.ID]*manifest.Object
	byFormerID map[formerID][]*manifest.Object
	related    map[formerID][]*manifest.Object
	byBaseID   map[manifest.ID][]*manifest.Object
	present    map[manifest.ID]bool
	explained  map[*manifest.Object]bool
	finally    func()
}

// Objects returns the whole input, in order. Check [Run.MayEdit] before changing one.
func (r *Run) Objects() []*manifest.Object { return r.objects }

// CRDs returns the CustomResourceDefinitions in the input, and those that the user says the cluster has.
func (r *Run) CRDs() []*manifest.Object {
	return slices.Concat(r.OfKind(kinds.CustomResourceDefinition), r.session.CRDs)
}

// OfKind returns the objects of the kinds, in order, whether selected or not.
func (r *Run) OfKind(wanted ...manifest.GroupKind) []*manifest.Object {
	var found []*manifest.Object
	for _, object := range r.objects {
		if slices.Contains(wanted, object.GroupKind()) {
			found = append(found, object)
		}
	}
	return found
}

// Find returns the first object with the ID, or nil. An empty namespace means the default one. A Helm or Argo CD hook,
// or local config, is returned only if no ordinary object has the ID. The index is built on the first call, so Find
// does not see later renames.
func (r *Run) Find(id manifest.ID) *manifest.Object {
	if r.byID == nil {
		r.byID = make(map[manifest.ID]*manifest.Object, len(r.objects))
		for _, object := range slices.Backward(r.objects) {
			id := r.ID(object)
			if later := r.byID[id]; later == nil || syncpolicy.Permanence(object) >= syncpolicy.Permanence(later) {
				r.byID[id] = object
			}
		}
	}
	return r.byID[kinds.Resolve(id, r.config.DefaultNamespace)]
}

// ID returns an object's identity, in the namespace where it will land.
func (r *Run) ID(object *manifest.Object) manifest.ID {
	return kinds.Resolve(object.ID(), r.config.DefaultNamespace)
}

// Namespace returns the namespace in which an object will land, or "" if that is unknown or none.
func (r *Run) Namespace(object *manifest.Object) string { return r.ID(object).Namespace }

// DefaultNamespace returns the namespace for objects that have none, or "".
func (r *Run) DefaultNamespace() string { return r.config.DefaultNamespace }

// Mutates reports whether the spec embeds [Mutation]. Only then may the function edit objects.
func (r *Run) Mutates() bool { return r.mutates }

// FromSources reports whether the host starts from the sources on every run, so that no step sees its own output.
func (r *Run) FromSources() bool { return r.session.FromSources }

// Selects reports whether an object is in the step's scope: selected, not skipped and not local config.
func (r *Run) Selects(object *manifest.Object) bool { return r.inScope(object) && !r.skips(object) }

// MayEdit is like [Run.IsEditable], but is for an object that the function wants to change. If a skip annotation or
// encryption prevents the change, MayEdit also tells the user, once for each object.
func (r *Run) MayEdit(object *manifest.Object) bool {
	if !r.explained[object] && r.inScope(object) {
		r.explained[object] = true
		r.explainScope(object)
	}
	return r.IsEditable(object)
}

func (r *Run) explainScope(object *manifest.Object) {
	switch {
	case r.skips(object):
		r.Infof(object.Get("metadata", "annotations", r.skipAnnotation), "skipped, as the annotation asks")
	case object.IsEncrypted():
		r.Warnf(object.Get("sops"), "not edited, since that would break its SOPS MAC; decrypt it before rendering, or exclude it")
	case r.isMeantBy(object.Node().Get("metadata", "annotations", r.skipAnnotation)):
		r.Warnf(object.Get("metadata", "annotations", r.skipAnnotation), "not skipped; did you mean %q? Write function names with commas between them", r.function)
	}
}

// isMeantBy reports whether a skip annotation that does not list the function was likely meant to.
func (r *Run) isMeantBy(skip *manifest.Node) bool {
	if skip == nil {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(string(skip.JSON())), func(c rune) bool { return strings.ContainsRune(` ,;"[]`, c) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{r.function, "true", "yes", "all", "*"}, word) || suggest.IsTypoOf(word, r.function)
	})
}

// IsEditable reports whether the step selects an object, and it is not encrypted. It adds no result.
func (r *Run) IsEditable(object *manifest.Object) bool {
	return r.Selects(object) && !object.IsEncrypted()
}

// Survey calls read, which inspects an object that may need no change. A malformed field that read meets is an error
// only if the step may edit the object. A user can therefore get past such an error by excluding the object.
func (r *Run) Survey(object *manifest.Object, read func()) {
	if r.IsEditable(object) {
		read()
	} else {
		object.IgnoreFaults(read)
	}
}

// IsApplied reports whether an object is meant to be applied to a cluster. It is false for local config, and for the
// configs of kascade's functions.
func IsApplied(object *manifest.Object) bool {
	return !object.IsLocalConfig() && object.GroupKind().Group != Group
}

func (r *Run) inScope(object *manifest.Object) bool {
	return IsApplied(object) && object.GroupKind() != r.configKind &&
		r.config.selects(object, r.Namespace(object)) && (r.outer == nil || r.outer.inScope(object))
}

func (r *Run) skips(object *manifest.Object) bool {
	return ListsName(object.Annotation(r.skipAnnotation), r.function) || r.outer != nil && r.outer.skips(object)
}

// Nested applies another step within this one's scope. That step inherits id, defaultNamespace, pruneOrphans, record
// and kinds.
func (r *Run) Nested(step *Step) {
	r.isComposite = true
	r.session.run(step, r.objects, r)
}

// Edit changes a field permanently and reports the change. It keeps no record, so the change is never undone. A nil
// value removes the field. Use Write for any value that a parent or a config may later stop asking for.
func (r *Run) Edit(field manifest.Field, value *manifest.Node, why string) bool {
	changed := field.Set(value)
	if changed && value == nil {
		r.Because(Changed).Infof(field, "removed, %s", why)
	} else if changed {
		r.Because(Changed).Infof(field, "set to %s, %s", value.JSON(), why)
	}
	return changed
}
