package kustomize

import (
	"fmt"

	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kascade/kascade/internal/manifest"
)

// sourceID is what kustomize remembers of an object's first identity.
type sourceID struct{ group, kind, namespace, name string }

func sourceIDOf(id resid.ResId) sourceID {
	return sourceID{id.Group, id.Kind, id.EffectiveNamespace(), id.Name}
}

func (b *build) addSource(apiVersion, kind, namespace, name string, source *manifest.Object) {
	group, version := resid.ParseGroupVersion(apiVersion)
	id := sourceIDOf(resid.NewResIdWithNamespace(resid.NewGvk(group, version, kind), name, namespace))
	b.unclaimed[id] = append(b.unclaimed[id], source)
}

// addSources notes the objects of a file that kustomize is about to read.
func (b *build) addSources(objects []*manifest.Object) {
	for _, object := range objects {
		id := object.ID()
		b.addSource(object.APIVersion(), id.Kind, id.Namespace, id.Name, object)
	}
}

// addGenerated notes the objects that a kustomization will generate. They get its name but none of
// its lines, since an excerpt could show a Secret's literals.
func (b *build) addGenerated(k types.Kustomization, name string) {
	for _, generator := range k.ConfigMapGenerator {
		b.addSource("v1", "ConfigMap", generator.Namespace, generator.Name, manifest.NewObject(nil, name))
	}
	for _, generator := range k.SecretGenerator {
		b.addSource("v1", "Secret", generator.Namespace, generator.Name, manifest.NewObject(nil, name))
	}
}

// scopeSources gives a kustomization a list of sources of its own, until end is called. A source can be left over, as
// when a generator merges into an object from a file, and an overlay must not take that for the source of its own object.
// A Component keeps the list of the kustomization that uses it, since it works on that one's resources.
func (b *build) scopeSources(kind string) (end func()) {
	outer := b.unclaimed
	if kind != types.ComponentKind {
		b.unclaimed = map[sourceID][]*manifest.Object{}
	}
	return func() { b.unclaimed = outer }
}

// locate gives each new resource an object that is located at its source. It runs once in every kustomization, so it
// finds the right source even where two bases use one name.
func (b *build) locate(resources []*resource.Resource, fallback string) {
	for _, r := range resources {
		if b.objects[r] != nil {
			continue
		}
		object := manifest.NewObject(nil, fallback)
		id := sourceIDOf(r.OrgId())
		if sources := b.unclaimed[id]; len(sources) > 0 {
			object.LocateAt(sources[len(sources)-1])
			b.unclaimed[id] = sources[:len(sources)-1]
		}
		object.MarkRespelled()
		b.objects[r] = object
	}
}

// objectsOf returns the resources' objects, with the content that kustomize would print now.
// A resource has one object for the whole build, so results and clashes follow it from step to step.
func (b *build) objectsOf(resources []*resource.Resource) ([]*manifest.Object, error) {
	top, _ := FileIn(b.files.Files(), b.root)
	b.locate(resources, b.shown(top))
	objects := make([]*manifest.Object, len(resources))
	for i, r := range resources {
		if err := b.refresh(r); err != nil {
			return nil, err
		}
		objects[i] = b.objects[r]
	}
	return objects, nil
}

// refresh gives a located resource's object the resource's content.
func (b *build) refresh(r *resource.Resource) error {
	root, err := treeOf(&r.RNode)
	if err != nil {
		return fmt.Errorf("%s %s: %w", r.GetKind(), r.GetName(), err)
	}
	b.objects[r].Replace(root)
	return nil
}

// treeOf converts a node through JSON, as kustomize does for its output, so that numbers are respelled in the same
// way.
func treeOf(node *yaml.RNode) (*manifest.Node, error) {
	text, err := node.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return manifest.ParseJSON(string(text))
}
