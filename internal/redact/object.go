package redact

import "github.com/kascade/kascade/internal/manifest"

// Object returns an object's tree with "(hidden)" in place of each value that must not be shown.
func Object(object *manifest.Object) *manifest.Node { return hide(object.Node(), object.Secrecy()) }

func hide(node *manifest.Node, secrecy manifest.Secrecy) *manifest.Node {
	secrecy = secrecy.Entering(node)
	if secrecy.Hides(node) || len(secrecy.HiddenKeys(node)) > 0 {
		return manifest.NewString("(hidden)")
	}
	switch node.Kind() {
	case manifest.List:
		items := make([]*manifest.Node, node.Len())
		for i, item := range node.Items() {
			items[i] = hide(item, secrecy)
		}
		return manifest.NewList(items...)
	case manifest.Map:
		entries := make([]manifest.Entry, 0, node.Len())
		for key, value := range node.Entries() {
			entries = append(entries, manifest.Entry{Key: key, Value: hide(value, secrecy.Below(key))})
		}
		return manifest.NewMap(entries...)
	default:
		return node
	}
}

// IsSecret reports whether a value at a field is a part of a Secret that must not be shown, or holds such a part.
func IsSecret(field manifest.Field, value *manifest.Node) bool {
	secrecy, at := field.Object().Secrecy(), field.Object().Root()
	for _, segment := range field.Path() {
		if secrecy = secrecy.Entering(at.Node()); segment.IsKey() {
			secrecy = secrecy.Below(segment.Key)
		}
		at = at.Follow(manifest.Path{segment})
	}
	secrecy = secrecy.Entering(value)
	return secrecy == manifest.SecretData || secrecy == manifest.SecretValue || len(secrecy.SecretFields(value)) > 0
}
