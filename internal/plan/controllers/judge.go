package controllers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/fields"
)

// Edit is a change to one object.
type Edit struct {
	ID            manifest.ID
	Before, After *manifest.Node
	Fields        []fields.Change
	// MovesAPIVersion is set if the manifests differ in their apiVersion, which Before and After do not show.
	MovesAPIVersion bool
	// HasDefinition is set if the input has the kind's CustomResourceDefinition.
	HasDefinition bool
	// Clusters is set only for a ClusterClass. It holds the Clusters that use the class, as they are after the change.
	Clusters []*manifest.Node
	// Find returns another object as it is before and after the change. Each result is nil if the input lacks the object
	// then.
	Find func(manifest.ID) (before, after *manifest.Node)
}

// Outcome is a rule that an edit triggers, together with the changed fields that trigger it.
type Outcome struct {
	*Rule
	Changed []fields.Change
}

// Outcomes lists the rules that an edit triggers, in the order of the controller's Rules.
type Outcomes []Outcome

// Of returns the outcomes whose rule does one of the given actions.
func (o Outcomes) Of(actions ...Action) Outcomes {
	return slices.DeleteFunc(slices.Clone(o), func(outcome Outcome) bool { return !slices.Contains(actions, outcome.Does) })
}

// Fields returns the changed fields of all the outcomes.
func (o Outcomes) Fields() (changed []fields.Change) {
	for _, outcome := range o {
		changed = append(changed, outcome.Changed...)
	}
	return changed
}

// Covers reports whether a field sets off any of the outcomes.
func (o Outcomes) Covers(field fields.Change) bool {
	return slices.ContainsFunc(o, func(outcome Outcome) bool {
		return slices.ContainsFunc(outcome.Changed, func(c fields.Change) bool { return c.Label == field.Label })
	})
}

// Judge returns the rules that an edit sets off.
func (c *Controller) Judge(edit Edit) (outcomes Outcomes) {
	changed := fields.Where(edit.Fields, func(field fields.Change) bool { return !c.spellsDefault(&edit, field) })
	for i := range c.Rules {
		rule := &c.Rules[i]
		if rule.Does == RefusesBySchema && edit.HasDefinition {
			continue
		}
		matching := fields.Where(changed, func(field fields.Change) bool { return c.setsOff(rule, &edit, field) })
		if len(matching) == 0 {
			continue
		}
		if slices.Contains(refusals, rule.Does) && len(fields.Where(matching, hidesValue)) == len(matching) {
			rule = &Rule{Does: NotKnown, Source: rule.Source, Note: "a variable hides the value, and the edit is refused if that changes"}
		}
		outcomes = append(outcomes, Outcome{rule, matching})
	}
	return outcomes
}

var refusals = list(Refuses, RefusesBySchema, RefusesAsInvalid)

// Refusals returns the outcomes whose rule refuses the edit.
func (o Outcomes) Refusals() Outcomes { return o.Of(refusals...) }

// hidesValue reports whether a field changes to or from a variable such as ${REGION}. The real value may then stay the same.
func hidesValue(field fields.Change) bool {
	return field.Before != nil && field.After != nil && field.MayBeEqual()
}

// spellsDefault reports whether an edit only adds or removes a field that holds its default value.
func (c *Controller) spellsDefault(edit *Edit, field fields.Change) bool {
	for path, value := range c.Defaults {
		if field.Under(path) && manifest.Equal(cmp.Or(at(edit.Before, path), value), cmp.Or(at(edit.After, path), value)) {
			return true
		}
	}
	// The field's default may be part of the default of an enclosing map, which valueAt takes into account.
	was := c.valueAt(edit.Before, field.Label)
	return was != nil && manifest.Equal(was, c.valueAt(edit.After, field.Label))
}

func (c *Controller) setsOff(rule *Rule, edit *Edit, field fields.Change) bool {
	s := setting{Edit: edit, field: field, was: field.Before, is: field.After}
	switch i := slices.IndexFunc(rule.Fields, func(path string) bool { return field.Under(path) }); {
	case field.Under(rule.Except...):
		return false
	case i < 0 && !rule.namesAnnotation(field):
		return false
	case i >= 0 && !strings.Contains(rule.Fields[i], "*"):
		s.was, s.is = c.valueAt(edit.Before, rule.Fields[i]), c.valueAt(edit.After, rule.Fields[i])
	}
	return !slices.ContainsFunc(rule.If, func(condition Condition) bool { return !condition.holds(s) }) && !rule.Reads.staysTheSame(edit)
}

func (r *Rule) namesAnnotation(field fields.Change) bool {
	return field.Under("metadata.annotations.*") && slices.ContainsFunc(r.Annotations, func(key string) bool {
		return field.Key() == key || strings.HasSuffix(key, "/") && strings.HasPrefix(field.Key(), key)
	})
}

// valueAt returns the value of a field, or else its default. As in a CRD, the default applies only if the enclosing block is
// present or has a default of its own.
func (c *Controller) valueAt(object *manifest.Node, path string) *manifest.Node {
	dot := strings.LastIndex(path, ".")
	if dot < 0 {
		return at(object, path)
	}
	if block := c.valueAt(object, path[:dot]); block != nil {
		return cmp.Or(at(block, path[dot+1:]), c.Defaults[path])
	}
	return nil
}

// at returns the value at a dotted path, or nil if it is absent or null.
func at(object *manifest.Node, path string) *manifest.Node {
	if value := object.At(path); value.Kind() != manifest.Null {
		return value
	}
	return nil
}
