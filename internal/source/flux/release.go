package flux

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// release is the [deploy.Recipe] of a HelmRelease.
type release struct {
	Chart                        chart
	Name, Namespace, KubeVersion string
	Values                       values
	SkipsCRDs, SkipsSchema       bool
	PostRenderers                []overrides
	// SparesHooks is set if hooks do not go through the post-renderers.
	SparesHooks bool
	Metadata    commonMetadata

	// Messages point at these positions. The fields are unexported to keep them out of the recipe's JSON form, so that a
	// plan does not take a moved line for a change.
	at, postRenderersAt manifest.Position
}

func (o *owner) releaseUnit() deploy.Unit {
	install, upgrade := o.spec.Get("install"), o.spec.Get("upgrade")
	namespace := cmp.Or(o.spec.Get("targetNamespace").Text(), o.scope.Namespace())
	recipe := release{
		Name: o.releaseName(), Namespace: cmp.Or(namespace, "default"), KubeVersion: deploy.KubeVersionOf(o.remoteCluster(), o.scope), Values: o.values(),
		SkipsCRDs:   (install.Get("crds").Text() == "Skip" || install.Get("skipCRDs").IsTrue()) && cmp.Or(upgrade.Get("crds").Text(), "Skip") == "Skip",
		SkipsSchema: install.Get("disableSchemaValidation").IsTrue() || upgrade.Get("disableSchemaValidation").IsTrue(),
		SparesHooks: o.spec.Get("postRenderStrategy").Text() == "nohooks", Metadata: commonMetadataOf(o.spec),
		at: o.position("chart"), postRenderersAt: o.position("postRenderers"),
	}
	if o.spec.Get("chartRef") != nil {
		recipe.at = o.position("chartRef")
	}
	for _, renderer := range o.spec.Get("postRenderers").Items() {
		if edits := overridesOf(renderer.Get("kustomize")); !edits.isEmpty() {
			recipe.PostRenderers = append(recipe.PostRenderers, overrides{Patches: edits.Patches, Images: edits.Images})
		}
	}
	unit := deploy.Unit{Namespace: namespace, Policy: o.releasePolicy(namespace, recipe.Name)}
	var unknown *unknownSource
	if recipe.Chart, unknown = o.chart(); unknown != nil {
		unit.Source, unit.Version = "a chart", recipe.Chart.Source.Ref.Version
		unit.Recipe = o.unknown(unknown, manifest.Entry{Key: "inputs", Value: digestOf(recipe)})
		return unit
	}
	unit.Recipe = recipe
	unit.Source, unit.Version = recipe.Chart.describe(o.scope)
	if upgrade.Get("chartNameChangeStrategy").Text() != "InPlaceUpdate" {
		unit.Policy.Chart = recipe.Chart.name(o.scope)
	}
	return unit
}

func (o *owner) releaseName() string {
	name := o.object.Name()
	if target := o.spec.Get("targetNamespace").Text(); target != "" {
		name = target + "-" + name
	}
	const longest, digestLength = 53, 12
	if name = cmp.Or(o.spec.Get("releaseName").Text(), name); len(name) <= longest {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return name[:longest-digestLength-1] + "-" + hex.EncodeToString(sum[:])[:digestLength]
}

// Build renders and post-renders the chart, and returns the objects that helm-controller would apply.
func (r release) Build(ctx context.Context, tools deploy.Tools) ([]*manifest.Object, error) {
	if r.Values.Fault != nil {
		return nil, diag.Locate(r.Values.Fault, r.Values.at)
	}
	checkout, asked, err := r.Chart.open(tools)
	if err != nil {
		return nil, diag.Locate(err, r.at)
	}
	asked.Name, asked.Namespace, asked.KubeVersion, asked.Values = r.Name, r.Namespace, r.KubeVersion, r.Values.Layers
	asked.SkipCRDs, asked.SkipSchema = r.SkipsCRDs, r.SkipsSchema || r.Values.IsPartial
	objects, err := tools.Helm(ctx, checkout, asked)
	if fault, isFault := errors.AsType[*diag.Diagnostic](err); isFault && r.Values.IsPartial {
		return nil, diag.UnavailableAt(r.at, "some values are secret or not in Git, and without them the chart does not render: %s", fault.Error())
	}
	if err != nil {
		return nil, diag.Locate(err, r.at)
	}
	r.Values.report(tools)
	if objects, err = r.postRender(ctx, tools, objects); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(objects, syncpolicy.RunsOnlyInHelmTest), nil
}

func (r release) postRender(ctx context.Context, tools deploy.Tools, objects []*manifest.Object) ([]*manifest.Object, error) {
	var reached []*manifest.Object
	for _, object := range objects {
		if !syncpolicy.IsInCRDsFolder(object) && (!r.SparesHooks || !syncpolicy.IsHelmHook(object)) {
			reached = append(reached, object)
		}
	}
	deleted := map[*manifest.Object]bool{}
	for _, edits := range r.PostRenderers {
		if err := edits.editObjects(ctx, tools, reached, deleted); err != nil {
			return nil, diag.Relocate(err, isVirtual, r.postRenderersAt)
		}
	}
	for _, object := range reached {
		r.Metadata.apply(object)
	}
	return slices.DeleteFunc(objects, func(object *manifest.Object) bool { return deleted[object] }), nil
}
