package flux

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// instance is the [deploy.Recipe] of a FluxInstance. It builds the source and the Kustomization that the Flux Operator
// creates for spec.sync. It does not build Flux's own controllers.
type instance struct {
	Objects []*manifest.Node
	Patches []types.Patch

	owner *manifest.Object
	at    manifest.Position
}

func (o *owner) instanceUnit() deploy.Unit {
	sync, namespace := o.spec.Get("sync"), cmp.Or(o.scope.Namespace(), bootstrapName)
	kind, name := sync.Get("kind").Text(), cmp.Or(sync.Get("name").Text(), namespace)
	text := func(key, value string) manifest.Entry {
		return manifest.Entry{Key: key, Value: manifest.NewString(value)}
	}
	nested := func(key string, entries ...manifest.Entry) manifest.Entry {
		return manifest.Entry{Key: key, Value: manifest.NewMap(entries...)}
	}
	object := func(group, kind string, spec ...manifest.Entry) *manifest.Node {
		return manifest.NewMap(text("apiVersion", group+"/v1"), text("kind", kind), nested("metadata", text("name", name), text("namespace", namespace)), nested("spec", spec...))
	}
	url, ref := sync.Get("url").Text(), sync.Get("ref").Text()
	source := []manifest.Entry{text("interval", cmp.Or(sync.Get("interval").Text(), "1m"))}
	switch kind {
	case gitRepository:
		source = append(source, text("url", url), nested("ref", text("name", ref)))
	case ociRepository:
		source = append(source, text("url", url), nested("ref", text("tag", ref)))
	default:
		source = append(source, text("endpoint", url), text("bucketName", ref))
	}
	recipe := instance{owner: o.object, at: o.position("kustomize"), Objects: []*manifest.Node{
		object(kinds.FluxSourceGroup, kind, source...),
		object(kinds.FluxKustomization.Group, kinds.FluxKustomization.Kind, text("interval", "10m"), text("path", sync.Get("path").Text()),
			manifest.Entry{Key: "prune", Value: manifest.NewBool(true)}, nested("sourceRef", text("kind", kind), text("name", name))),
	}}
	recipe.Patches = patchesFor(overridesOf(o.spec.Get("kustomize")).Patches, kind, kinds.FluxKustomization.Kind)
	return deploy.Unit{Namespace: namespace, Policy: operatorPolicy(false), Recipe: recipe, Source: "the sync of " + remote.WithoutCredentials(url)}
}

// patchesFor returns the patches that can apply to an object of one of the kinds. Most of a FluxInstance's patches are for
// Flux's own controllers, which kascade does not build.
func patchesFor(patches []types.Patch, kindNames ...string) (kept []types.Patch) {
	for _, patch := range patches {
		if patch.Target != nil {
			pattern, err := regexp.Compile("^(?:" + cmp.Or(patch.Target.Kind, ".*") + ")$")
			if err == nil && slices.ContainsFunc(kindNames, pattern.MatchString) {
				kept = append(kept, patch)
			}
			continue
		}
		// If a patch has no target, each of its documents names the object to patch. A patch that is not valid YAML is
		// dropped.
		documents, _ := new(manifest.Lenient).ParseDocuments("", []byte(patch.Patch))
		for _, document := range documents {
			if slices.Contains(kindNames, document.Node().Get("kind").Text()) {
				kept = append(kept, types.Patch{Patch: string(document.Node().YAML())})
			}
		}
	}
	return kept
}

// Build returns the source and the Kustomization. Messages about them name the FluxInstance's file.
func (i instance) Build(ctx context.Context, tools deploy.Tools) ([]*manifest.Object, error) {
	var objects []*manifest.Object
	for _, root := range i.Objects {
		objects = append(objects, manifest.NewObject(root, i.owner.File()))
	}
	if len(i.Patches) == 0 {
		return objects, nil
	}
	deleted := map[*manifest.Object]bool{}
	if err := (overrides{Patches: i.Patches}).editObjects(ctx, tools, objects, deleted); err != nil {
		return nil, diag.Relocate(err, isVirtual, i.at)
	}
	return slices.DeleteFunc(objects, func(object *manifest.Object) bool { return deleted[object] }), nil
}

func operatorPolicy(cascades bool) syncpolicy.Policy {
	return syncpolicy.Policy{Tool: syncpolicy.Flux, Prunes: true, Cascades: cascades, ServerSide: true}
}
