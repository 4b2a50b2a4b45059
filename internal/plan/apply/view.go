package apply

import (
	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// content returns the part of an object that a plan compares. It drops the fields that the cluster adds. It also drops
// apiVersion, kind and namespace, which are handled elsewhere. The name comes from the manifest, since the stored object may
// have a generated name or the earlier object's name.
func content(root *manifest.Node, written *manifest.Object) *manifest.Node {
	own := func(metadata *manifest.Node) *manifest.Node {
		if annotations := metadata.Get("annotations"); annotations.Kind() == manifest.Map && annotations.Len() == 0 {
			metadata = metadata.With("annotations", nil)
		}
		return metadata.With("name", written.Node().Get("metadata", "name"))
	}
	return within("metadata", drop("namespace"), own)(drop("apiVersion", "kind")(authored(root, written.GroupKind())))
}

// view returns a stored object in the form that a plan compares. It records in filled each key that the server added and the
// manifest does not have.
func (r Request) view(stored *manifest.Node, written *manifest.Object, filled implied) *manifest.Node {
	kind := written.GroupKind()
	t := tidier{filled: filled, isCustom: apiserver.IsCustom(kind), keepsEmptyLists: kind == kinds.CustomResourceDefinition}
	if template := stored.Get("spec", "template"); t.isCustom && r.Compares != 0 && template.Kind() == manifest.Map {
		t.keepsUnits = r.Compares == kinds.ByStoredText
		stored = stored.With("spec", stored.Get("spec").With("template", r.Server.DefaultPodTemplate(template, t.keepsUnits)))
	}
	stored, root := content(stored, written), written.Node()
	switch kind {
	case kinds.Secret:
		root = root.With("data", stored.Get("data")) // Data that the manifest gives as stringData must not count as a default.
	case kinds.StatefulSet:
		// The server ignores the type and status of a claim template.
		stored = within("spec", func(spec *manifest.Node) *manifest.Node {
			return withItems(spec, "volumeClaimTemplates", drop("apiVersion", "kind", "status"))
		})(stored)
	}
	return t.tidy(stored, root, "")
}

// slot is a key in one map.
type slot struct {
	container *manifest.Node
	key       string
}

// implied has the slots that the server filled in with a default, as the manifest did not set them.
type implied map[slot]bool

func (filled implied) has(container *manifest.Node, key string) bool {
	// The server stores a pod's account as both serviceAccount and serviceAccountName. Only serviceAccountName is compared,
	// so that one edit shows as one field.
	if filled != nil && (key == "serviceAccount" || key == "serviceAccountName") && container.Get("containers") != nil {
		return key == "serviceAccount" && container.Get("serviceAccountName") != nil
	}
	return filled[slot{container, key}]
}

// tidier removes from a stored object the values that mean the same as an absent field, such as `labels: {}`. It also puts
// the object's keys in the manifest's order.
type tidier struct {
	filled                                implied
	isCustom, keepsUnits, keepsEmptyLists bool
	// keepsNulls is set within the values of a Helm chart, where a null removes a default of the chart.
	keepsNulls bool
}

func (t tidier) tidy(stored, written *manifest.Node, key string) *manifest.Node {
	switch stored.Kind() {
	case manifest.Map:
		return t.tidyMap(stored, written, key)
	case manifest.List:
		items := make([]*manifest.Node, stored.Len())
		for i, item := range stored.Items() {
			if written.Len() == stored.Len() || written.Len() == 0 {
				items[i] = t.tidy(item, written.Item(i), "")
			} else { // The lists differ in length, so the stored item cannot be paired with an item of the manifest.
				items[i] = t.tidy(item, item, "")
			}
		}
		return manifest.NewList(items...)
	default:
		return stored
	}
}

func (t tidier) tidyMap(stored, written *manifest.Node, own string) *manifest.Node {
	t.keepsNulls = t.keepsNulls || t.isCustom && (own == "values" || own == "valuesObject")
	entries := make([]manifest.Entry, 0, stored.Len())
	inStored, inWritten := stored.Lookup(), written.Lookup()
	add := func(key string) {
		value := t.tidy(inStored(key), inWritten(key), key)
		if t.isCustom && !t.keepsUnits && own == "resources" && (key == "requests" || key == "limits") {
			value = respelled(value)
		}
		if !t.meansNothing(key, value) {
			entries = append(entries, manifest.Entry{Key: key, Value: value})
		}
	}
	for key := range written.Entries() {
		add(key)
	}
	for key := range stored.Entries() {
		if inWritten(key) == nil {
			add(key)
		}
	}
	result := manifest.NewMap(entries...)
	for _, entry := range entries {
		if inWritten(entry.Key).Kind() == manifest.Null && entry.Value.Kind() != manifest.Null {
			t.filled[slot{result, entry.Key}] = true
		}
	}
	return result
}

// meansNothing reports whether a value is the same as an absent one. An empty map may switch a feature on, so it is taken as
// absent only under a few well-known keys, such as labels.
func (t tidier) meansNothing(key string, value *manifest.Node) bool {
	switch {
	case value.Kind() == manifest.Null:
		return value == nil || !t.keepsNulls
	case value.IsScalar() || value.Len() > 0:
		return false
	case value.Kind() == manifest.List:
		return !t.isCustom && !t.keepsEmptyLists
	}
	switch key {
	case "metadata", "labels", "annotations":
		return true
	case "matchLabels", "resources", "requests", "limits":
		return t.isCustom
	default:
		return false
	}
}

func respelled(amounts *manifest.Node) *manifest.Node {
	for name, amount := range amounts.Entries() {
		amounts = amounts.With(name, apiserver.Respell(amount))
	}
	return amounts
}
