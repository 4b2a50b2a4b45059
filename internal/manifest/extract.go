package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
)

// isList reports whether a value is a List or a typed list such as RoleList.
// A kind that ends in List and has no items field, such as an AllowList, is an ordinary object.
func isList(n *Node) bool {
	items := n.Get("items")
	return strings.HasSuffix(n.Get("kind").Text(), "List") && items != nil && (items.kind == List || items.kind == Null)
}

// looksLikeManifest tells a manifest, even a broken one, from other YAML such as a values.yaml. A manifest has two of the
// keys apiVersion, kind and metadata, or one of them beside spec. A List of manifests counts too. Those three keys do not
// count if their value is a list, since a website's search index may hold {"kind": ["intro.html"], "metadata":
// ["labels.html"]}.
func looksLikeManifest(n *Node) bool {
	count := 0
	for key, value := range n.Entries() {
		if slices.Contains([]string{"apiversion", "kind", "metadata"}, strings.ToLower(key)) && value.Kind() != List {
			count++
		}
	}
	return count >= 2 || n.Get("spec") != nil && count == 1 || listsManifests(n)
}

// listsManifests recognises a list by its items, since kustomize also reads a List that has no apiVersion.
func listsManifests(n *Node) bool {
	return isList(n) && slices.ContainsFunc(n.Get("items").children, func(item *Node) bool {
		return item.Get("metadata") != nil || looksLikeManifest(item)
	})
}

// misshapen returns an error for a list or a string that was clearly meant as a manifest, and nil for any other value.
func misshapen(n *Node) error {
	switch {
	case n.Kind() == List && slices.ContainsFunc(n.children, func(item *Node) bool { return item.Get("apiVersion") != nil && item.Get("kind") != nil }):
		return diag.Errorf("this is a bare list of manifests, which kubectl refuses; make them the items of a v1 List, or separate documents")
	case n.Kind() == String && manifestKeys.MatchString(n.text):
		return diag.Errorf("the whole document reads as one string; put an ordinary space after each key's colon")
	}
	return nil
}

// isToolConfig reports whether a value only looks like a manifest, and is really the config file of a program,
// such as a kubeconfig or a skaffold.yaml.
func isToolConfig(n *Node) bool {
	apiVersion := n.Get("apiVersion").Text()
	if apiVersion == "" && n.Get("metadata", "type") != nil && n.Get("metadata", "id") != nil { // This is a resource of Talos or Omni.
		return true
	}
	group := GroupOf(apiVersion)
	return n.Get("metadata", "name") == nil && (strings.HasSuffix(group, ".config.k8s.io") ||
		group == "kind.x-k8s.io" || group == "kubeadm.k8s.io" || group == "audit.k8s.io" ||
		(apiVersion == "v1" || group == "kascade.dev") && n.Get("kind").Text() == "Config") || group == "skaffold"
}

// extract collects the objects in n, which is an object or a list of them. list is the list that holds n, or nil.
// An item of a typed list such as RoleList may omit its apiVersion and kind, which then follow from the list.
func (d *document) extract(n, list *Node) {
	if isList(n) {
		for _, item := range n.Get("items").Items() {
			d.extract(item, n)
		}
		return
	}
	if isToolConfig(n) {
		return
	}
	object := &Object{source: source{file: d.path, document: d, node: n, patchable: true}}
	if kind := strings.TrimSuffix(list.Get("kind").Text(), "List"); kind != "" {
		object.apiVersion, object.id.Kind = list.Get("apiVersion").Text(), kind
	}
	object.Replace(n)
	if err := object.CheckIdentity(); err != nil {
		d.err = cmp.Or(d.err, err)
		return
	}
	d.objects = append(d.objects, object)
}

// CheckIdentity returns an error unless the object has an apiVersion, a kind and a name.
func (o *Object) CheckIdentity() *Error {
	metadata := o.root.Get("metadata")
	subject := "the manifest"
	if o.id.Name != "" {
		subject = strings.TrimSpace(o.id.String())
	} else if o.id.Kind != "" {
		subject = o.id.Kind
	}
	fail := func(at Field, format string, args ...any) *Error {
		return diag.ErrorAt(at.Position(), "%s: %v", subject, diag.Errorf(format, args...))
	}
	switch {
	case o.root.Kind() != Map:
		return fail(o.Root(), "it is %s, where an object is needed; give it apiVersion, kind and metadata", o.root.Kind())
	case o.apiVersion == "":
		return fail(o.Root(), "apiVersion is missing or is not text; add it, in this spelling")
	case o.id.Kind == "":
		return fail(o.Root(), "kind is missing or is not text; add it, in this spelling")
	case metadata.Kind() != Map && metadata.Kind() != Null:
		return fail(o.Get("metadata"), "metadata is %s, where a map is needed; put name under it", metadata.Kind())
	case o.id.Name == "" && o.GenerateName() == "":
		return fail(o.Get("metadata", "name"), "metadata.name is missing or is not text; give the object a name")
	case metadata.Get("namespace").Kind() >= Map:
		return fail(o.Get("metadata", "namespace"), "metadata.namespace is not text; make it a string")
	}
	return nil
}
