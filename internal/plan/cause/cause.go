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
	// Parent is the edited object that the changes follow from. It is the zero ID for the other two forms of cause.
	Parent manifest.ID
	// Unit names the parent's [match.Unit]. It is set only if more than one unit defines the parent.
	Unit      string
	Fields    []fields.Change
	Functions []string
	// IsOwner is set if the parent deploys the objects, as a HelmRelease does.
	IsOwner bool
	// Others counts the other parents that have the same edit and are shown under this cause. For example, one edit to forty
	// Applications gives 39.
	Others int

	// event is the parent's effect. It describes a parent that has no changed fields to show, such as one that is created.
	event effect.Effect
}

// HasParent reports whether the cause is an edit to one object.
func (c *Cause) HasParent() bool { return c.Parent != manifest.ID{} }

// Subject returns the parent's name. For a cause with no parent, it returns a phrase such as "The same edit".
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

// Event says in a few words what changed, such as "spec.replicas changed". It returns "" if there is nothing to add to
// Subject.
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

// Signature returns a key that is equal for the causes that a report shows as one. The key leaves out the unit. It also
// leaves out the name of an edited owner, so that the same edit to many HelmReleases is one cause. The name stays if the
// edit has hidden Secret values, since those may differ from owner to owner.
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

// Trace returns the cause of each change that has one. It also sets Inherited on the fields that come from a parent.
func Trace(set *change.Set, config *consumers.Config) map[*change.Change]*Cause {
	t := &tracer{Set: set, config: config, causes: map[*change.Change]*Cause{}}
	t.traceParents()
	t.traceChecksums()
	t.traceRenames()
	t.traceOwners()
	t.traceRepeats()
	return t.causes
}

// traceRepeats gives a common cause to the objects that have the same edit. It compares only the fields that bring about
// each object's effect.
func (t *tracer) traceRepeats() {
	alike := map[string][]*change.Change{}
	for _, c := range t.Changes {
		// Secret values all read "(hidden)", so two edits to them cannot be shown to be the same.
		if decisive := c.Decisive(); t.causes[c] == nil && len(decisive) > 0 && c.Pair.Before.Object != nil && !fields.AnyMasked(decisive) {
			signature := fields.Signature(decisive)
			alike[signature] = append(alike[signature], c)
		}
	}
	for _, repeats := range alike {
		// A report already shows one object on several clusters as one entry, so that case needs no cause.
		isAnother := func(c *change.Change) bool { return c.ID != repeats[0].ID || c.Cluster == "" }
		if len(repeats) > 1 && slices.ContainsFunc(repeats, isAnother) {
			cause := &Cause{Fields: repeats[0].Decisive()}
			for _, c := range repeats {
				t.causes[c] = cause
			}
		}
	}
}
