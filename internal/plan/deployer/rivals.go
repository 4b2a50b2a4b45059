package deployer

import (
	"slices"

	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
)

// SettleRivals handles the objects that several owners deploy to one cluster. If the owners make the same change, it keeps
// one copy. If one owner deletes an object that another still deploys, it adds a note.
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

// signatureOf is equal for two owners' changes to one object if they are the same change. Hidden values all read the same, so
// an edit that has any is also compared by its manifest.
func signatureOf(c *change.Change) string {
	changed := c.AllFields()
	if fields.AnyMasked(changed) {
		return fields.Signature(changed) + c.Pair.Latest().Object.Node().Digest()
	}
	return fields.Signature(changed)
}
