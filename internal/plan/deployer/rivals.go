package deployer

import (
	"slices"

	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
)

// SettleRivals handles an object that several owners, such as two Applications, deploy to one cluster. If the owners make
// the same change, the plan keeps one copy of it. If one owner deletes an object that another still deploys, the change gets
// a note, and the risks of an object that is deleted and created again.
func (x *Deployers) SettleRivals() {
	type object struct {
		match.Identity
		match.Destination
	}
	type outcome struct {
		object
		removed bool
		fields  string
	}
	keyOf := func(p *match.Pair) object { return object{p.Identity, p.Latest().In.Destination()} }
	survivors := map[object]*match.Unit{}
	for _, p := range x.Pairs {
		if p.Shared && p.After.Object != nil {
			survivors[keyOf(p)] = p.After.In
		}
	}
	told, dropped := map[outcome]*change.Change{}, map[*change.Change]bool{}
	for _, c := range x.Changes {
		unit, removed := c.Pair.Latest().In, c.Pair.After.Object == nil
		if !c.Pair.Shared || !unit.HasKnownCluster() {
			continue
		}
		if rival := survivors[keyOf(c.Pair)]; removed && rival != nil {
			if c.Orphaned {
				dropped[c] = true // The object is still managed, so nothing has happened to it.
				continue
			}
			c.Note(rival.OwnerName() + " deploys it too; if it is deleted, that creates it again, but as a new object")
			if c.TakesPlace() {
				x.interrupt(c, x.howToHandOver(unit))
			}
		}
		key := outcome{keyOf(c.Pair), removed, signatureOf(c)}
		if told[key] == nil {
			told[key] = c
			continue
		}
		// The changes are sorted, so the first copy is the gravest. A later copy with the same effect is kept in its place
		// if only the later copy reaches the cluster on merge.
		kept, spare := told[key], c
		if kept.Effect == spare.Effect && x.isHeldBack(kept) && !x.isHeldBack(spare) {
			kept, spare = spare, kept
		}
		for _, h := range spare.Harms {
			kept.Raise(h)
		}
		told[key], dropped[spare] = kept, true
	}
	x.Changes = slices.DeleteFunc(x.Changes, func(c *change.Change) bool { return dropped[c] })
}

// isHeldBack reports whether a change may not reach the cluster on merge, as when its Kustomization is suspended.
func (x *Deployers) isHeldBack(c *change.Change) bool {
	unit := x.applier(c.Pair.Latest().In)
	return !startsSync(c) || unit != nil && unit.Policy != nil && unit.Policy.Waits()
}

// signatureOf returns a key that is equal for two owners' changes to one object if they are the same change. Secret values
// all read "(hidden)", and a new object has no changed fields, so in those cases the key includes a digest of the manifest.
func signatureOf(c *change.Change) string {
	changed := c.AllFields()
	if fields.AnyMasked(changed) || c.Pair.Before.Object == nil {
		return fields.Signature(changed) + c.Pair.Latest().Object.Node().Digest()
	}
	return fields.Signature(changed)
}
