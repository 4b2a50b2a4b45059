package sdk

import (
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/view"
)

// Run is one application of a function to its input. Neither it nor its objects may be kept after Apply
// returns, or used by several goroutines.
type Run view.View

func (r *Run) view() *view.View { return (*view.View)(r) }
func (r *Run) engine() *krm.Run { return r.view().Run() }

// Targets returns the objects that the function is to work on, in order. It leaves out the objects that the config's
// select and exclude rule out, and those whose skip annotation names the function. It also leaves out local config,
// which is any object marked config.kubernetes.io/local-config.
func (r *Run) Targets() []Object {
	var targets []Object
	for _, object := range r.engine().Objects() {
		if r.engine().Selects(object) {
			targets = append(targets, Object{r, object})
		}
	}
	return targets
}

// Objects returns the whole input, in order. Look for parents here, since they need not be targets.
func (r *Run) Objects() []Object {
	objects := make([]Object, len(r.engine().Objects()))
	for i, object := range r.engine().Objects() {
		objects[i] = Object{r, object}
	}
	return objects
}

// Find returns the object of the input that has the kind, namespace and name. The namespace is "" for a cluster-scoped
// kind. If kustomize or machine-template-hasher has renamed an object, Find also finds the object by its former name,
// provided that only one object had that name.
func (r *Run) Find(kind GroupKind, namespace, name string) (object Object, found bool) {
	id := manifest.ID{GroupKind: manifest.GroupKind(kind), Namespace: namespace, Name: name}
	referents := r.engine().Referents(manifest.NewStandIn(id), id)
	if len(referents) == 0 {
		referents = r.engine().HashedFrom(id)
	}
	if len(referents) == 1 {
		return Object{r, referents[0]}, true
	}
	return Object{}, false
}

// Parent is what asks for a value: an [Object], or [FromConfig].
//
// A value is undone once its parent no longer asks for it. While the parent is missing from the input, as when
// only one folder is rendered, the value stays with a warning, unless the config sets pruneOrphans.
type Parent interface {
	parent() krm.Parent
}

// FromConfig is the parent of a value that comes from the function's config, or from the function itself.
const FromConfig = fromConfig(0)

type fromConfig int

func (fromConfig) parent() krm.Parent { return krm.Literal }

// Set asks for a field to have a value, and makes the maps above it as needed. It reports the change.
// A map or a list replaces the whole of the old one, so set the smallest field that will do.
//
// Set does nothing for an empty [Value], or in an object that is not a target. It leaves an object that SOPS has
// encrypted unchanged, with a warning. An edit to a Secret's data is an error, since the undo record would reveal the
// data.
func (r *Run) Set(parent Parent, field Field, value Value) {
	if r.isAsked(field, value) {
		r.view().Set(parent.parent(), field.shown, value.node)
	}
}

// Append asks for a list to hold an item, and adds it at the end unless an equal one is there.
// In all else it is like [Run.Set].
//
// Kubernetes identifies containers, volumes, env and the like by name, and volumeMounts by path. If such a list already
// has a different item with the same name or path, that item stays, and Append only warns. To override the item, set
// its fields.
func (r *Run) Append(parent Parent, list Field, item Value) {
	if r.isAsked(list, item) {
		r.view().Append(parent.parent(), list.shown, item.node)
	}
}

// isAsked reports whether there is both a value and a place for it.
func (r *Run) isAsked(field Field, value Value) bool {
	switch {
	case value.err != nil:
		r.Errorf(field, "the function's value for it cannot be encoded: %v", value.err)
	case value.node.Kind() == manifest.Null:
	case field.owner == Object{}:
		r.Errorf(field, "the function edits the zero Field, which is in no object")
	case field.shown.Object() != nil:
		return true
	case r.engine().MayEdit(field.owner.object):
		r.Warnf(field, "a value is left out, since the pod template of this kind has no place for it")
	}
	return false
}

// Infof reports something that needs no action. See [Run.Errorf].
func (r *Run) Infof(at Field, format string, args ...any) {
	r.engine().Infof(at.locate(), format, args...)
}

// Warnf reports something that the user should look at. Warnings that have the same format string are shown as one
// group. See [Run.Errorf].
func (r *Run) Warnf(at Field, format string, args ...any) {
	r.engine().Warnf(at.locate(), format, args...)
}

// Errorf reports something that fails the run, so that no object changes. The function should carry on after calling
// it, to report the other errors too.
//
// The format gives the cause and, after a semicolon, the remedy. The file, the object and the field are taken from the
// argument at. Pass the zero Field for a message about no object. Never put Secret data in a message.
func (r *Run) Errorf(at Field, format string, args ...any) {
	r.engine().Errorf(at.locate(), format, args...)
}
