package record

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// Write sets a field to a value that a parent asks for, and reports whether the object changed. A function must ask for
// all its values on every run, because an earlier write that is not asked for again is undone at the end. If a person
// has already written the same value, it is not recorded, and so is never undone.
func (r *Recorder) Write(parent Parent, field manifest.Field, value *manifest.Node) bool {
	return r.write(Assignment{parent, field, value}, asStored)
}

// WriteTyped is like Write, for a field that need not hold a string. If it overwrites a number or a boolean, an undo
// restores that type. After Write, an undo restores the value as a string.
func (r *Recorder) WriteTyped(parent Parent, field manifest.Field, value *manifest.Node) bool {
	return r.write(Assignment{parent, field, value}, func(was *manifest.Node) *manifest.Node { return was })
}

func (r *Recorder) write(a Assignment, stored func(was *manifest.Node) *manifest.Node) bool {
	r.note(a, stored)
	changed := a.Field.Set(a.Value)
	if changed {
		r.reportWrite(a)
	}
	return changed
}

// Assignment is a value that a parent asks a field to have.
type Assignment struct {
	Parent Parent
	Field  manifest.Field
	Value  *manifest.Node
}

// WriteAll is like [Recorder.Write] for many distinct map keys of one object. Its time is linear in the number of keys.
func (r *Recorder) WriteAll(assignments []Assignment) {
	edits := make([]manifest.FieldValue, len(assignments))
	for i, a := range assignments {
		r.note(a, asStored)
		edits[i] = manifest.FieldValue{Field: a.Field, Value: a.Value}
	}
	for i, changed := range manifest.SetAll(edits) {
		if changed {
			r.reportWrite(assignments[i])
		}
	}
}

// note records an assignment before it is made.
func (r *Recorder) note(a Assignment, stored func(was *manifest.Node) *manifest.Node) {
	rec := r.load(a.Field.Object())
	at := rec.placeOf(a.Field)
	r.asked[a.Field.Object()] = true
	next := &write{id: r.step.ID, parent: a.Parent, place: at, value: a.Value, was: stored(rec.base(at, a.Field.Node())), askedBy: r}
	earlier := rec.find(at, next.id)
	// If another function has overwritten this step's value, an undo must still restore the person's original value,
	// and not that function's.
	if earlier != nil && !manifest.Equal(earlier.value, a.Field.Node()) && r.isCovered(a.Field.Object(), earlier) {
		next.was = earlier.was
	}
	rec.noteEmptyContainer(a.Field)
	isNeeded := !manifest.Equal(next.was, a.Value) || rec.otherWrite(at, next.id) != nil
	switch {
	case earlier != nil && isNeeded:
		*earlier = *next
	case earlier != nil:
		rec.remove(func(w *write) bool { return w == earlier })
	case isNeeded:
		rec.add(next)
	}
}

func (r *Recorder) reportWrite(a Assignment) {
	r.step.Changed(a.Field, "set to %s, from %s", a.Value.JSON(), a.Parent)
}

// WriteString is Write for a string.
func (r *Recorder) WriteString(parent Parent, field manifest.Field, text string) bool {
	return r.Write(parent, field, manifest.NewString(text))
}

// Append is like Write, and asks for a list to hold an item. It adds none if an equal one is there.
func (r *Recorder) Append(parent Parent, list manifest.Field, item *manifest.Node) bool {
	rec := r.load(list.Object())
	at := place{container: rec.pointerTo(list)}
	r.asked[list.Object()] = true
	recorded := slices.IndexFunc(rec.writes, func(w *write) bool {
		return w.added && w.id == r.step.ID && w.place == at && manifest.Equal(w.value, item)
	})
	if recorded >= 0 {
		rec.writes[recorded].parent, rec.writes[recorded].askedBy = parent, r
	}
	if indexOf(list.Node(), item) >= 0 {
		return false
	}
	end := list.Item(list.Node().Len())
	rec.noteEmptyContainer(end)
	if !end.Set(item) {
		return false
	}
	if recorded < 0 {
		rec.add(&write{id: r.step.ID, parent: parent, place: at, added: true, value: item, askedBy: r})
	}
	r.step.Changed(end, "added, from %s", parent)
	return true
}

// asStored returns an overwritten value in the form that the record keeps. A number or boolean becomes a string, since
// JSON would lose a spelling such as 1.10. An undo then brings it back as a string, which is what a label or annotation
// must be.
func asStored(value *manifest.Node) *manifest.Node {
	if value.IsScalar() {
		return manifest.NewString(value.Text())
	}
	return value
}

func indexOf(list, item *manifest.Node) int {
	for index, candidate := range list.Items() {
		if manifest.Equal(candidate, item) {
			return index
		}
	}
	return -1
}
