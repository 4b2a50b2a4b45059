package deploy

import (
	"context"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/workspace"
)

// Tools are what a [Recipe] calls to build its unit.
//
// A recipe is first run as a survey, a cheap dry run that finds the unit's inputs: the files that its build reads. In a
// survey, Kustomize, Helm and Sidecar record the files that they would read, and may return no objects. A recipe must
// therefore not use their objects to decide which files it reads.
type Tools interface {
	Sources
	// Kustomize builds the kustomization in the checkout's Dir.
	Kustomize(ctx context.Context, checkout Checkout, options KustomizeOptions) ([]*manifest.Object, error)
	// Helm renders a chart in the checkout. The result includes all hooks, even test hooks. An object has a namespace only
	// if its template sets one.
	Helm(ctx context.Context, checkout Checkout, release helm.Release) ([]*manifest.Object, error)
	// Sidecar builds the checkout's Dir as kascade's own Argo CD plugin does.
	Sidecar(ctx context.Context, checkout Checkout, options SidecarOptions) ([]*manifest.Object, error)
	// DependOnSubtree makes a file, or every file under a folder, an input of the unit. For a chart's folder, it adds the
	// chart's file:// dependencies too.
	DependOnSubtree(path string)
	// DependOnKustomization adds to the unit's inputs every file that the kustomization in the checkout's Dir would read.
	// It does nothing if the folder has no kustomization. A recipe that fails before it reaches Kustomize calls this
	// method, so that a plan still notices a change to a base.
	DependOnKustomization(checkout Checkout)
	// Omit reports that a part of the unit cannot be built offline and is left out. The rest of the unit is still built.
	Omit(part *diag.Unavailable)
	// Note tells the user of a likely mistake that Flux or Argo CD would accept, such as a repeated key in a manifest.
	Note(note diag.Diagnostic)
}

// KustomizeOptions are what a deployer adds to a kustomization's own files.
type KustomizeOptions struct {
	// Overlay has in-memory files that add to or replace the real files, such as a kustomization with the deployer's edits.
	Overlay workspace.Overlay
	// Unrestricted lets a kustomization load any file of the checkout.
	Unrestricted bool
	// RefusesCharts makes a kustomization's helmCharts field an error, as it is under Flux.
	RefusesCharts bool
	// KubeVersion and APIVersions go to each entry of helmCharts that does not set its own. An empty KubeVersion means
	// the version of the default cluster.
	KubeVersion string
	APIVersions []string
}

// DefaultPipeline is the value of [SidecarOptions.Pipeline] that selects kascade's default pipeline instead of a file.
const DefaultPipeline = "default"

// SidecarOptions say how [Tools.Sidecar] builds a folder, for an Application or for a declared root.
type SidecarOptions struct {
	// Pipeline is [DefaultPipeline] or the path of a pipeline file, relative to the checkout's Dir. It is "" if the
	// Application names no pipeline.
	Pipeline string
	// PlainFiles chooses the files of a folder that has no Kptfile or kustomization.
	PlainFiles func(*workspace.Folder) ([]workspace.Entry, error)
	// IsDeclaredRoot is set for a root from the config file, and not for Argo CD's plugin. The functions then get the CRDs
	// that the user has given for the cluster, and a kustomization's helmCharts are rendered even without --enable-helm.
	IsDeclaredRoot bool
}
