// Package assess works out what happens to every object. A judge is a package that knows one aspect of a change, such as
// admission or restart. This package calls the judges in the right order.
package assess

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/admission"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/consumers"
	"github.com/kascade/kascade/internal/plan/dataloss"
	"github.com/kascade/kascade/internal/plan/deployer"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/exposure"
	"github.com/kascade/kascade/internal/plan/fleet"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/plan/moves"
	"github.com/kascade/kascade/internal/plan/outage"
	"github.com/kascade/kascade/internal/plan/privilege"
	"github.com/kascade/kascade/internal/plan/restart"
)

// assessment holds the judges that keep state between objects.
type assessment struct {
	*change.Set
	server    *admission.Checker
	losses    *dataloss.Finder
	deployers *deployer.Deployers
	fleet     *fleet.Fleet
	rollouts  restart.Rollouts
}

// Changes returns the sorted changes, and the edits to ConfigMaps and Secrets among them. It first finds the effect on each
// object by itself, and then adds what follows from the objects around it.
func Changes(index *match.Index, table kinds.Table) (*change.Set, *consumers.Config) {
	set := change.NewSet(index, table)
	losses := &dataloss.Finder{Set: set}
	a := &assessment{
		Set: set, server: &admission.Checker{Set: set}, losses: losses, deployers: deployer.New(set, losses),
		fleet: fleet.New(set), rollouts: restart.FindRollouts(set),
	}
	set.Fill(a.assess)
	a.server.CheckPolicies()
	a.server.CheckDefinitions()
	a.deployers.DeleteWithNamespaces()
	a.findRisks()
	set.Sort()
	a.deployers.NoteOwners()
	a.deployers.NoteAdoptions()
	moves.NoteGuesses(set)
	moves.NoteDuplicates(set)
	config := consumers.Find(set)
	a.fleet.AssessPools(config.Edits)
	restart.AssessControlPlanes(set)
	config.Reload()
	set.Sort() // The calls above may have made an effect graver, which changes the order.
	surroundings := outage.Find(set, a.rollouts, a.deployers.PassOver)
	config.NoteStalePods(surroundings)
	a.deployers.NoteWaiting()
	a.deployers.Evict(surroundings.Evicted)
	a.deployers.SettleRivals()
	return set, config
}

// findRisks raises the risks that depend on other objects besides the changed one.
func (a *assessment) findRisks() {
	for _, c := range a.Changes {
		// If Flux uninstalls a Helm release before installing it again, the old objects are deleted even if the new ones are then
		// refused.
		if c.TakesPlace() || c.Recreated && a.deployers.IsUninstalledFirst(c.Pair) {
			a.deployers.RaiseRecreation(c)
			a.losses.CheckScaleDown(c)
		}
	}
	a.deployers.ReplaceUnchanged()
	outage.FindBystanders(a.Set)
	outage.FindRenamedBalancers(a.Set)
	exposure.WeighPolicies(a.Set)
	privilege.Find(a.Set)
}

// assess returns what happens to an object, or nil if nothing does. It runs for many pairs in parallel.
func (a *assessment) assess(p *match.Pair) *change.Change {
	before, after := p.Before.Object, p.After.Object
	handedOver := a.deployers.IsHandedOver(p)
	if before != nil && after != nil && !handedOver && !a.deployers.IsUninstalledFirst(p) && manifest.Equal(before.Node(), after.Node()) {
		return nil
	}
	c := change.New(p)
	switch {
	case after == nil:
		a.deployers.AssessRemoval(c)
		c.Position = change.Locate(before, nil)
		return c
	case before == nil:
		if !a.deployers.PassOver(c) {
			c.Effect = effect.Create
			exposure.AssessCreation(c)
			a.server.CheckCreation(c)
		}
	case !a.assessEdit(c, before, after) && !handedOver:
		return nil
	}
	deployer.RefuseForcedApply(c)
	if handedOver {
		a.deployers.NoteHandover(c)
	}
	c.Position = change.Locate(after, c.Decisive())
	return c
}
