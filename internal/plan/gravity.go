package plan

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/plan/effect"
)

// compareGravity orders changes by how urgently a reviewer must read them. Data loss and outages come before a rejected
// change, because they do harm while a rejected change does nothing.
func compareGravity(a, b *Change) int {
	return cmp.Or(cmp.Compare(a.alarm(), b.alarm()), a.firstHarm().CompareReach(b.firstHarm()), a.Effect.Compare(b.Effect))
}

func (c *Change) firstHarm() (h effect.Harm) {
	if len(c.Harms) > 0 {
		h = c.Harms[0]
	}
	return h
}

// alarm is a reason for a reviewer to read a change before the others. A lower value is more urgent.
type alarm int

const (
	losesData alarm = iota
	stopsSomething
	isRefused
	hasOtherRisk
	replacesMachines
	exposes
	noAlarm
)

// alarm returns the most urgent reason to read a change. A deletion with no risk gets noAlarm, since most deletions only
// clean up after a rename or a generated name.
func (c *Change) alarm() alarm {
	switch risk := c.firstHarm().Risk; {
	case risk == effect.DataLoss:
		return losesData
	case risk == effect.Outage:
		return stopsSomething
	case c.Effect == effect.Rejected:
		return isRefused
	case risk != "":
		return hasOtherRisk
	case c.Effect == effect.ReplaceMachines:
		return replacesMachines
	case c.Effect == effect.Exposure:
		return exposes
	default:
		return noAlarm
	}
}

// Batches returns the batches of all groups, gravest first.
func (p *Plan) Batches() []*Batch {
	var all []*Batch
	for _, g := range p.Groups {
		all = append(all, g.Batches...)
	}
	slices.SortStableFunc(all, func(a, b *Batch) int { return compareGravity(a.Changes[0], b.Changes[0]) })
	return all
}

// IsRoutine reports whether the batch only deletes, restarts, creates or updates objects, and has no risk.
func (b *Batch) IsRoutine() bool { return b.Changes[0].alarm() == noAlarm }
