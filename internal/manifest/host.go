package manifest

import (
	"cmp"
	"slices"
	"strings"
)

// HostAnnotation is an annotation that a host puts on each item of a ResourceList. A host is a program that runs KRM
// functions, such as kpt or kustomize. The annotation is set under both a current key and a legacy key.
type HostAnnotation struct{ Key, LegacyKey string }

// These annotations give an item's file, its place in that file, and its place in the ResourceList.
var (
	PathAnnotation  = HostAnnotation{buildPrefix + "path", "config.kubernetes.io/path"}
	IndexAnnotation = HostAnnotation{buildPrefix + "index", "config.kubernetes.io/index"}
	IDAnnotation    = HostAnnotation{buildPrefix + "id", "config.k8s.io/id"}
)

// Of returns the value that an item has under either key, or "".
func (a HostAnnotation) Of(item *Object) string {
	return cmp.Or(item.Annotation(a.Key), item.Annotation(a.LegacyKey))
}

// Set gives an item the value under both keys.
func (a HostAnnotation) Set(item *Object, value string) {
	item.Get("metadata", "annotations", a.Key).SetString(value)
	item.Get("metadata", "annotations", a.LegacyKey).SetString(value)
}

// HostPath returns the file that kpt or kustomize says the object is in, or "".
func (o *Object) HostPath() string { return PathAnnotation.Of(o) }

// ReceiveFromHost reads the annotations that kpt or kustomize has put on the items and on the config, which may be nil.
// From them it sets each object's [Object.File] and [Object.Respelled].
func ReceiveFromHost(items []*Object, config *Object) {
	underKustomize := slices.ContainsFunc(items, func(o *Object) bool {
		return o.Annotation(kustomizeIDAnnotation) != "" || o.PreviousNames() != nil
	})
	if config != nil {
		items = append(slices.Clip(items), config)
	}
	for _, object := range items {
		object.source.respelled = underKustomize
		// Messages will name the user's file, whose line numbers differ from those of the ResourceList.
		if path := object.HostPath(); path != "" {
			object.source.file, object.source.hidesLines = path, true
		}
	}
}

// IsFromHelm reports whether the file has the marks that Helm puts on what it renders.
func (f *File) IsFromHelm() bool {
	return slices.ContainsFunc(f.Objects, func(o *Object) bool { return o.Annotation(helmFileAnnotation) != "" }) ||
		slices.ContainsFunc(f.documents, func(d *document) bool { return strings.Contains("\n"+d.lead+d.text, "\n# Source: ") })
}

// ConfineBookkeeping removes the annotations of kpt and kustomize from everywhere in an edited object but
// metadata.annotations. If that map has an anchor, each alias of it holds those annotations too. Writing the object may
// replace such an alias by a copy. kpt and kustomize clean up only metadata.annotations, so their annotations would
// stay in the copy.
func (o *Object) ConfineBookkeeping() {
	metadata := o.source.node.Get("metadata")
	received := metadata.Get("annotations")
	if o.root == o.source.node || received == nil || !received.anchored && !metadata.anchored {
		return
	}
	own := o.root.Get("metadata", "annotations")
	o.Replace(withoutEntries(o.root, "", func(_, key string, value *Node) bool { return IsBookkeeping(key) && value == received.Get(key) }))
	o.Get("metadata", "annotations").Set(own)
}
