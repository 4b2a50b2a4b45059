package cause

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/parallel"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/record"
)

// parentEdit collects what one parent's edit led to.
type parentEdit struct {
	cause *Cause
	// keys and values hold the last keys and the new values of the fields that changed in the children. A changed field of
	// the parent that matches either one is taken to have been handed down.
	keys, values map[string]bool
}

// traceParents finds the changes that a kascade function made by copying from a parent object. Each function records in the
// child's annotations which fields it wrote, and from which parent.
func (t *tracer) traceParents() {
	writers := make([]record.Provenance, len(t.Changes))
	parallel.Each(len(t.Changes), func(i int) { writers[i] = findWriter(t.Changes[i]) })

	byParent, byFunction := map[*change.Change]*parentEdit{}, map[string]*Cause{}
	for i, c := range t.Changes {
		writer := writers[i]
		if writer.Function == "" {
			continue
		}
		parent := t.ChangeOf(t.Find(c.Pair.After, manifest.ID(writer.Parent)))
		if parent == nil {
			if byFunction[writer.Function] == nil {
				byFunction[writer.Function] = &Cause{Functions: []string{writer.Function}}
			}
			t.causes[c] = byFunction[writer.Function]
			continue
		}
		if byParent[parent] == nil {
			byParent[parent] = &parentEdit{causeAt(parent), map[string]bool{}, map[string]bool{}}
		}
		byParent[parent].add(c, writer.Function)
		t.causes[c] = byParent[parent].cause
	}
	for parent, e := range byParent {
		e.narrow()
		if t.causes[parent] == nil {
			t.causes[parent] = e.cause
		}
	}
}

// causeAt returns a cause that stands for the change to one object.
func causeAt(parent *change.Change) *Cause {
	return &Cause{Parent: parent.ID, Unit: parent.Unit, event: parent.Effect, Fields: parent.Salient()}
}

func (e *parentEdit) add(child *change.Change, function string) {
	if !slices.Contains(e.cause.Functions, function) {
		e.cause.Functions = append(e.cause.Functions, function)
	}
	for _, field := range child.FieldsWhere(func(f change.Field) bool { return f.Inherited }) {
		e.keys[field.Key()], e.values[string(field.After.JSON())] = true, true
	}
}

// narrow keeps in the cause only the parent's fields that reached its children. If it recognises no such field, it keeps
// them all.
func (e *parentEdit) narrow() {
	slices.Sort(e.cause.Functions)
	handedDown := fields.Where(e.cause.Fields, func(f fields.Change) bool {
		return e.keys[f.Key()] || f.After != nil && e.values[string(f.After.JSON())]
	})
	if len(handedDown) > 0 {
		e.cause.Fields = handedDown
	}
}

// findWriter returns the function and the parent behind a change. It takes them from the first field in
// [change.Change.Decisive] that a function wrote or removed. It also marks every field that comes from the same parent as
// inherited.
func findWriter(c *change.Change) record.Provenance {
	if c.Pair.Before.Object == nil || c.Pair.After.Object == nil {
		return record.Provenance{}
	}
	now, earlier := record.ProvenanceOf(c.Pair.After.Object), record.ProvenanceOf(c.Pair.Before.Object)
	var first record.Provenance
	writers := make([]record.Provenance, len(c.Fields))
	for i, field := range c.Fields {
		known := now
		if field.After == nil || len(now) < len(earlier) {
			known = slices.Concat(now, earlier)
		}
		if at := slices.IndexFunc(known, func(p record.Provenance) bool { return field.Within(p.Path) }); at >= 0 {
			if writers[i] = known[at]; field.Decisive && first.Function == "" {
				first = known[at]
			}
		}
	}
	for i, writer := range writers {
		c.Fields[i].Inherited = first.Function != "" && writer.Function != "" && writer.Parent == first.Parent
	}
	return first
}
