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
// A recipe is first run as a survey, which finds its inputs at little cost. In a survey, Kustomize, Helm and Sidecar note
// what they would read and return no objects. So what a recipe reads must not depend on the objects that they return.
type Tools interface {
	Sources
	// Kustomize builds the kustomization in the checkout's Dir.
	Kustomize(ctx context.Context, checkout Checkout, options KustomizeOptions) ([]*manifest.Object, error)
	// Helm renders a chart of the checkout. The objects include hooks of every sort, and have no
	// namespace unless their templates give one.
	Helm(ctx context.Context, checkout Checkout, release helm.Release) ([]*manifest.Object, error)
	// Sidecar builds the checkout's Dir as kascade's own Argo CD plugin does.
	Sidecar(ctx context.Context, checkout Checkout, options SidecarOptions) ([]*manifest.Object, error)
	// DependOnSubtree makes a file, or every file under a folder, an input of the unit.
	DependOnSubtree(path string)
	// DependOnKustomization adds to the unit's inputs every file that the kustomization in the checkout's Dir would read,
	// if there is one. A recipe that fails before it calls Kustomize calls this, so that a change to a base is still
	// noticed.
	DependOnKustomization(checkout Checkout)
	// Omit reports a part of the unit that is left out, while the rest is built.
	Omit(part *diag.Unavailable)
	// Note tells the user of something that the deployer accepts, and that is likely to be a mistake.
	Note(note diag.Diagnostic)
}

// KustomizeOptions are what a deployer adds to a kustomization's own files.
type KustomizeOptions struct {
	// Overlay has files that are added or replaced, such as the kustomization with the deployer's edits.
	Overlay workspace.Overlay
	// Unrestricted lets a kustomization load any file of the checkout.
	Unrestricted bool
	// RefusesCharts makes helmCharts an error, as it is under Flux.
	RefusesCharts bool
	// KubeVersion and APIVersions go to each entry of helmCharts that does not set its own. An empty KubeVersion means
	// the version of the default cluster.
	KubeVersion string
	APIVersions []string
}

// DefaultPipeline, in the place of a pipeline's file, asks for the default pipeline.
const DefaultPipeline = "default"

// SidecarOptions are what an Application's parameters ask of kascade's own plugin.
type SidecarOptions struct {
	// Pipeline is [DefaultPipeline], the path of a file from the checkout's Dir, or "".
	Pipeline string
	// PlainFiles chooses the files of a folder that has no Kptfile or kustomization.
	PlainFiles func(*workspace.Folder) ([]workspace.Entry, error)
}
