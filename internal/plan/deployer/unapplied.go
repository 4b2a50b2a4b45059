package deployer

import (
	"slices"

	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/ignored"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// PassOver reports whether the deployer skips a new or edited object. If so, it marks the change as unapplied and adds the
// reason as a note.
func (x *Deployers) PassOver(c *change.Change) bool {
	reason := x.whyNotApplied(c.Pair)
	if reason != "" {
		c.Effect, c.Unapplied = effect.Update, true
		c.Note(reason)
	}
	return c.Unapplied
}

// whyNotApplied says why the deployer skips a new or edited object. It returns "" if the object is applied.
func (x *Deployers) whyNotApplied(p *match.Pair) string {
	object, unit := p.After.Object, p.After.In
	if tool := syncpolicy.SkippedBy(object, unit.Deployer()); tool != "" {
		return "it is marked so that " + string(tool) + " does not apply it"
	}
	if tool := syncpolicy.OnlyCreatedBy(object, unit.Deployer()); tool != "" && p.Before.Object != nil {
		return "it is marked so that " + string(tool) + " creates it and never updates it"
	}
	d := x.DeploymentOf(unit)
	isInstall := d == nil || d.IsInstalled()
	if _, applied := syncpolicy.StageOf(object, unit.Deployer(), isInstall); !applied {
		return string(unit.Deployer()) + " does not run this hook now, but only for " + syncpolicy.HookEvents(object)
	}
	if !isInstall && unit.Policy != nil && unit.Policy.SkipsCRDUpgrades && syncpolicy.IsInCRDsFolder(object) {
		return "an upgrade does not apply a chart's crds folder; to change that, set spec.upgrade.crds to CreateReplace"
	}
	return ""
}

// ApplyIgnoreRules undoes the changes to the fields that the deployer is set never to write, so that later checks see only
// what is sent. The plan still lists those fields, marked as ineffective. The result reports whether any change was undone.
func ApplyIgnoreRules(e *change.Edit) bool {
	policy := e.Pair.After.In.Policy
	if policy == nil {
		return false
	}
	paths := ignored.In(e.ID, policy.Ignored)
	heeded := fields.Where(e.Sent, func(f fields.Change) bool { return !paths.Cover(f, e.Before, e.After) })
	if len(heeded) == len(e.Sent) {
		return false
	}
	e.StartsNoSync = len(heeded) == 0
	if !policy.RespectsIgnored {
		return false
	}
	for i, field := range e.Fields {
		e.Fields[i].Ineffective = field.Ineffective || paths.Cover(field.Change, e.Before, e.After)
	}
	e.Sent, e.After = heeded, paths.Restore(e.Before, e.After)
	// A new apiVersion is not among the fields of Sent, but the deployer still sends it, and the server may not serve it.
	e.Unapplied = len(heeded) == 0 && e.Pair.Before.Object.APIVersion() == e.Applied.APIVersion()
	e.Applied = e.Applied.Clone()
	e.Applied.Replace(paths.Restore(e.Pair.Before.Object.Node(), e.Applied.Node()))
	return true
}

// startsSync reports whether a change makes its deployer sync. A change that the deployer ignores, skips or does not prune
// starts no sync.
func startsSync(c *change.Change) bool { return !c.StartsNoSync && !c.Unapplied && !c.Orphaned }

// NoteWaiting adds a note to each change that does not reach the cluster on merge, as when its Application is synced by
// hand.
func (x *Deployers) NoteWaiting() {
	synced := map[string]bool{}
	for _, c := range x.Changes {
		if startsSync(c) {
			synced[c.Pair.Latest().In.Name] = true
		}
	}
	for _, c := range x.Changes {
		unit := x.applier(c.Pair.Latest().In)
		if unit == nil || unit.Policy == nil || c.Orphaned || c.Unapplied {
			continue
		}
		switch kind := unit.Owner.GroupKind().Kind; {
		case unit.Policy.Suspended:
			c.Note("this waits until the " + kind + " is resumed")
		case unit.Policy.Manual:
			c.Note("this waits until somebody syncs the " + kind)
		case c.StartsNoSync && !synced[unit.Name]:
			c.Note("this waits for the next sync, as ignoreDifferences keeps it from starting one")
		}
	}
}

// applier returns the unit that must sync for the changes in a unit to reach the cluster, or nil if none is known. That is
// usually the unit itself. For a new or removed unit it may be a parent, since the parent creates or deletes the unit's owner.
func (x *Deployers) applier(unit *match.Unit) *match.Unit {
	var seen []*match.Deployment
	for d := x.DeploymentOf(unit); d != nil && !slices.Contains(seen, d); d = x.DeploymentOf(d.Source.Latest().In) {
		if waits := d.After != nil && d.After.Policy != nil && d.After.Policy.Waits(); waits || d.After != nil && d.Before != nil {
			return d.After
		}
		if x.ChangeOf(d.Source) == nil {
			return nil
		}
		seen = append(seen, d)
	}
	return nil
}
