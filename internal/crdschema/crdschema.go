// Package crdschema tells the mutators what a CRD allows them to write. It reads the schema itself,
// since the API server's code is too large for their images.
package crdschema

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// Index holds the schemas that the CustomResourceDefinitions of an input give, by kind and version.
type Index map[versionedKind][]*manifest.Node

type versionedKind struct{ apiVersion, kind string }

// Among returns the schemas of the CustomResourceDefinitions among the objects. A CRD that is marked as local config
// counts too, so a package can supply the schema of a CRD that it does not install.
func Among(objects []*manifest.Object) Index {
	crds := Index{}
	for _, object := range objects {
		if !kinds.IsCRD(object) {
			continue
		}
		spec, kind := object.Node().Get("spec"), kinds.DefinedKind(object)
		for _, version := range spec.Get("versions").Items() {
			if schema := version.Get("schema", "openAPIV3Schema"); schema.Kind() == manifest.Map && !spec.Get("preserveUnknownFields").IsTrue() {
				at := versionedKind{kind.Group + "/" + version.Get("name").Text(), kind.Kind}
				crds[at] = append(crds[at], schema)
			}
		}
	}
	return crds
}

// Allows reports whether the API server would store a field, and not prune it. The field, such as one key of a label
// map, need not exist yet. Allows returns true if there is no schema for the object's kind and version.
func (x Index) Allows(field manifest.Field) bool {
	for _, schema := range x.schemasOf(field.Object()) {
		if !hasPlaceFor(schema, field.Path()) {
			return false
		}
	}
	return true
}

func (x Index) schemasOf(object *manifest.Object) []*manifest.Node {
	return x[versionedKind{object.APIVersion(), object.GroupKind().Kind}]
}

// hasPlaceFor reports whether the schema keeps a field at the path. It follows the API server's rules for pruning
// unknown fields.
func hasPlaceFor(schema *manifest.Node, path manifest.Path) bool {
	keepsUnknown := false
	for i, step := range path {
		keepsUnknown = keepsUnknown || schema.Get("x-kubernetes-preserve-unknown-fields").IsTrue()
		if !step.IsKey() {
			schema = schema.Get("items") // a list's items keep unknown fields if the list does
			continue
		}
		if step.Key == "metadata" && (i == 0 || schema.Get("x-kubernetes-embedded-resource").IsTrue()) {
			return true
		}
		if kind := schema.Get("type").Text(); kind != "" && kind != "object" {
			return false
		}
		next := schemaBelow(schema, step)
		if next.Kind() != manifest.Map && !next.IsTrue() {
			return keepsUnknown
		}
		schema, keepsUnknown = next, false
	}
	return true
}
