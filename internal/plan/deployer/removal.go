package deployer

import (
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// AssessRemoval decides whether an object that is removed from Git is deleted, or left in the cluster.
func (x *Deployers) AssessRemoval(c *change.Change) {
	gone := c.Pair.Before
	if reason := x.whyKept(gone); reason != "" {
		c.Effect, c.Orphaned = effect.Update, true
		c.Note(reason)
		return
	}
	c.Effect = effect.Delete
	d := x.DeploymentOf(gone.In)
	x.losses.Destroy(c, gone, howToKeep(gone.In.Deployer(), d != nil && d.After == nil))
	if syncpolicy.AwaitsConfirmation(gone.Object, gone.In.Deployer(), d != nil && d.After == nil) {
		c.Note("Argo CD waits for somebody to confirm the deletion")
	}
	switch {
	case d == nil:
	case d.After == nil && x.unknownGenerators[d.Source]:
		c.Note("part of its " + d.Source.ID.Kind + " cannot be worked out after the change; if that still generates its owner, it stays")
	case d.After == nil:
		c.Note(string(gone.In.Deployer()) + " deletes it together with its " + gone.In.Owner.GroupKind().Kind)
	case d.IsReinstalled():
		c.Note(noteUninstalled)
		x.interrupt(c, keepRelease)
	}
}

// whyKept says why an object stays in the cluster although its [match.Unit] no longer has it. It returns "" if the object is
// deleted. If no deployer is known for a folder, its removed objects are assumed to be pruned.
func (x *Deployers) whyKept(gone match.Definition) string {
	d := x.DeploymentOf(gone.In)
	switch {
	case d == nil || gone.In.Policy == nil:
		return whyKeptByMark(syncpolicy.KeptBy(gone.Object, ""))
	case d.After == nil:
		if reason := x.whyNoCascade(d); reason != "" {
			return reason
		}
		return whySpared(gone)
	case d.IsReinstalled():
		return whySpared(gone)
	default:
		return whyNotPruned(gone, d.After)
	}
}

func whyKeptByMark(tool syncpolicy.Tool) string {
	if tool == "" {
		return ""
	}
	return "it is marked so that " + string(tool) + " leaves it in the cluster"
}

// whyNotPruned says why an object that leaves a unit stays in the cluster, or is "" if the unit's owner prunes it.
func whyNotPruned(gone match.Definition, unit *match.Unit) string {
	policy, owner := unit.Policy, "its "+unit.Owner.GroupKind().Kind
	switch {
	case policy == nil:
		return ""
	case unit.Cluster != gone.In.Cluster && gone.In.Cluster != "":
		return owner + " moves to another cluster, and deletes nothing in this one"
	case !policy.Prunes && policy.Manual:
		return owner + " does not prune, so it stays until somebody syncs with pruning"
	case !policy.Prunes:
		return owner + " does not prune"
	case policy.KeepsWhenEmpty && len(unit.Objects) == 0 && !unit.Partial:
		return owner + " has no object left, and prunes its last ones only with allowEmpty"
	case policy.Tool != syncpolicy.Flux && syncpolicy.HookEvents(gone.Object) != "":
		return string(policy.Tool) + " does not prune hooks"
	case policy.Tool == syncpolicy.FluxHelm && syncpolicy.IsInCRDsFolder(gone.Object):
		return noteCRDsStay
	default:
		return whyKeptByMark(syncpolicy.KeptBy(gone.Object, policy.Tool))
	}
}

const noteCRDsStay = "Helm never deletes what is in a chart's crds folder"

// whySpared says why an object survives the deletion of its owner, although the owner's other objects are deleted. It
// returns "" if the object is deleted too.
func whySpared(gone match.Definition) string {
	switch tool := gone.In.Deployer(); {
	case tool == syncpolicy.ArgoCD && gone.Object.GroupKind() == kinds.CustomResourceDefinition:
		return "Argo CD does not delete a CustomResourceDefinition with its Application"
	case tool == syncpolicy.FluxHelm && syncpolicy.HookEvents(gone.Object) != "":
		return "Helm does not delete hooks with their release"
	case tool == syncpolicy.FluxHelm && syncpolicy.IsInCRDsFolder(gone.Object):
		return noteCRDsStay
	default:
		return whyKeptByMark(syncpolicy.SparedBy(gone.Object, tool))
	}
}

// whyNoCascade says why a unit's objects stay in the cluster when the whole unit is removed. It returns "" if they are
// deleted.
func (x *Deployers) whyNoCascade(d *match.Deployment) string {
	policy, owner := d.Before.Policy, "its "+d.Before.Owner.GroupKind().Kind
	switch {
	case !x.isOwnerDeleted(d):
		return owner + " leaves Git, but is not deleted from the cluster"
	case policy == nil:
		return ""
	case policy.Tool != syncpolicy.ArgoCD && policy.Suspended:
		return owner + " is suspended, so deleting that deletes nothing else"
	case policy.Cascades:
		return ""
	case policy.Tool == syncpolicy.ArgoCD:
		return owner + " has no resources finalizer, so deleting that deletes nothing else"
	default:
		return owner + " is set to leave its objects behind when it is deleted"
	}
}

// isOwnerDeleted reports whether the owner of a removed unit is deleted from the cluster. The owner may stay, for example if
// the Kustomization that deploys it does not prune.
func (x *Deployers) isOwnerDeleted(d *match.Deployment) bool {
	deleted, known := x.deletedOwners[d]
	if !known {
		x.deletedOwners[d] = true // This ends the recursion for an owner that deploys itself.
		// An ApplicationSet that stays in Git deletes the Applications that it no longer generates.
		deleted = d.Source == nil || d.Source.After.Object != nil || x.whyKept(d.Source.Before) == ""
		x.deletedOwners[d] = deleted
	}
	return deleted
}

// DeleteWithNamespaces finds the removed objects that are not pruned but whose Namespace is deleted, and marks them as
// deleted.
func (x *Deployers) DeleteWithNamespaces() {
	for _, c := range x.Changes {
		if !c.Orphaned || c.ID.Namespace == "" {
			continue
		}
		namespace := x.ChangeOf(x.Find(c.Pair.Before, manifest.ID{GroupKind: kinds.Namespace, Name: c.ID.Namespace}))
		if namespace == nil || namespace.Effect != effect.Delete {
			continue
		}
		if namespace.Pair.Before.GoesWith(c.Pair.Before) {
			c.Effect, c.Orphaned, c.Notes = effect.Delete, false, []string{"it is not pruned, but is deleted with its namespace"}
			x.losses.Destroy(c, c.Pair.Before, keepNamespace)
		}
	}
}

// Evict reports the objects that stay in Git and are deleted with their Namespace. An edited object keeps the effect of its
// edit. Call Evict after the other judges, since they take a deleted object to have left Git. Call it before
// [Deployers.SettleRivals], so that an object with two owners is reported once.
func (x *Deployers) Evict(evicted []*match.Pair) {
	for _, p := range evicted {
		isUnchanged := x.ChangeOf(p) == nil
		c := x.ChangeFor(p)
		if isUnchanged {
			c.Effect = effect.Delete
		}
		c.Note("it stays in Git, but is deleted with its namespace")
		x.losses.Destroy(c, p.Before, keepNamespace)
	}
	x.Sort()
}

const keepNamespace = "to keep it, keep its Namespace"

// howToKeep returns the advice on how to keep an object that is pruned, or is deleted with its owner.
func howToKeep(tool syncpolicy.Tool, withOwner bool) string {
	mark := map[syncpolicy.Tool]string{
		syncpolicy.Flux:     "kustomize.toolkit.fluxcd.io/prune: disabled",
		syncpolicy.FluxHelm: "helm.sh/resource-policy: keep",
		syncpolicy.ArgoCD:   "argocd.argoproj.io/sync-options: Prune=false",
	}[tool]
	switch {
	case mark == "":
		return "back the data up, or turn pruning off for it in an earlier change"
	case withOwner:
		mark = strings.Replace(mark, "Prune=", "Delete=", 1)
	}
	return "to keep it, annotate it in an earlier change with " + mark
}
