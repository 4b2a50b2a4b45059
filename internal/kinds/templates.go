package kinds

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// Product is what a template makes.
type Product uint8

// The products of templates.
const (
	// Pods also covers a KubeVirt VirtualMachineInstance, since its pod gets its labels and affinity.
	Pods Product = iota
	Jobs
	VirtualMachines
	Disks
	Claims
	Machines
)

// Access says whether a function may write to a template.
type Access uint8

// The levels of access.
const (
	Writable Access = iota
	// Immutable is a template that cannot be changed once its object exists, such as a Job's.
	Immutable
	// ReadOnly is a template that functions never write to, such as a Pod itself, a claim template or a machine template.
	ReadOnly
)

// TemplatePlace says where a kind keeps a template.
type TemplatePlace struct {
	Makes Product
	// Path leads to a block of the object. If the block is absent, the object has no template there. In the path, [] stands
	// for every item of a list.
	Path string
	// Unless is the path of a field within the block at Path. An object that sets this field has no template there.
	Unless string
	// Metadata is the path from the block at Path to the map that holds the labels and annotations. Functions create that
	// map if it is missing.
	Metadata string
	// Labels and Annotations are the keys of the label map and the annotation map within Metadata. An empty key means that
	// the kind has no such map.
	Labels, Annotations string
	// Spec is the path from the block at Path to the pod spec. It is "." if the block itself holds the pod's fields, and ""
	// if there is no pod spec.
	Spec   string
	Access Access
	// Destroys, if set, says what an edit to the template would delete for this object, or returns "".
	Destroys func(object *manifest.Node) string
}

// TemplateAt returns the place of a template with the usual metadata and spec.
func TemplateAt(makes Product, path string) TemplatePlace {
	return TemplatePlace{Makes: makes, Path: path, Metadata: "metadata", Labels: "labels", Annotations: "annotations", Spec: "spec"}
}

// PodMetadataAt returns the place of a block of labels and annotations that an operator copies to its pods.
func PodMetadataAt(path, metadata string) TemplatePlace {
	return TemplatePlace{Makes: Pods, Path: path, Metadata: metadata, Labels: "labels", Annotations: "annotations"}
}

func (p TemplatePlace) with(access Access) TemplatePlace {
	p.Access = access
	return p
}

func (p TemplatePlace) withSpec(spec string) TemplatePlace {
	p.Spec = spec
	return p
}

// podsAt returns the places of ordinary pod templates.
func podsAt(paths ...string) []TemplatePlace {
	places := make([]TemplatePlace, len(paths))
	for i, path := range paths {
		places[i] = TemplateAt(Pods, path)
	}
	return places
}

// A Pod or a VirtualMachineInstance is its own template.
var itself = []TemplatePlace{TemplateAt(Pods, "").with(ReadOnly)}

// Template is a part of an object from which a controller makes other objects.
type Template struct {
	Makes  Product
	Access Access
	// Metadata is the block that holds the labels and annotations. It need not exist yet.
	Metadata manifest.Field
	// Spec is the block with the pods' affinity, nodeSelector and containers. A VM's spec has no containers. If the kind has
	// no pod spec, Spec is the zero Field, which reads as empty.
	Spec manifest.Field

	block manifest.Field
	place *TemplatePlace
}

// Templates returns the templates that an object has. It leaves out those whose block is absent, as in a Rollout
// that uses workloadRef. A Pod and a VirtualMachineInstance are their own, read-only, template.
func (t Table) Templates(object *manifest.Object) []Template {
	return findTemplates(object.Root(), t.Of(object.GroupKind()).Templates)
}

// PodTemplates returns the templates of an object's pods.
func (t Table) PodTemplates(object *manifest.Object) []Template {
	return slices.DeleteFunc(t.Templates(object), func(template Template) bool { return template.Makes != Pods })
}

func findTemplates(from manifest.Field, places []TemplatePlace) []Template {
	var templates []Template
	for i := range places {
		place := &places[i]
		for _, block := range from.All(place.Path) {
			if !block.Exists() || place.Unless != "" && block.At(place.Unless).Exists() {
				continue
			}
			template := Template{Makes: place.Makes, Access: place.Access, Metadata: block.At(place.Metadata), block: block, place: place}
			if place.Spec != "" {
				template.Spec = block.At(place.Spec)
			}
			templates = append(templates, template)
		}
	}
	return templates
}

// HasLabels reports whether the kind has a place for labels here.
func (t Template) HasLabels() bool { return t.place.Labels != "" }

// HasAnnotations reports whether the kind has a place for annotations here.
func (t Template) HasAnnotations() bool { return t.place.Annotations != "" }

// Labels returns the template's label map, or the zero Field if [Template.HasLabels] is false.
func (t Template) Labels() manifest.Field { return t.mapAt(t.place.Labels) }

// Annotations returns the template's annotation map, or the zero Field if [Template.HasAnnotations] is false.
func (t Template) Annotations() manifest.Field { return t.mapAt(t.place.Annotations) }

func (t Template) mapAt(key string) manifest.Field {
	if key == "" {
		return manifest.Field{}
	}
	return t.Metadata.Get(key)
}

// Object returns the object that has the template.
func (t Template) Object() *manifest.Object { return t.Metadata.Object() }

// IsObject reports whether the template is the object itself, so that its metadata is the object's own.
func (t Template) IsObject() bool { return t.place.Path == "" && t.place.Metadata == "metadata" }

// Destroys says what an edit to the template would delete, or returns "".
func (t Template) Destroys() string {
	if t.place.Destroys == nil {
		return ""
	}
	return t.place.Destroys(t.Object().Node())
}

// MetadataPaths returns the paths of the fields that hold only the metadata of what the template makes.
func (t Template) MetadataPaths() []manifest.Path {
	if t.place.Metadata != "" {
		return []manifest.Path{t.Metadata.Path()}
	}
	return []manifest.Path{t.Metadata.Get(t.place.Labels).Path(), t.Metadata.Get(t.place.Annotations).Path()}
}

// Parts returns the fields whose content goes into what the template makes. For an ordinary template, that is the whole
// block. An operator's block also holds the operator's own settings, so only its labels, annotations and pod spec count.
func (t Template) Parts() []manifest.Field {
	if t.place.Metadata == "metadata" && t.place.Spec == "spec" {
		return []manifest.Field{t.block}
	}
	parts := []manifest.Field{t.Labels(), t.Annotations()}
	if t.place.Spec != "." {
		parts = append(parts, t.Spec)
	}
	return slices.DeleteFunc(parts, func(part manifest.Field) bool { return part.Object() == nil })
}
