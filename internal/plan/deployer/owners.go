package deployer

import (
	"maps"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// IsHandedOver reports whether an object moves to another [match.Unit.Owner] while the old owner prunes it.
func (x *Deployers) IsHandedOver(p *match.Pair) bool {
	old := x.DeploymentOf(p.Before.In)
	return p.Stays() && old != nil && old != x.DeploymentOf(p.After.In) && x.whyKept(p.Before) == ""
}

// NoteHandover warns of a race: the old owner may delete the object before the new owner applies it.
func (x *Deployers) NoteHandover(c *change.Change) {
	from, to := c.Pair.Before.In.OwnerName(), c.Pair.After.In.OwnerName()
	c.Note("it moves from " + from + " to " + to + ", and is deleted and created again if the old owner acts first")
	x.interrupt(c, x.howToHandOver(c.Pair.Before.In))
}

// howToHandOver returns the advice on how to keep a unit's owner from deleting an object that another owner takes on.
func (x *Deployers) howToHandOver(old *match.Unit) string {
	if old.Deployer() == syncpolicy.ArgoCD && x.DeploymentOf(old).After == nil {
		// An Application that is deleted takes its objects with it, whether or not it prunes.
		return "for the old owner, " + howToSpare(old)
	}
	return "turn the old owner's pruning off in an earlier change"
}

// NoteOwners adds notes and harms to the change of each owner or ApplicationSet. They say what happens to the objects that
// it manages.
func (x *Deployers) NoteOwners() {
	successors, dropped := x.findSuccessors(), map[*change.Change]map[string][]string{}
	for _, d := range x.Deployments {
		c := x.ChangeOf(d.FormerSource)
		if c == nil && (x.isDroppedUnseen(d) || stopsApplying(d)) {
			c = x.ChangeFor(d.FormerSource)
		}
		if c == nil || d.Before.Policy == nil {
			continue
		}
		switch {
		case d.After != nil:
			x.noteEditedOwner(c, d)
			if stopsApplying(d) && c.TakesPlace() {
				c.Raise(effect.Harm{
					Risk: effect.Outage, Cause: d.After.OwnerName() + " can no longer be built, so no more changes are applied to what it manages",
					Remedy: "correct the error that is listed under Unknown, such as a path to a folder that has moved",
				})
			}
		case !x.isOwnerDeleted(d):
		case d.Before.Generator != nil:
			if dropped[c] == nil {
				dropped[c] = map[string][]string{}
			}
			fate := x.cascade(c, d)
			dropped[c][fate] = append(dropped[c][fate], d.Before.Owner.Name())
		case c.Pair.After.Object == nil:
			c.Note("when it is deleted, " + x.cascade(c, d))
			if renamed := successors[successionOf(d.Before)]; renamed != nil && x.whyNoCascade(d) == "" {
				c.Raise(effect.Harm{Risk: effect.Outage, Cause: describeRename(d, renamed) + ", which does not save its objects: they are gone until that creates them again", Remedy: howToSpare(d.Before)})
				x.loseUnknown(c, d, howToSpare(d.Before))
			}
		}
	}
	for c, byFate := range dropped {
		for _, fate := range slices.Sorted(maps.Keys(byFate)) {
			c.Note("for each Application that this removes (" + phrase.ListSome(byFate[fate]) + "), " + fate)
		}
	}
}

// NoteAdoptions adds a note to each owner or ApplicationSet that starts to deploy objects which no owner deployed before.
// The plan takes those objects to be in the cluster already, so it would otherwise show nothing of them.
func (x *Deployers) NoteAdoptions() {
	adopted := map[*change.Change]int{}
	for _, p := range x.Pairs {
		if d := x.DeploymentOf(p.After.In); p.Stays() && p.Before.In.Owner == nil && d != nil && d.Before == nil && x.IsCarriedOut(d.Source) {
			adopted[x.ChangeOf(d.Source)]++
		}
	}
	for c, count := range adopted {
		c.Note("it now deploys " + phrase.Count(count, "object") + " from elsewhere in Git, and creates any that the cluster lacks")
	}
}

// stopsApplying reports whether the change breaks the build of a unit whose owner stays and is not suspended.
func stopsApplying(d *match.Deployment) bool {
	return d.After != nil && d.After.Breaks && !d.After.SyncPolicy().Suspended && d.FormerSource != nil && d.FormerSource.Stays()
}

// describeRename returns a clause that says how an owner's name or namespace changes, such as "it is renamed to web".
func describeRename(old, renamed *match.Deployment) string {
	name := renamed.After.Owner.Name()
	switch {
	case renamed.Source == nil || renamed.Source.ID.Namespace == old.FormerSource.ID.Namespace:
		return "it is renamed to " + name
	case name == old.Before.Owner.Name():
		return "it moves to the namespace " + renamed.Source.ID.Namespace
	default:
		return "it moves to the namespace " + renamed.Source.ID.Namespace + " as " + name
	}
}

// isDroppedUnseen reports whether an ApplicationSet deletes an Application with all its objects, while the plan shows none
// of those objects as deleted. The set itself may be unchanged, as when a git generator's folder is moved or removed.
func (x *Deployers) isDroppedUnseen(d *match.Deployment) bool {
	if d.FormerSource == nil || d.Before.Generator == nil || d.Before.Policy == nil || !d.Before.Policy.Cascades {
		return false
	}
	return d.After == nil && d.Before.Unbuilt && x.isOwnerDeleted(d) || leavesItsSet(d)
}

// leavesItsSet reports whether an Application keeps its name, but comes from another ApplicationSet or from a manifest
// after the change. If the old set stays, it deletes the Application, which it still owns.
func leavesItsSet(d *match.Deployment) bool {
	return d.After != nil && d.Before.Generator != nil && d.Source != nil && d.FormerSource != d.Source && d.FormerSource.Stays() &&
		syncpolicy.ApplicationsSyncOf(d.FormerSource.After.Object).Deletes()
}

// cascade returns a clause that says what deleting an owner does, such as "Flux deletes all that it manages". If the deleted
// objects are not known, it also adds the risk data-loss to the change.
func (x *Deployers) cascade(c *change.Change, d *match.Deployment) string {
	if x.whyNoCascade(d) != "" {
		return "all that it manages stays in the cluster"
	}
	x.loseUnknown(c, d, howToSpare(d.Before))
	return string(d.Before.Deployer()) + " deletes all that it manages"
}

// noteEditedOwner reports what happens to a unit that exists before and after the change. The unit's owner or ApplicationSet
// may still be deleted, and replaced by another.
func (x *Deployers) noteEditedOwner(c *change.Change, d *match.Deployment) {
	switch was, is := d.Before.Policy, d.After.Policy; {
	case d.IsReinstalled():
		c.Raise(effect.Harm{Risk: effect.Outage, Cause: noteUninstalled + ", so all its pods stop", Remedy: keepRelease})
		x.loseUnknown(c, d, keepRelease)
	case was.Cascades && (c.Effect == effect.Delete || x.IsHandedOver(c.Pair)):
		cause := "its deletion makes " + string(was.Tool) + " delete all that it manages"
		// An owner that deploys its own manifest deletes itself when that manifest leaves Git. Nothing takes its place then.
		if d.Source.After.Object != nil {
			cause += ", until its successor creates that again"
		}
		c.Raise(effect.Harm{Risk: effect.Outage, Cause: cause, Remedy: howToSpare(d.Before)})
		x.loseUnknown(c, d, howToSpare(d.Before))
		x.loseManaged(c, d)
	case was.Cascades && leavesItsSet(d):
		c.Note("it no longer generates " + d.Before.OwnerName() + ", which now comes from " + d.Source.ID.Kind + " " + d.Source.ID.Name)
		c.Raise(effect.Harm{Risk: effect.Outage, Cause: "it deletes the Application and all that it manages, until the successor creates that again", Remedy: howToSpare(d.Before)})
		x.loseUnknown(c, d, howToSpare(d.Before))
		x.loseManaged(c, d)
	case is != nil && was.Waits() && !is.Waits():
		c.Note("it starts to sync by itself, so any earlier change that was waiting is applied too")
	}
}

// succession is a key that an owner shares with a renamed copy of itself.
type succession struct {
	match.Destination
	kind manifest.GroupKind
	spec string
}

func successionOf(unit *match.Unit) succession {
	return succession{unit.Destination(), unit.Owner.GroupKind(), string(unit.Owner.Node().Get("spec").CanonicalJSON())}
}

// findSuccessors returns the new units by their succession key. A deleted owner with the same key was only renamed.
func (x *Deployers) findSuccessors() map[succession]*match.Deployment {
	successors := map[succession]*match.Deployment{}
	for _, d := range x.Deployments {
		if d.Before == nil {
			successors[successionOf(d.After)] = d
		}
	}
	return successors
}
