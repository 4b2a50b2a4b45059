package deployer

import (
	"slices"

	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
)

// SettleRivals handles an object that several owners, such as two Applications, deploy to one cluster. If the owners make
// the same change, the plan keeps one copy of it. If one owner deletes an object that another still deploys, the change gets
// a note.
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
	told := map[outcome]*change.Change{}
	// The changes are sorted, so the one that is kept is the gravest.
	x.Changes = slices.DeleteFunc(x.Changes, func(c *change.Change) bool {
		unit, removed := c.Pair.Latest().In, c.Pair.After.Object == nil
		if !c.Pair.Shared || !unit.HasKnownCluster() {
			return false
		}
		if rival := survivors[keyOf(c.Pair)]; removed && rival != nil {
			if c.Orphaned {
				return true // The object is still managed, so nothing has happened to it.
			}
			c.Note(rival.OwnerName() + " deploys it too; if it is deleted, that creates it again, but as a new object")
		}
		key := outcome{keyOf(c.Pair), removed, signatureOf(c)}
		if told[key] != nil {
			for _, h := range c.Harms {
				told[key].Raise(h)
			}
			return true
		}
		told[key] = c
		return false
	})
}

// signatureOf returns a key that is equal for two owners' changes to one object if they are the same change. Secret values
// all read "(hidden)", so the key for an edit to them also includes a digest of the manifest.
func signatureOf(c *change.Change) string {
	changed := c.AllFields()
	if fields.AnyMasked(changed) {
		return fields.Signature(changed) + c.Pair.Latest().Object.Node().Digest()
	}
	return fields.Signature(changed)
}
