package match

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// Deployment is a unit that has a [Unit.Owner], as it is before and after the change. It has nothing to do with the
// Kubernetes kind of the same name.
type Deployment struct {
	// Before and After are nil on a side that lacks the unit.
	Before, After *Unit
	// Source is the object in Git that the unit comes from. That is the unit's owner, or the ApplicationSet that generates
	// the owner. Source is nil if the parent unit does not hold that object.
	Source *Pair
	// FormerSource is the object that the unit came from before the change. It differs from Source if, say, a generator is
	// renamed.
	FormerSource *Pair
}

// Latest returns the unit after the change or, if it is gone, before it.
func (d *Deployment) Latest() *Unit { return cmp.Or(d.After, d.Before) }

// IsReinstalled reports whether an edit gives a HelmRelease another release name or another chart. Flux then uninstalls the
// old release first. It is false for a nil Deployment.
func (d *Deployment) IsReinstalled() bool {
	if d == nil || d.Before == nil || d.After == nil || d.Before.Policy == nil || d.After.Policy == nil {
		return false
	}
	differs := func(was, is string) bool { return was != is && was != "" && is != "" }
	return differs(d.Before.Policy.Release, d.After.Policy.Release) || differs(d.Before.Policy.Chart, d.After.Policy.Chart)
}

// IsInstalled reports whether the change is a fresh install of the unit, as opposed to an upgrade.
func (d *Deployment) IsInstalled() bool { return d.Before == nil || d.IsReinstalled() }

// DeploymentOf returns a unit together with its counterpart on the other side, or nil if it has no owner.
func (x *Index) DeploymentOf(unit *Unit) *Deployment {
	if unit == nil || unit.Owner == nil {
		return nil
	}
	return x.deployments[unit.Name]
}

// FollowedInstallers returns the owners and generators, such as HelmReleases, whose units are in the plan. Two overlays may
// get the same owner from one file, while the plan has a unit for only one copy. The result then includes both copies.
func (x *Index) FollowedInstallers() map[*Pair]bool {
	type origin struct {
		id   manifest.ID
		file string
	}
	originOf := func(p *Pair) origin { return origin{p.ID, p.Latest().Object.File()} }
	origins := map[origin]bool{}
	for _, d := range x.Deployments {
		for _, p := range []*Pair{d.Source, d.FormerSource} {
			if p != nil {
				origins[originOf(p)] = true
			}
		}
	}
	followed := map[*Pair]bool{}
	for _, p := range x.Pairs {
		if origins[originOf(p)] {
			followed[p] = true
		}
	}
	return followed
}

func (x *Index) findDeployments() {
	x.deployments = map[string]*Deployment{}
	for at, side := range []Side{x.Before, x.After} {
		for i := range side.Units {
			unit := &side.Units[i]
			if unit.Owner == nil {
				continue
			}
			d := x.deployments[unit.Name]
			if d == nil {
				d = &Deployment{}
				x.deployments[unit.Name], x.Deployments = d, append(x.Deployments, d)
			}
			if at == 0 {
				d.Before = unit
			} else {
				d.After = unit
			}
		}
	}
	x.findSources()
	x.joinRenamedUnits()
}

// joinRenamedUnits joins a removed unit and a new unit into one Deployment if they have the same owner. A unit gets a new
// name when a folder above it is renamed, or when its owner gets another destination.
func (x *Index) joinRenamedUnits() {
	type owner struct {
		source *Pair
		name   string
	}
	fresh := map[owner]*Deployment{}
	for _, d := range x.Deployments {
		if d.Before == nil && d.Source != nil {
			fresh[owner{d.Source, d.After.Owner.Name()}] = d
		}
	}
	x.Deployments = slices.DeleteFunc(x.Deployments, func(d *Deployment) bool {
		later := fresh[owner{d.Source, d.Latest().Owner.Name()}]
		if d.After != nil || later == nil || later.Before != nil {
			return false
		}
		later.Before, later.FormerSource, x.deployments[d.Before.Name] = d.Before, d.FormerSource, later
		return true
	})
}

// written identifies an object in a unit by the ID that its manifest gives, with no namespace filled in. The field at is 0
// before the change and 1 after it.
type written struct {
	at   int
	unit string
	id   manifest.ID
}

func (x *Index) findSources() {
	waiting, sourceKinds := map[written][]*Deployment{}, map[manifest.GroupKind]bool{}
	for _, d := range x.Deployments {
		for at, unit := range []*Unit{d.Before, d.After} {
			if unit != nil {
				key := written{at, unit.Parent, cmp.Or(unit.Generator, unit.Owner).ID()}
				waiting[key], sourceKinds[key.id.GroupKind] = append(waiting[key], d), true
			}
		}
	}
	for _, p := range x.Pairs {
		if p.Local || !sourceKinds[p.ID.GroupKind] {
			continue
		}
		if p.Before.Object != nil {
			for _, d := range waiting[written{0, p.Before.AppliedWith, p.Before.Object.ID()}] {
				d.FormerSource, d.Source = p, cmp.Or(d.Source, p)
			}
		}
		if p.After.Object != nil {
			for _, d := range waiting[written{1, p.After.AppliedWith, p.After.Object.ID()}] {
				d.Source = p
			}
		}
	}
}
