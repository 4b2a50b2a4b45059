package manifest

import (
	"cmp"
	"slices"
	"strings"
)

// GroupKind names a kind at any version. The core group is "".
type GroupKind struct{ Group, Kind string }

// String returns the form that kubectl takes: Deployment.apps, or Service.
func (gk GroupKind) String() string {
	if gk.Group == "" {
		return gk.Kind
	}
	return gk.Kind + "." + gk.Group
}

// ID identifies an object within a cluster.
type ID struct {
	GroupKind
	Namespace, Name string
}

// String returns the form for messages: Deployment shop/cart.
func (id ID) String() string {
	if id.Namespace == "" {
		return id.Kind + " " + id.Name
	}
	return id.Kind + " " + id.Namespace + "/" + id.Name
}

// WithoutNamespace returns the ID that an object shares with its namesakes in other namespaces.
func (id ID) WithoutNamespace() ID { return ID{GroupKind: id.GroupKind, Name: id.Name} }

// Compare orders by namespace, kind, group and name.
func (id ID) Compare(other ID) int {
	return cmp.Or(
		cmp.Compare(id.Namespace, other.Namespace), cmp.Compare(id.Kind, other.Kind),
		cmp.Compare(id.Group, other.Group), cmp.Compare(id.Name, other.Name))
}

// GroupOf returns the API group of an apiVersion.
func GroupOf(apiVersion string) string {
	group, _, found := strings.Cut(apiVersion, "/")
	if !found {
		return ""
	}
	return group
}

// KindNamedBy returns the kind that a map's apiVersion and kind keys name, as in a manifest or an object reference.
func KindNamedBy(n *Node) GroupKind {
	return GroupKind{Group: GroupOf(n.Get("apiVersion").Text()), Kind: n.Get("kind").Text()}
}

// Object is one Kubernetes object. Many goroutines may read it, or one may edit it.
type Object struct {
	root       *Node
	id         ID
	apiVersion string
	source     source
	faults     faultLog
	asides     []Aside
}

// source is where an object came from.
type source struct {
	file string
	// document is nil if the object has no text for messages to point into.
	document *document
	// node is the object's tree as it was read, before any edit.
	node *Node
	// patchable is set if the object may be written by patching the document's text.
	patchable bool
	// respelled is set by [Object.MarkRespelled].
	respelled bool
	// hidesLines is set if the text is the copy of a file that kpt or kustomize sent. Its line numbers differ from
	// those of the user's file, so messages leave them out.
	hidesLines bool
	// origins is set instead of document for an object that was rendered from a template.
	origins Origins
}

// NewObject makes an object that has no text of its own, such as a generator's output. Messages about the object name
// the given file.
func NewObject(root *Node, file string) *Object {
	object := &Object{source: source{file: file, node: root}}
	object.Replace(root)
	return object
}

// NewStandIn makes an object that has an identity and no content.
func NewStandIn(id ID) *Object { return &Object{id: id} }

// Clone returns an object whose edits do not affect o. It is cheap, since the two share their immutable nodes.
func (o *Object) Clone() *Object {
	return &Object{root: o.root, id: o.id, apiVersion: o.apiVersion, source: o.source, asides: slices.Clip(o.asides)}
}

// CloneAll returns a clone of each object.
func CloneAll(objects []*Object) []*Object {
	clones := make([]*Object, len(objects))
	for i, object := range objects {
		clones[i] = object.Clone()
	}
	return clones
}

// Replace gives the object a whole new tree, as when another program has edited it. When the object is written, only
// the text that differs from the original is changed.
func (o *Object) Replace(root *Node) {
	o.root = root
	// An item of a typed list such as RoleList may omit its apiVersion and kind, so the known ones are kept.
	o.apiVersion = cmp.Or(root.Get("apiVersion").Text(), o.apiVersion)
	metadata := root.Get("metadata")
	o.id = ID{
		GroupKind: GroupKind{Group: GroupOf(o.apiVersion), Kind: cmp.Or(root.Get("kind").Text(), o.id.Kind)},
		Namespace: metadata.Get("namespace").Text(),
		Name:      metadata.Get("name").Text(),
	}
}

// LocateAt makes messages about o point into the text of origin, the object that o was built from.
func (o *Object) LocateAt(origin *Object) {
	o.source.file, o.source.document, o.source.node = origin.source.file, origin.source.document, origin.source.node
	o.source.patchable, o.source.hidesLines, o.source.origins = false, origin.source.hidesLines, origin.source.origins
}

// LocateKeyAt is like LocateAt, but makes messages about one top-level key of o point to a field of another object. For
// example, a ConfigMap's data may have been built from the configMap field of a Kptfile. The origin must not have been
// edited, since an edited value has no position.
func (o *Object) LocateKeyAt(key string, origin Field) {
	o.LocateAt(origin.object)
	value := origin.Node()
	o.source.node = &Node{kind: Map, offset: value.offset, children: []*Node{{kind: String, text: key, offset: value.offset}, value}}
}

// Node returns the object's present tree.
func (o *Object) Node() *Node { return o.root }

// Root returns the field that is the whole object.
func (o *Object) Root() Field { return Field{object: o, root: o.root, node: o.root} }

// Get follows keys from the top of the object.
func (o *Object) Get(keys ...string) Field { return o.Root().Get(keys...) }

// ID returns the object's identity, with the namespace as written.
func (o *Object) ID() ID { return o.id }

// GroupKind returns the object's type.
func (o *Object) GroupKind() GroupKind { return o.id.GroupKind }

// APIVersion returns the object's apiVersion.
func (o *Object) APIVersion() string { return o.apiVersion }

// Name returns metadata.name, which is empty for an object that has only generateName.
func (o *Object) Name() string { return o.id.Name }

// File returns the path of the file that the object came from, as the caller gave it.
func (o *Object) File() string { return o.source.file }

// String names the object for a message.
func (o *Object) String() string {
	id := o.id
	if id.Name == "" {
		prefix := o.GenerateName()
		if prefix == "" { // A function's config needs no name.
			return id.Kind
		}
		id.Name = prefix + "*"
	}
	return id.String()
}

// IsLocalConfig reports whether the object is input to tools, and never applied.
func (o *Object) IsLocalConfig() bool {
	value := o.root.Get("metadata", "annotations", "config.kubernetes.io/local-config")
	return value != nil && value.Text() != "false" || o.id.GroupKind == GroupKind{Group: "kpt.dev", Kind: "Kptfile"}
}

// IsEncrypted reports whether SOPS has signed the object, so that any edit would break its MAC.
func (o *Object) IsEncrypted() bool { return o.root.Get("sops") != nil }
