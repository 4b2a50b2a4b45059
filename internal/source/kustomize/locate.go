package kustomize

import (
	"fmt"

	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/kascade/kascade/internal/manifest"
)

// sourceID is the identity that an object had in its source file. kustomize remembers it through every rename.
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

// addGenerated notes the objects that a kustomization will generate. Their position is the kustomization file with no line
// number, since a message that quotes the line could show a Secret's literals.
func (b *build) addGenerated(k types.Kustomization, name string) {
	for _, generator := range k.ConfigMapGenerator {
		b.addSource("v1", "ConfigMap", generator.Namespace, generator.Name, manifest.NewObject(nil, name))
	}
	for _, generator := range k.SecretGenerator {
		b.addSource("v1", "Secret", generator.Namespace, generator.Name, manifest.NewObject(nil, name))
	}
}

// scopeSources gives a kustomization its own b.unclaimed, until end is called. A source object can stay unmatched, as when
// a generator merges into an object from a file. An overlay must not mistake that leftover for the source of its own
// object. A Component shares the b.unclaimed of the kustomization that lists it, since both work on the same resources.
func (b *build) scopeSources(kind string) (end func()) {
	outer := b.unclaimed
	if kind != types.ComponentKind {
		b.unclaimed = map[sourceID][]*manifest.Object{}
	}
	return func() { b.unclaimed = outer }
}

// locate gives each new resource an object that records the file and line it came from. If no source is found, the object
// records the file that the argument fallback names. locate runs once in every kustomization, so it finds the right source
// even where two bases use one name.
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

// objectsOf returns the resources' objects, with the content that kustomize would print now. A resource keeps the same
// object for the whole build, so that what one function reports about the object still applies in later steps.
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

// refresh copies a resource's current content into its object. [build.locate] must have seen the resource. The
// content goes through JSON, as kustomize's output does, so numbers come out as kustomize would print them.
func (b *build) refresh(r *resource.Resource) error {
	root, err := manifest.Marshal(&r.RNode)
	if err != nil {
		return fmt.Errorf("%s %s: %w", r.GetKind(), r.GetName(), err)
	}
	b.objects[r].Replace(root)
	return nil
}
