package deployer

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/loadbalancer"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
	"github.com/kascade/kascade/internal/plan/apply"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/plan/restart"
	"github.com/kascade/kascade/internal/plan/rolling"
	"github.com/kascade/kascade/internal/syncpolicy"
)

const (
	noteUninstalled = "the old Helm release is uninstalled before the new one is installed"
	keepRelease     = "keep the release's name, namespaces and chart as they were"
)

// IsUninstalledFirst reports whether an object that stays in Git is deleted with its old Helm release, and then installed
// again.
func (x *Deployers) IsUninstalledFirst(p *match.Pair) bool {
	return p.Stays() && x.DeploymentOf(p.Before.In).IsReinstalled() && whySpared(p.Before) == ""
}

// Reinstall marks an object as deleted and created again. Call it if [Deployers.IsUninstalledFirst] holds for the object.
func Reinstall(e *change.Edit) {
	recreate(e, noteUninstalled+", so it is deleted and created again", e.Sent)
}

// replacer returns the tool that deletes the object and creates it again for any edit at all, or "".
func replacer(c *change.Change) syncpolicy.Tool {
	unit := c.Pair.After.In
	switch kind := c.ID.GroupKind; {
	case kind == kinds.Namespace || kind == kinds.CustomResourceDefinition: // Argo CD only ever updates these.
		return ""
	case unit.Policy != nil && unit.Policy.ReplacesByForce(c.Pair.After.Object):
		return unit.Policy.Tool
	case unit.Policy == nil || unit.Policy.Tool == syncpolicy.ArgoCD:
		return syncpolicy.ReplacedBy(c.Pair.After.Object)
	default:
		return ""
	}
}

// recreator returns the tool that deletes the object and creates it again if its update is refused, or "".
func recreator(e *change.Edit) syncpolicy.Tool {
	unit := e.Pair.After.In
	if unit.Policy != nil && (unit.Policy.Recreates || unit.Policy.ReplacesByForce(e.Applied)) {
		return unit.Policy.Tool
	}
	return syncpolicy.RecreatedBy(e.Pair.Before.Object, e.Applied, unit.Deployer())
}

// whyNamedAnew returns a note if an object gets another name each time that it is applied, so that no update is ever sent.
// Otherwise it returns "".
func whyNamedAnew(e *change.Edit) string {
	switch after, kind := e.Pair.After, e.ID.GroupKind; {
	case after.Object.Name() == "":
		return "it has only generateName, so a new one is created, and the old one is not updated"
	case syncpolicy.IsNamedPerUpgrade(after.Object):
		return "its chart gives it another name in each upgrade, so a new one is created, and the old one is not updated"
	case (kind == kinds.Job || kind == kinds.Pod) && after.In.Deployer() == "" && placeholder.IsInName(after.Object.Name()):
		return "its name has a placeholder; the edit is refused unless that gives a new name, or the old one is gone"
	}
	return ""
}

// RefuseForcedApply rejects an object with Force=true that Argo CD applies server-side. That fails even for a new object.
func RefuseForcedApply(c *change.Change) {
	unit, object := c.Pair.After.In, c.Pair.After.Object
	isArgo := unit.Deployer() == syncpolicy.ArgoCD || unit.Deployer() == ""
	if isArgo && !c.Unapplied && syncpolicy.HasSyncOption(object, "Force=true") && unit.AppliesServerSide(object) {
		c.Impose(effect.Rejected, c.AllFields())
		c.Recreated, c.Harms = false, nil
		c.Notes = []string{"Argo CD cannot force a server-side apply, so every sync of it fails; take Force=true out of the sync options"}
	}
}

// noteStayingHook replaces the notes on a refused Helm or Argo CD hook. The usual notes advise a new name, but what a hook
// needs is a delete policy.
func noteStayingHook(e *change.Edit) {
	if policy := syncpolicy.RenewingPolicy(e.Applied, e.Pair.After.In.Deployer()); policy != "" && syncpolicy.HookStays(e.Pair.Before.Object, e.Applied) {
		e.Notes = []string{"the hook's last run is still in the cluster, and cannot take this edit; add " + policy + " to its delete policy"}
	}
}

// recreate marks an object as deleted and created again, with a note that says why, and sets the effect that follows for its
// kind. [Deployers.RaiseRecreation] adds the risks later.
func recreate(e *change.Edit, note string, decisive []fields.Change) {
	// The notes and harms so far describe an update in place, so they are dropped. Notes on exposure stay, since they hold
	// for the new object too.
	if e.Effect != effect.Exposure {
		e.Notes = nil
	}
	e.Harms = nil
	e.Note(note)
	e.Recreated = true
	switch kind := e.ID.GroupKind; {
	case kinds.LossOf(e.Pair.Before.Object) != "":
		e.Impose(effect.Delete, decisive)
	case kind == kinds.Job:
		e.Note("the Job runs again")
	case kind == kinds.Pod && e.Impose(effect.Restart, decisive):
		e.Pods = new(1)
	case runsPods(kind, e.Row) && e.Impose(effect.Restart, decisive):
		e.Pods = restart.PodsBeyond(e.Kinds, e.Applied, 0)
	}
}

func runsPods(kind manifest.GroupKind, row *kinds.Row) bool {
	return row.OnEdit == kinds.RestartsPods || kind == kinds.ReplicaSet || kind == kinds.Pod || kind == kinds.VirtualMachine
}

// RaiseRecreation raises the data loss and outage for an object that is deleted and created again.
func (x *Deployers) RaiseRecreation(c *change.Change) {
	switch {
	case !c.Recreated:
	case x.IsUninstalledFirst(c.Pair):
		x.interrupt(c, keepRelease)
	case syncpolicy.HookEvents(c.Pair.After.Object) != "":
		x.losses.Destroy(c, c.Pair.Before, "make it an ordinary object, and not a hook")
	case replacer(c) != "":
		x.interrupt(c, "take Force=true out of the sync options")
	default:
		x.interrupt(c, "leave the immutable field as it is, or add the new version under another name and move over to it")
	}
}

// interrupt adds the risks data-loss and outage, where they apply, for an object that is deleted and then created again.
func (x *Deployers) interrupt(c *change.Change, remedy string) {
	gone, cause := c.Pair.Before, ""
	x.losses.Destroy(c, gone, remedy)
	switch kind := c.ID.GroupKind; {
	case runsPods(kind, x.Kinds.Of(kind)):
		if count := rolling.SpecReplicas(gone.Object); count != nil && *count == 0 {
			return
		}
		cause = "all its pods stop at once, with no rolling update"
	case kind != kinds.Service:
		return
	case loadbalancer.IsAskedFor(gone.Object.Node()) && !loadbalancer.KeepsAddress(c.Pair.Latest().Object.Node()):
		cause = "its load balancer is deleted with it, and the new one has another address"
	default:
		cause = "its clients cannot connect until it is created again"
	}
	c.Raise(effect.Harm{Risk: effect.Outage, Cause: cause, Remedy: remedy})
}

// ReplaceUnchanged finds the unchanged objects that have the sync options Force and Replace. Argo CD deletes and recreates
// them whenever another change makes their Application sync.
func (x *Deployers) ReplaceUnchanged() {
	synced := map[*match.Unit]bool{}
	for _, c := range x.Changes {
		d := x.DeploymentOf(c.Pair.Latest().In)
		if d != nil && d.After != nil && d.After.Deployer() == syncpolicy.ArgoCD && !d.After.Policy.SkipsSynced && startsSync(c) {
			synced[d.After] = true
		}
	}
	if len(synced) == 0 {
		return
	}
	for _, p := range x.Pairs {
		if !synced[p.After.In] || !p.Stays() || x.ChangeOf(p) != nil || syncpolicy.HookEvents(p.After.Object) != "" {
			continue
		}
		c := change.New(p)
		if replacer(c) == "" || x.whyNotApplied(p) != "" {
			continue
		}
		c.Effect = effect.Update
		e := change.NewEdit(c, &apply.Update{}, x.Kinds)
		recreate(e, "it is unchanged, but Argo CD deletes it and creates it again in every sync, as Force and Replace are set", nil)
		// People set these options so that a Job runs in every sync, so the change is reported only if it does harm.
		if x.RaiseRecreation(c); len(c.Harms) > 0 {
			x.Add(c)
		}
	}
}

// AnswerRefusals decides what the deployer does about an edit's refusals. The edit is rejected, unless the deployer deletes
// the object and creates it again. With Force and Replace set, the deployer does that even if there is no refusal.
func AnswerRefusals(e *change.Edit, refusals []apply.Refusal) {
	var refused []fields.Change
	isInvalid := false
	for _, refusal := range refusals {
		refused, isInvalid = append(refused, refusal.Fields...), isInvalid || refusal.Invalid
	}
	switch always, ifRefused := replacer(e.Change), recreator(e); {
	case !isInvalid && always != "" && len(e.Sent) > 0:
		recreate(e, string(always)+" deletes it and creates it again for any edit, as Force and Replace are set", e.Sent)
	case len(refusals) == 0:
	case !isInvalid && ifRefused != "":
		recreate(e, string(ifRefused)+" deletes it and creates it again, as the update would be refused", refused)
	case !isInvalid && whyNamedAnew(e) != "":
		e.Note(whyNamedAnew(e))
	default:
		for _, refusal := range refusals {
			e.Reject(refused, apply.Sparing(refusal.Reason, kinds.LossOf(e.Pair.Before.Object)))
		}
		noteStayingHook(e)
	}
}
