package kpt

import (
	"slices"

	kpt "github.com/kptdev/kpt/pkg/api/kptfile/v1"
	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"

	"github.com/kascade/kascade/internal/manifest"
)

// Narrows reports whether the step has selectors or exclusions.
func (f Function) Narrows() bool { return len(f.selectors)+len(f.exclusions) > 0 }

// Selects reports whether the step's selectors and exclusions let an object through. path is the path of the object's file
// in its package. As in kpt, a selector can match it through the annotation config.kubernetes.io/path.
func (f Function) Selects(object *manifest.Object, path string) bool {
	selects := func(s kpt.Selector) bool { return matches(s, object, path) }
	excludes := func(s kpt.Selector) bool { return !s.IsEmpty() && selects(s) }
	return (len(f.selectors) == 0 || slices.ContainsFunc(f.selectors, selects)) && !slices.ContainsFunc(f.exclusions, excludes)
}

func matches(s kpt.Selector, object *manifest.Object, path string) bool {
	id, metadata := object.ID(), object.Node().Get("metadata")
	is := func(want, got string) bool { return want == "" || want == got }
	if !is(s.APIVersion, object.APIVersion()) || !is(s.Kind, id.Kind) || !is(s.Name, id.Name) || !is(s.Namespace, id.Namespace) {
		return false
	}
	for key, want := range s.Labels {
		if got := metadata.Get("labels", key); got == nil || got.Text() != want {
			return false
		}
	}
	for key, want := range s.Annotations {
		got := metadata.Get("annotations", key)
		if key == kioutil.PathAnnotation || key == "config.kubernetes.io/path" {
			got = manifest.NewString(path)
		}
		if got == nil || got.Text() != want {
			return false
		}
	}
	return true
}

func selectorsOf(list manifest.Field) []kpt.Selector {
	var selectors []kpt.Selector
	for _, item := range list.Items() {
		if item.Exists() {
			selectors = append(selectors, kpt.Selector{
				APIVersion: item.Get("apiVersion").Text(), Kind: item.Get("kind").Text(),
				Name: item.Get("name").Text(), Namespace: item.Get("namespace").Text(),
				Labels: item.Get("labels").Node().TextMap(), Annotations: item.Get("annotations").Node().TextMap(),
			})
		}
	}
	return selectors
}
