package sdk

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// GroupKind names a kind at any version. The core group is "".
type GroupKind struct {
	Group, Kind string
}

// Object is one object of a run's input. It is comparable, so it can be the key of a map. Do not use the zero Object,
// which [Run.Find] returns when it finds nothing.
type Object struct {
	run    *Run
	object *manifest.Object
}

func (o Object) parent() krm.Parent { return krm.ParentOf(o.object) }

// GroupKind returns the object's kind.
func (o Object) GroupKind() GroupKind { return GroupKind(o.object.GroupKind()) }

// Name returns the object's name.
func (o Object) Name() string { return o.object.Name() }

// Namespace returns the namespace in which the object will land: its own, or else the config's defaultNamespace.
// It returns "" if that is unknown, or the kind has none.
func (o Object) Namespace() string { return o.run.engine().Namespace(o.object) }

// String names the object for a message: Deployment shop/cart.
func (o Object) String() string { return o.object.String() }

// Matches reports whether the object agrees with a selector, such as one in the function's spec.
func (o Object) Matches(selector Selector) bool {
	// Labels are matched against the copy that the function reads. The rest is matched against the original, since only
	// the original knows the names that the object had before kustomize renamed it.
	labels := Selector{Labels: selector.Labels}
	selector.Labels = nil
	return selector.Matches(o.object, o.Namespace()) && labels.Matches(o.run.view().Copy(o.object), "")
}

// Get follows keys from the top of the object. With none, it returns the whole object.
func (o Object) Get(keys ...string) Field { return Field{o, o.run.view().Copy(o.object).Get(keys...)} }

// Labels returns metadata.labels.
func (o Object) Labels() Field { return o.Get("metadata", "labels") }

// Annotations returns metadata.annotations, without the functions' undo records and the annotations that kpt and
// kustomize add for their own use.
func (o Object) Annotations() Field { return o.Get("metadata", "annotations") }

// PodTemplate is a place where an object describes pods.
//
// Some operators' kinds have no place for the pods' labels, annotations or spec. Such a field reads as empty, and an
// edit to it gives a warning.
type PodTemplate struct {
	// Labels and Annotations are those that the pods get.
	Labels, Annotations Field
	// Spec is the pod spec, with the affinity, nodeSelector, tolerations and, unless the pod runs a VM, containers.
	Spec Field
	// OnEdit is what an edit does once the object is in a cluster: [Restart] for a Deployment, [NextPod] for a CronJob,
	// and [Reject] for a Job or a Pod.
	OnEdit OnEdit
}

// PodTemplates returns the object's pod templates. Its kind must be one that kascade knows, or that the config's kinds
// setting describes. A Pod is its own template.
func (o Object) PodTemplates() []PodTemplate {
	table := o.run.engine().Kinds()
	var templates []PodTemplate
	for _, t := range table.PodTemplates(o.run.view().Copy(o.object)) {
		if t.Access == kinds.ReadOnly && o.object.GroupKind() != kinds.Pod {
			continue
		}
		templates = append(templates, PodTemplate{
			Labels: Field{o, t.Labels()}, Annotations: Field{o, t.Annotations()}, Spec: Field{o, t.Spec},
			OnEdit: onEditOf(t, table.Of(o.object.GroupKind()).OnEdit),
		})
	}
	return templates
}

func onEditOf(template kinds.Template, controller kinds.OnEdit) OnEdit {
	switch {
	case template.Access != kinds.Writable || controller == kinds.Refuses:
		return Reject
	case controller == kinds.RestartsPods:
		return Restart
	default:
		return NextPod
	}
}
