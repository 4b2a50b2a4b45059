// Package deployer says what Flux, Helm and Argo CD do with a change: what they prune, skip, or delete and create again. An
// owner is a Kustomization, HelmRelease or Application, and its unit is the set of objects that it deploys.
// Where possible, notes name an owner by its kind alone, as in "its Application". The notes of several clusters then read
// the same, and a report can show them once.
package deployer

import (
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/dataloss"
	"github.com/kascade/kascade/internal/plan/match"
)

// Deployers knows the owner of each unit, and what becomes of that owner.
type Deployers struct {
	*change.Set
	losses *dataloss.Finder
	// deletedOwners caches the answers of isOwnerDeleted.
	deletedOwners map[*match.Deployment]bool
	// unknownGenerators has the ApplicationSets for which kascade cannot work out every Application after the change.
	unknownGenerators map[*match.Pair]bool
}

// New returns the Deployers for a set of changes. It works out at once which owners are deleted, so that the objects can
// later be judged in parallel without writing to the maps.
func New(set *change.Set, losses *dataloss.Finder) *Deployers {
	x := &Deployers{Set: set, losses: losses, deletedOwners: map[*match.Deployment]bool{}, unknownGenerators: map[*match.Pair]bool{}}
	for _, d := range set.Deployments {
		if d.After == nil {
			x.isOwnerDeleted(d)
		} else if d.Before == nil && d.After.Unbuilt && d.After.Generator == nil && d.Source != nil {
			x.unknownGenerators[d.Source] = true
		}
	}
	return x
}
