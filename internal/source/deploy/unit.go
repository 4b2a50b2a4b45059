// Package deploy holds what Flux and Argo CD have in common: an object in Git names a source, and
// a controller builds that source and applies it to a cluster.
package deploy

import (
	"context"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// Deployer describes one deployment tool, such as Flux or Argo CD.
type Deployer struct {
	// Kinds are the kinds that deploy something.
	Kinds []manifest.GroupKind
	// Units returns what an object of one of the Kinds deploys. It builds nothing, and gives the same result for the same
	// object and scope. If it cannot work out what is deployed, it returns a unit whose Recipe is [Unknown].
	Units func(object *manifest.Object, scope Scope) []Unit
}

// Unit is what one object deploys, such as a Flux Kustomization, a HelmRelease or an Application.
type Unit struct {
	// Owner is the object that deploys the unit. If an ApplicationSet generated the owner, messages about the owner point at
	// the ApplicationSet. If kascade cannot work out one of an ApplicationSet's generators, the owner is the ApplicationSet
	// itself.
	Owner *manifest.Object
	// Generator is the object that generated the owner, or nil. IsAssumed is set if the owner was generated for a cluster
	// that nobody has declared, and that kascade guessed from the repository.
	Generator *manifest.Object
	IsAssumed bool
	// GeneratorRefs has the URL and revision of each of the ApplicationSet's git generators that points at this repository.
	// kascade runs those generators on the local files, whichever revision they name.
	GeneratorRefs []remote.Ref
	// Cluster names the cluster that the objects go to. It is "" if they go to the owner's own cluster.
	Cluster string
	// Address is how the owner reaches the cluster, such as by a server's URL. Unlike Cluster, it stays the same when the
	// cluster gets another name. It is "" for the owner's own cluster.
	Address string
	// HasClusterSecret is set if an Argo CD cluster Secret in Git registers the cluster that the owner names.
	HasClusterSecret bool
	// Namespace is the namespace for the objects that do not set one.
	Namespace string
	Policy    syncpolicy.Policy
	// Version is the version of a source on another host, such as a chart's. It is "" for a source in this repository.
	Version string
	// Source says in a few words what is built, such as "apps/web" or "chart redis 1.4.2".
	Source string
	// Assumptions are the guesses that kascade made to work out the unit. Each is a sentence that `kascade units` prints.
	Assumptions []string
	Recipe      Recipe
}

// Recipe says how to build a unit. To tell whether a recipe has changed, a plan compares its JSON form before and after the
// change. The JSON form must therefore hold everything that the result depends on, except the files that are read through
// [Tools]. It must not hold a path on this machine.
type Recipe interface {
	// Build returns the objects as the deployer would apply them.
	Build(ctx context.Context, tools Tools) ([]*manifest.Object, error)
}

// Substituter is a [Recipe] that fills in variables after the build, as a Flux Kustomization does.
type Substituter interface {
	// VariablesWith returns the names of the variables whose value equals the given text.
	VariablesWith(value string) []string
}

// Unknown is the recipe of a unit that cannot be worked out offline.
type Unknown struct {
	// Reason gives the cause and then, after a semicolon, the remedy.
	Reason string
	// Spec is the part of the unit's owner that kascade could not work out. A plan reports any change to Spec.
	Spec *manifest.Node
	// Folders lists the folders that the result may depend on, as paths from the top of this repository.
	Folders []string
}

// Build always fails with the Reason. It first makes the Folders inputs of the unit, so that a plan notices an edit there.
func (u Unknown) Build(_ context.Context, tools Tools) ([]*manifest.Object, error) {
	for _, folder := range u.Folders {
		if checkout, err := tools.Checkout(Location{Path: folder}); err == nil {
			tools.DependOnSubtree(checkout.Dir)
		}
	}
	return nil, diag.UnavailableAt(diag.Position{}, "%s", u.Reason)
}
