package plan

import (
	"fmt"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/cause"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
)

// Group holds the changes that share one cause. The changes that have no cause form a group too.
type Group struct {
	Cause   *cause.Cause // Cause is nil in the group of changes that have no cause.
	Batches []*Batch
}

// Batch holds the changes in a group that have the same effect, fields, notes and harms. A report describes them once.
type Batch struct {
	Effect       effect.Effect
	MetadataOnly bool
	// Harms are those that the changes share. Each lists the affected objects of all the changes.
	Harms []effect.Harm
	// Fields are the changed fields, without those that the group's cause already shows.
	Fields  []fields.Change
	Notes   []string
	Changes []*Change
}

// Entry holds the changes to one object that is defined several times, such as once for each cluster.
type Entry []*Change

// Entries groups changes by the ID of their object. It keeps their order.
func Entries(changes []*Change) []Entry {
	var entries []Entry
	places := map[manifest.ID]int{}
	for _, c := range changes {
		at, found := places[c.ID]
		if !found {
			at, places[c.ID], entries = len(entries), len(entries), append(entries, nil)
		}
		entries[at] = append(entries[at], c)
	}
	return entries
}

// group sorts changes into groups, and each group into batches. The group or batch with the gravest change comes first.
func group(changes []*Change) []*Group {
	changes = slices.SortedStableFunc(slices.Values(changes), compareGravity)
	type batchKey struct {
		cause *cause.Cause
		words string
	}
	var groups []*Group
	folded := foldCauses(changes)
	byCause, batches, said := map[*cause.Cause]*Group{}, map[batchKey]*Batch{}, map[*cause.Cause]map[string]bool{}
	for _, c := range changes {
		shown := folded[c.Cause]
		if byCause[shown] == nil {
			byCause[shown], said[shown] = &Group{Cause: shown}, signatures(shown)
			groups = append(groups, byCause[shown])
		}
		salient := c.Salient()
		if c.Cause != nil && c.IsEditedItself() {
			salient = slices.DeleteFunc(salient, func(f fields.Change) bool { return said[shown][signature(f)] })
		}
		key := batchKey{shown, fmt.Sprintf("%s %t %q %q %s", c.Effect, c.MetadataOnly, harmWords(c.Harms), c.Notes, fields.Signature(salient))}
		if batches[key] == nil {
			batches[key] = &Batch{Effect: c.Effect, MetadataOnly: c.MetadataOnly, Fields: salient, Notes: c.Notes}
			byCause[shown].Batches = append(byCause[shown].Batches, batches[key])
		}
		batches[key].Changes = append(batches[key].Changes, c)
	}
	for _, batch := range batches {
		batch.joinHarms()
	}
	return groups
}

// harmWords returns the texts of some harms without their affected objects, so that changes can be compared by them.
func harmWords(harms []effect.Harm) []string {
	var words []string
	for _, h := range harms {
		words = append(words, string(h.Risk), h.Cause, h.Remedy)
	}
	return words
}

func (b *Batch) joinHarms() {
	for i, h := range b.Changes[0].Harms {
		h.Affected = nil
		for _, c := range b.Changes {
			h.Affected = append(h.Affected, c.Harms[i].Affected...)
		}
		b.Harms = effect.AddHarm(b.Harms, h)
	}
}

// foldCauses maps each cause to the one that a report shows. Causes with the same signature, such as one edit to forty
// Applications, map to a single cause that counts the others.
func foldCauses(changes []*Change) map[*cause.Cause]*cause.Cause {
	type parent struct {
		shown *cause.Cause
		id    manifest.ID
	}
	folded, bySignature, counted := map[*cause.Cause]*cause.Cause{}, map[string]*cause.Cause{}, map[parent]bool{}
	for _, c := range changes {
		if c.Cause == nil || folded[c.Cause] != nil {
			continue
		}
		words := c.Cause.Signature()
		shown := bySignature[words]
		if shown == nil {
			shown = new(*c.Cause)
		} else if shown.Unit = ""; !counted[parent{shown, c.Cause.Parent}] {
			shown.Others++
		}
		folded[c.Cause], bySignature[words], counted[parent{shown, c.Cause.Parent}] = shown, shown, true
	}
	return folded
}

func signature(field fields.Change) string { return fields.Signature([]fields.Change{field}) }

func signatures(c *cause.Cause) map[string]bool {
	all := map[string]bool{}
	if c != nil {
		for _, field := range c.Fields {
			all[signature(field)] = true
		}
	}
	return all
}

// Changes returns the group's changes.
func (g *Group) Changes() []*Change {
	var changes []*Change
	for _, batch := range g.Batches {
		changes = append(changes, batch.Changes...)
	}
	return changes
}
