package flux

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
)

// overrides are what a Kustomization or a post-renderer writes into a kustomization file.
type overrides struct {
	Namespace, NamePrefix, NameSuffix string
	Patches                           []types.Patch
	Images                            []types.Image
	Components, BuildMetadata         []string
	IgnoresMissingComponents          bool
}

func overridesOf(spec *manifest.Node) overrides {
	o := overrides{
		Namespace: spec.Get("targetNamespace").Text(), NamePrefix: spec.Get("namePrefix").Text(), NameSuffix: spec.Get("nameSuffix").Text(),
		Components: spec.Get("components").Texts(), IgnoresMissingComponents: spec.Get("ignoreMissingComponents").IsTrue(),
		BuildMetadata: spec.Get("buildMetadata").Texts(),
	}
	// The beta APIs also have patchesStrategicMerge and patchesJson6902. Their patches are YAML values, not strings.
	for _, patch := range spec.Get("patchesStrategicMerge").Items() {
		o.Patches = append(o.Patches, types.Patch{Patch: string(patch.YAML())})
	}
	for _, patch := range spec.Get("patches").Items() {
		o.Patches = append(o.Patches, types.Patch{Patch: patch.Get("patch").Text(), Target: selectorOf(patch.Get("target"))})
	}
	for _, patch := range spec.Get("patchesJson6902").Items() {
		o.Patches = append(o.Patches, types.Patch{Patch: string(patch.Get("patch").JSON()), Target: selectorOf(patch.Get("target"))})
	}
	for _, image := range spec.Get("images").Items() {
		o.Images = append(o.Images, types.Image{
			Name: image.Get("name").Text(), NewName: image.Get("newName").Text(), NewTag: image.Get("newTag").Text(), Digest: image.Get("digest").Text(),
		})
	}
	return o
}

func selectorOf(target *manifest.Node) *types.Selector {
	if target.Kind() != manifest.Map {
		return nil
	}
	field := func(name string) string { return target.Get(name).Text() }
	return &types.Selector{
		ResId:         resid.ResId{Gvk: resid.Gvk{Group: field("group"), Version: field("version"), Kind: field("kind")}, Name: field("name"), Namespace: field("namespace")},
		LabelSelector: field("labelSelector"), AnnotationSelector: field("annotationSelector"),
	}
}

func (o overrides) isEmpty() bool { return reflect.ValueOf(o).IsZero() }

// apply writes the overrides into a kustomization. exists reports whether a component's folder exists.
func (o overrides) apply(file *types.Kustomization, exists func(path string) bool) error {
	file.Namespace = cmp.Or(o.Namespace, file.Namespace)
	file.NamePrefix, file.NameSuffix = cmp.Or(o.NamePrefix, file.NamePrefix), cmp.Or(o.NameSuffix, file.NameSuffix)
	file.Patches = append(file.Patches, o.Patches...)
	if len(o.BuildMetadata) > 0 {
		file.BuildMetadata = o.BuildMetadata
	}
	for _, component := range o.Components {
		switch {
		case path.IsAbs(component) || strings.Contains(component, ":") || strings.HasPrefix(component, "github.com/"):
			return diag.Errorf("spec.components has an address or an absolute path, which Flux refuses; give a path from spec.path")
		case exists(component):
			file.Components = append(file.Components, component)
		case !o.IgnoresMissingComponents:
			return diag.Errorf("the source has no component %s; give its path from spec.path, or set spec.ignoreMissingComponents", component)
		}
	}
	for _, image := range o.Images {
		i := slices.IndexFunc(file.Images, func(written types.Image) bool { return written.Name == image.Name })
		if i < 0 {
			file.Images = append(file.Images, image)
			continue
		}
		// Both spec.images and the kustomization have an entry for this image. kascade merges them field by field, as late
		// releases of Flux 2.9 do. Earlier releases replace the kustomization's whole entry.
		file.Images[i].NewName = cmp.Or(image.NewName, file.Images[i].NewName)
		if image.NewTag != "" || image.Digest != "" {
			file.Images[i].NewTag, file.Images[i].Digest = image.NewTag, image.Digest
		}
	}
	return nil
}
