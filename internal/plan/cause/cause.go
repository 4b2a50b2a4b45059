// Package cause finds the edit that several changes follow from, so that a plan can name it once.
package cause

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/consumers"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
)

// Cause is one edit that several changes follow from. It takes one of three forms: an edit to a Parent object, something
// that Functions wrote, or the same change to Fields in each object.
type Cause struct {
	// Parent is the zero ID if there is none, or it did not change.
	Parent manifest.ID
	// Unit is set only if more than one unit defines the parent.
	Unit      string
	Fields    []fields.Change
	Functions []string
	// IsOwner is set if the parent deploys the objects, as a HelmRelease does.
	IsOwner bool
	// Others counts the other parents that have the same edit, if the plan shows them all as this one cause.
	Others int

	// event is what happened to a parent that has no fields to show.
	event effect.Effect
}

// HasParent reports whether the cause is an edit to one object.
func (c *Cause) HasParent() bool { return c.Parent != manifest.ID{} }

// Subject returns the parent's name, or words that stand in its place.
func (c *Cause) Subject() string {
	switch {
	case c.Others > 0:
		return fmt.Sprintf("%s and %d more", c.Parent, c.Others)
	case c.HasParent() && c.Unit != "":
		return c.Parent.String() + " in " + c.Unit
	case c.HasParent():
		return c.Parent.String()
	case len(c.Functions) > 0:
		return "Written by " + strings.Join(c.Functions, ", ")
	default:
		return "The same edit"
	}
}

// Event says in a few words what changed, or "" if the subject says it all.
func (c *Cause) Event() string {
	switch {
	case len(c.Fields) == 1:
		return c.Fields[0].Label + " " + c.Fields[0].Verb()
	case len(c.Fields) == 2:
		return c.Fields[0].Label + " and " + c.Fields[1].Label + " changed"
	case len(c.Fields) > 2:
		return fmt.Sprintf("%s and %d more fields changed", c.Fields[0].Label, len(c.Fields)-1)
	case c.event == effect.Create:
		return "created"
	case c.event == effect.Delete:
		return "deleted"
	default:
		return ""
	}
}

// Signature is equal for causes that a report shows as one. It leaves out the unit. It also leaves out the name of an
// edited owner, unless the edit has hidden values, which may differ from owner to owner.
func (c *Cause) Signature() string {
	parent := c.Parent
	if c.IsOwner && len(c.Fields) > 0 && !fields.AnyMasked(c.Fields) {
		parent.Name = ""
	}
	return strings.Join([]string{parent.Group, parent.String(), string(c.event), strings.Join(c.Functions, ","), fields.Signature(c.Fields)}, "\x00")
}

// String returns a line such as "HostedCluster clusters/a: spec.labels.team changed".
func (c *Cause) String() string {
	if event := c.Event(); event != "" {
		return c.Subject() + ": " + event
	}
	return c.Subject()
}

// tracer collects the causes in several passes. The passes that give the most exact causes run first, and later ones mostly
// fill the gaps.
type tracer struct {
	*change.Set
	config *consumers.Config
	causes map[*change.Change]*Cause
}

// Trace returns the cause of each change that has one. It also marks the fields that the cause accounts for.
func Trace(set *change.Set, config *consumers.Config) map[*change.Change]*Cause {
	t := &tracer{Set: set, config: config, causes: map[*change.Change]*Cause{}}
	t.traceParents()
	t.traceChecksums()
	t.traceRenames()
	t.traceOwners()
	t.traceRepeats()
	return t.causes
}

// traceRepeats groups the objects in which the same decisive fields change in the same way.
func (t *tracer) traceRepeats() {
	alike := map[string][]*change.Change{}
	for _, c := range t.Changes {
		// Hidden values may differ although they read the same.
		if decisive := c.Decisive(); t.causes[c] == nil && len(decisive) > 0 && c.Pair.Before.Object != nil && !fields.AnyMasked(decisive) {
			signature := fields.Signature(decisive)
			alike[signature] = append(alike[signature], c)
		}
	}
	for _, repeats := range alike {
		// One object on several clusters is shown once in any case.
		isAnother := func(c *change.Change) bool { return c.ID != repeats[0].ID || c.Cluster == "" }
		if len(repeats) > 1 && slices.ContainsFunc(repeats, isAnother) {
			cause := &Cause{Fields: repeats[0].Decisive()}
			for _, c := range repeats {
				t.causes[c] = cause
			}
		}
	}
}
