package flux

import (
	"cmp"
	"context"
	"path"
	"path/filepath"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
)

// kustomization is the [deploy.Recipe] of a Flux Kustomization.
type kustomization struct {
	Source    artifact
	Path      string
	Overrides overrides
	// Variables is nil if nothing is substituted.
	Variables *variables
	Metadata  commonMetadata
	Decrypts  bool
	// Inherited lists the ${...} texts in the spec, outside postBuild, that stand for a parent Kustomization's secret or
	// unknown values. They are not variables of this Kustomization. See [placeholderKey].
	Inherited []string

	// Messages point at this position. The field is unexported to keep it out of the recipe's JSON form, so that a plan
	// does not take a moved line for a change.
	at manifest.Position
}

func (o *owner) kustomizationUnit() deploy.Unit {
	recipe := kustomization{
		Path: deploy.CleanPath(o.spec.Get("path").Text()), Overrides: overridesOf(o.spec), Variables: o.variables(),
		Metadata: commonMetadataOf(o.spec), Decrypts: o.spec.Get("decryption").Kind() == manifest.Map,
		Inherited: placeholdersIn(o.object, string(o.spec.With("postBuild", nil).YAML())), at: o.position("path"),
	}
	unit := deploy.Unit{Namespace: recipe.Overrides.Namespace, Policy: kustomizationPolicy(o.spec), Source: recipe.Path}
	var unknown *unknownSource
	if recipe.Source, unknown = o.artifactWith(kinds.FluxSourceOf(o.spec.Get("sourceRef"), o.scope.Namespace()), recipe.Path); unknown == nil {
		unknown = recipe.Source.checkPath(recipe.Path)
	}
	if unknown != nil {
		unit.Recipe = o.unknown(unknown, manifest.Entry{Key: "variables", Value: recipe.Variables.digest()})
		return unit
	}
	unit.Recipe = recipe
	unit.Source, unit.Version = recipe.Source.describe(o.scope, recipe.Path)
	return unit
}

// Build runs kustomize, substitutes variables, and returns the objects that kustomize-controller would apply.
func (k kustomization) Build(ctx context.Context, tools deploy.Tools) ([]*manifest.Object, error) {
	t, err := k.Source.open(tools, k.Path)
	if err != nil {
		return nil, diag.Locate(err, k.at)
	}
	objects, err := k.build(ctx, tools, t)
	for _, lacking := range t.lacking {
		if err != nil || lacking.overlaps(k.Path) {
			return nil, diag.Locate(lacking.cause, k.at)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := t.checkFiles(objects); err != nil {
		return nil, diag.Locate(err, k.at)
	}
	if err := k.Variables.substitute(tools, objects, k.Inherited); err != nil {
		return nil, err
	}
	for _, object := range objects {
		k.Metadata.apply(object)
		markPlaceholders(object, k.Inherited)
		if !k.Decrypts && object.GroupKind() == kinds.Secret && object.IsEncrypted() {
			tools.Omit(diag.UnavailableAt(object.Root().Position(), "%s is encrypted with SOPS, and Flux refuses that in a Kustomization with no spec.decryption; set it", object.String()).InPlace())
		}
	}
	return objects, nil
}

func (k kustomization) build(ctx context.Context, tools deploy.Tools, t *tree) ([]*manifest.Object, error) {
	checkout := t.checkout
	checkout.Dir = t.path(k.Path)
	if info, missing := t.files.Stat(checkout.Dir); missing != nil || !info.IsDir() {
		if version := k.Source.Ref.Version; version != "" && checkout.IsLocal {
			return nil, diag.ErrorAt(k.at, "the source has no folder %s; correct spec.path, or run kascade on a checkout of %s", k.Path, version)
		}
		return nil, diag.ErrorAt(k.at, "the source has no folder %s; correct spec.path", k.Path)
	}
	written, isWritten := kustomize.FileIn(t.files.Files(), checkout.Dir)
	if isWritten && t.checkKept(path.Join(k.Path, filepath.Base(written)), false) != nil {
		return nil, diag.UnavailableAt(k.at, "the source leaves out the kustomization file in %s, so Flux applies whichever manifests remain there and prunes the rest; check its spec.ignore and spec.sparseCheckout", k.Path)
	}
	needsEdit := !isWritten || !k.Overrides.isEmpty()
	edited, err := kustomize.Edit(t.files, checkout.Dir, func(file *types.Kustomization) (err error) {
		switch {
		case !isWritten:
			if file.Resources, err = t.manifestsIn(k.Path); len(file.Resources) == 0 {
				file.Namespace = "_placeholder" // kustomize refuses an empty file
			}
		case len(file.Resources) == 0:
			// kustomize refuses an empty kustomization, so Flux adds buildMetadata to any that lists no resources.
			file.BuildMetadata, needsEdit = []string{types.OriginAnnotations}, true
		}
		return cmp.Or(err, k.Overrides.apply(file, func(name string) bool { return t.files.Has(t.path(path.Join(k.Path, name))) }))
	})
	if err != nil {
		tools.DependOnKustomization(checkout)
		return nil, diag.Locate(err, k.at)
	}
	if !needsEdit {
		edited = nil // kustomize reads the original file, so messages get the right line numbers
	}
	for name, file := range edited {
		t.overlay[name] = workspace.VirtualFile{Data: file.Data, Origin: t.overlay[name].Origin}
	}
	objects, err := tools.Kustomize(ctx, checkout, deploy.KustomizeOptions{Overlay: t.overlay, Unrestricted: true, RefusesCharts: true})
	for file := range edited {
		// Line numbers in the edited kustomization match no real file, so errors point at the original file as a whole. If
		// the folder has no kustomization, they point at spec.path.
		at := k.at
		if isWritten {
			at = manifest.Position{File: t.files.Name(file)}
		}
		err = diag.Relocate(err, func(name string) bool { return name == t.files.Name(file) }, at)
	}
	return objects, err
}
