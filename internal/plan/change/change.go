// Package change records what happens to each object. The judges, which are packages such as admission, restart and outage,
// all write their findings to these types.
package change

import (
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/controllers"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
)

// Change is what happens to one object.
type Change struct {
	Effect effect.Effect
	// ID has the namespace in which the object lands.
	ID         manifest.ID
	APIVersion string
	// Cluster is the name of the object's cluster, or "" if the input does not name it.
	Cluster string
	// Unit names the [match.Unit] that holds the object. It is set only if several units define the object for one cluster.
	Unit string
	// Position is the file and line of the first field that brings about the effect. For an object that is removed from Git,
	// it is where the object was.
	Position diag.Position
	Fields   []Field
	// Pods counts the pods that restart, and Machines counts the machines that are replaced. Each is nil if it does not
	// apply or the manifest gives no count.
	Pods, Machines *int
	// MetadataOnly marks a restart that labels or annotations alone bring about.
	MetadataOnly bool
	// Orphaned marks an object that is removed from Git and stays in the cluster.
	// Unapplied marks a new or edited object that its deployer, such as Flux or Argo CD, does not apply.
	// In both cases the effect is Update.
	Orphaned, Unapplied bool
	// ControllerUnknown marks an edit to a custom kind whose controller may do more than the effect says.
	ControllerUnknown bool
	// Recreated marks an object that its deployer deletes and creates again.
	Recreated bool
	// Doubt is a note that says what the outcome depends on, if Git does not show enough to decide. For example, an edit may
	// be refused or not depending on the value of a variable.
	Doubt string
	// Harms are added by [Change.Raise], which keeps the gravest first.
	Harms []effect.Harm
	Notes []string
	// Pair is the object before and after the change.
	Pair *match.Pair

	// A judge uses the remaining fields to pass its findings on to later judges. No report shows them.

	// Applied is the manifest after the change, except that each field which the deployer never writes has its earlier
	// value. It is nil for an object that leaves Git.
	Applied *manifest.Object
	// StartsNoSync is set if the deployer ignores every changed field when it decides whether to sync.
	StartsNoSync bool
	// NoSurge is the message of a ResourceQuota that has no room for the extra pod of a rollout, or "".
	NoSurge string
	// Outcomes are the controller rules that the edit triggers. They are usually rules for the object's own kind. For a
	// ConfigMap or Secret, they are the rules of the NodePools and HostedClusters that read it.
	Outcomes controllers.Outcomes
}

// New returns a change to an object, with no effect yet.
func New(p *match.Pair) *Change {
	c := &Change{ID: p.ID, APIVersion: p.Latest().Object.APIVersion(), Cluster: p.Cluster(), Pair: p, Applied: p.After.Object}
	if p.Shared {
		c.Unit = p.Latest().Unit
	}
	return c
}

// Field is a field that differs.
type Field struct {
	fields.Change
	// Decisive is set if the field brings about the object's effect.
	Decisive bool
	// Inherited is set if a kascade function copied the field from the parent object that causes the change.
	Inherited bool
	// Ineffective is set if the field changes in the manifest, and stays the same in the cluster.
	Ineffective bool
}

// Salient returns the fields that a report shows. The decisive fields come first, followed by the other fields that are not
// inherited.
func (c *Change) Salient() []fields.Change {
	return slices.Concat(c.Decisive(), c.FieldsWhere(func(f Field) bool { return !f.Decisive && !f.Inherited }))
}

// Decisive returns the fields that bring about the effect.
func (c *Change) Decisive() []fields.Change {
	return c.FieldsWhere(func(f Field) bool { return f.Decisive })
}

// FieldsWhere returns the fields that pass a test.
func (c *Change) FieldsWhere(test func(Field) bool) []fields.Change {
	var found []fields.Change
	for _, field := range c.Fields {
		if test(field) {
			found = append(found, field.Change)
		}
	}
	return found
}

// AllFields returns every field that differs.
func (c *Change) AllFields() []fields.Change {
	return c.FieldsWhere(func(Field) bool { return true })
}

// Remarks returns the notes, and then each harm as a note.
func (c *Change) Remarks() []string {
	remarks := append([]string{}, c.Notes...)
	for _, h := range c.Harms {
		remarks = append(remarks, h.String())
	}
	return remarks
}

// Note adds a note, unless the change already has it.
func (c *Change) Note(text string) {
	if !slices.Contains(c.Notes, text) {
		c.Notes = append(c.Notes, text)
	}
}

// Decide sets the change's effect, and marks the given fields as decisive. It does nothing if no field is given or the
// change already has a graver effect. It reports whether it set the effect.
func (c *Change) Decide(e effect.Effect, decisive []fields.Change) bool {
	return len(decisive) > 0 && c.Impose(e, decisive)
}

// Impose is like [Change.Decide], but sets the effect even if no field is given.
func (c *Change) Impose(e effect.Effect, decisive []fields.Change) bool {
	if c.Effect.Compare(e) < 0 {
		return false
	}
	labels := make(map[string]bool, len(decisive))
	for _, field := range decisive {
		labels[field.Label] = true
	}
	for i := range c.Fields {
		c.Fields[i].Decisive = labels[c.Fields[i].Label]
	}
	c.Effect, c.Pods, c.Machines, c.MetadataOnly = e, nil, nil, false
	return true
}

// Reject gives the change the effect rejected, with a reason as its note. The first call also drops the earlier
// notes and harms, since they describe an update that will not happen.
func (c *Change) Reject(refused []fields.Change, reason string) {
	if c.Effect != effect.Rejected {
		c.Impose(effect.Rejected, refused)
		c.Notes, c.Harms = nil, nil
	}
	c.Note(reason)
}

// Raise adds a harm to the change. Call it on the change that does the harm, and do not repeat the harm's cause in a note.
// Two harms with the same risk and cause are merged into one that lists the affected objects of both.
func (c *Change) Raise(h effect.Harm) { c.Harms = effect.AddHarm(c.Harms, h) }

// TakesPlace reports whether the change reaches the cluster.
func (c *Change) TakesPlace() bool { return c.Effect != effect.Rejected && !c.Unapplied && !c.Orphaned }

// Risks returns the risks of the change's harms, gravest first.
func (c *Change) Risks() []effect.Risk {
	risks := make([]effect.Risk, len(c.Harms))
	for i, h := range c.Harms {
		risks[i] = h.Risk
	}
	return slices.Compact(risks)
}

// DecideLate is like [Change.Decide], and also moves Position to the new decisive field. Use it after Position has been set.
func (c *Change) DecideLate(e effect.Effect, decisive []fields.Change) bool {
	decided := c.Decide(e, decisive)
	if decided {
		c.Position = Locate(c.Pair.After.Object, c.Decisive())
	}
	return decided
}

// Tell adds the notes and harms of some controller rules to the change.
func (c *Change) Tell(outcomes controllers.Outcomes) {
	for _, o := range outcomes {
		if o.Note != "" {
			c.Note(o.Note)
		}
		if o.Harm != nil {
			c.Raise(*o.Harm)
		}
	}
}

// Locate returns the position of the first changed field, or of the object if no field is given. If a value on the way has
// the wrong type, Locate stops there. It avoids [manifest.Field.Follow], which would record an error on the object in that
// case.
func Locate(object *manifest.Object, changed []fields.Change) diag.Position {
	field := object.Root()
	if len(changed) == 0 {
		return field.Position()
	}
	for _, step := range changed[0].Path {
		switch kind := field.Node().Kind(); {
		case step.IsKey() && kind == manifest.Map:
			field = field.Get(step.Key)
		case !step.IsKey() && kind == manifest.List:
			field = field.Item(step.Index)
		default:
			return field.Position()
		}
	}
	if changed[0].UnknownKey {
		return field.KeyPosition() // In a chart, the value may come from a values file while the key is in the template.
	}
	return field.Position()
}
