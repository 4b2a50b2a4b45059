// Package plan says what applying one set of objects over another will do: what the API server
// will refuse, what restarts, which machines are replaced, what is exposed, and why.
package plan

import (
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/plan/assess"
	"github.com/kascade/kascade/internal/plan/cause"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/match"
)

// Side is the rendered input, before or after the change.
type Side struct {
	// Top is the side's root folder. The names of the side's files begin with it.
	Top   string
	Units []Unit
	// Bases has the folders that are a unit on the other side, but on this side are only the base of some kustomization.
	Bases map[string]bool
	// Problems are the errors that kept part of the side from being rendered.
	Problems []Problem
	// Kinds has the kinds that the side's function configs add.
	Kinds kinds.Table
	// Uncounted is set if Units may lack some unchanged objects. Either the change cannot affect their unit, which was
	// therefore not built, or their unit is unchanged and could not be built in full.
	Uncounted bool
	// Unknown has the changes that could not be worked out. Compare reads it only from the side after the change.
	Unknown []Unknown
}

// Unit is a set of objects that are applied together, such as one overlay.
type Unit = match.Unit

// Problem is a function's error, or input that cannot be read.
type Problem struct {
	diag.Diagnostic
	// Origin is a prefix for the message that names the side and the function. It is "", or ends with ": ".
	Origin string
	// Unreadable is set if the side lacks objects because of the problem, or a function's config is wrong.
	Unreadable bool
	// Excused is set if the user has asked for a plan in spite of the problem, which then does not fail the plan.
	Excused bool
}

// String returns the whole problem, with its origin and position.
func (p Problem) String() string { return p.Origin + p.Error() }

// Plan is the difference between two sides.
type Plan struct {
	// Changes are sorted by effect, gravest first, and then by object.
	Changes []*Change
	// Groups holds every change once, grouped by cause. The group with the gravest risk or effect comes first.
	Groups    []*Group
	Unchanged int
	// Uncounted is set if Unchanged is only a lower bound, because some unchanged units were not built, or only in part.
	Uncounted bool
	// Problems has the problems of both sides. A plan that has any is incomplete.
	Problems []Problem
	// Unknown are the changes whose consequences could not be worked out.
	Unknown []Unknown
}

// Change is what happens to one object, and why.
type Change struct {
	*change.Change
	// Cause is the edit that this change follows from or shares with other changes. It is nil if there is no such edit.
	Cause *cause.Cause
}

// IsEditedItself reports whether the edit is in this object. It is false for a change that follows from an edit to another object.
func (c *Change) IsEditedItself() bool {
	return c.Cause == nil || !c.Cause.HasParent() || c.Cause.Parent == c.ID
}

// Compare returns the plan for going from the side before to the side after. Objects that name no namespace land in the
// given namespace.
func Compare(before, after Side, namespace string) *Plan {
	before.spellKeysAsSent()
	after.spellKeysAsSent()
	index := match.Sides(before.objects(), after.objects(), namespace)
	changes, config := assess.Changes(index, before.Kinds.Union(after.Kinds))
	causes := cause.Trace(changes, config)

	p := &Plan{Unchanged: changes.Unchanged, Uncounted: after.Uncounted, Problems: slices.Concat(before.Problems, after.Problems)}
	p.Unknown = findUnknown(after.Unknown, changes)
	for _, c := range changes.Changes {
		p.Changes = append(p.Changes, &Change{Change: c, Cause: causes[c]})
	}
	p.Groups = group(p.Changes)
	return p
}

func (s Side) objects() match.Side { return match.Side{Top: s.Top, Units: s.Units, Bases: s.Bases} }
