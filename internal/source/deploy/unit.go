// Package deploy holds what Flux and Argo CD have in common: an object in Git names a source, and
// a controller builds that source and applies it to a cluster.
package deploy

import (
	"context"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// Deployer knows the objects of one deployment tool.
type Deployer struct {
	// Kinds are the kinds that deploy something.
	Kinds []manifest.GroupKind
	// Units returns what an object of one of those kinds deploys. It builds nothing, and gives the
	// same result for the same object and scope. What it cannot work out is a unit whose Recipe is [Unknown].
	Units func(object *manifest.Object, scope Scope) []Unit
}

// Unit is what one Kustomization, HelmRelease or Application deploys.
type Unit struct {
	// Owner is that Kustomization, HelmRelease or Application. If it was generated, as by an ApplicationSet, messages about
	// it point at the generator.
	Owner *manifest.Object
	// Generator is the object that generated the owner, or nil. IsAssumed is set if the owner was generated for a cluster
	// that nobody has declared, and that kascade guessed from the repository.
	Generator *manifest.Object
	IsAssumed bool
	// Cluster is where the objects go, if that is not where the owner is.
	Cluster string
	// Namespace is for the objects that name none.
	Namespace string
	Policy    syncpolicy.Policy
	// Version is the version of a source on another host, such as a chart's. It is "" for a source in this repository.
	Version string
	// Source says in a few words what is built, such as "apps/web" or "chart redis 1.4.2".
	Source string
	// Assumptions are the guesses that the unit rests on, each a sentence for `kascade units`.
	Assumptions []string
	Recipe      Recipe
}

// Recipe says how to build a unit. A plan compares the JSON forms of a recipe's two sides to tell whether it has changed.
// So that form must hold all that the result depends on, except the files that are read through [Tools], and it must hold
// no path of this machine.
type Recipe interface {
	// Build returns the objects as the deployer would apply them.
	Build(ctx context.Context, tools Tools) ([]*manifest.Object, error)
}

// Unknown is the recipe of a unit that cannot be worked out offline.
type Unknown struct {
	// Reason gives the cause and, after a semicolon, what would let kascade know.
	Reason string
	// Spec is the part of the owner that was not understood. A change to it is reported.
	Spec *manifest.Node
	// Folders are the folders of this repository whose files the result may depend on, as paths from its top.
	Folders []string
}

// Build fails with the reason.
func (u Unknown) Build(_ context.Context, tools Tools) ([]*manifest.Object, error) {
	for _, folder := range u.Folders {
		if checkout, err := tools.Checkout(Location{Path: folder}); err == nil {
			tools.DependOnSubtree(checkout.Dir)
		}
	}
	return nil, diag.UnavailableAt(diag.Position{}, "%s", u.Reason)
}
