package record

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// Appended reports whether a list's item is one that a step of this function added.
func (r *Recorder) Appended(item manifest.Field) bool { return r.addition(item) != nil }

// KeepAppended is like [Recorder.Keep], for an item that was added to a list.
func (r *Recorder) KeepAppended(item manifest.Field) {
	if w := r.addition(item); w != nil && r.owns(w) {
		w.askedBy = r
	}
}

func (r *Recorder) addition(item manifest.Field) *write {
	if !r.HasRecord(item.Object()) {
		return nil
	}
	rec := r.load(item.Object())
	list := rec.pointerTo(item.Parent())
	for _, w := range rec.writes {
		if w.added && w.place.container == list && manifest.Equal(w.value, item.Node()) {
			return w
		}
	}
	return nil
}

// Follow handles a value that this step wrote elsewhere in the object and that is now in field, as after a person has
// reordered a list. It points the value's record at field. Use it only for values that nobody would write by hand,
// since it takes any equal value for the one that was written.
func (r *Recorder) Follow(field manifest.Field) {
	object := field.Object()
	if _, inPlace := r.WrittenFor(field); inPlace || !r.HasRecord(object) {
		return
	}
	rec := r.load(object)
	for _, w := range rec.writes {
		if r.owns(w) && !w.added && manifest.Equal(w.value, field.Node()) && !manifest.Equal(w.value, rec.fieldAt(w.place, object).Node()) {
			if displaced := r.ownWrite(field); displaced != nil {
				displaced.place = w.place
			}
			w.place, rec.byPlace = rec.placeOf(field), nil
			return
		}
	}
}

// TakeOver tells the recorder that an object has a new parent. The values that this step wrote for parents which are
// missing from the input then count as the new parent's. They are undone unless the new parent asks for them too.
func (r *Recorder) TakeOver(parent Parent, object *manifest.Object) {
	for _, w := range r.ownWrites(object) {
		if r.step.IsHidden(w.parent) {
			w.parent = parent
		}
	}
}

// IsOverruled reports whether this step wrote to a field, and another step has since overwritten it with a different
// value.
func (r *Recorder) IsOverruled(field manifest.Field) bool {
	own := r.ownWrite(field)
	return own != nil && !manifest.Equal(own.value, field.Node()) && r.IsRecorded(field)
}

// HiddenParents returns the parents for which this step wrote to the object, and which are now missing from the input.
// Their values are kept. With pruneOrphans it returns none.
func (r *Recorder) HiddenParents(object *manifest.Object) []Parent {
	var hidden []Parent
	for _, w := range r.ownWrites(object) {
		if r.step.IsHidden(w.parent) && !slices.Contains(hidden, w.parent) {
			hidden = append(hidden, w.parent)
		}
	}
	return hidden
}

// Keep prevents the undo of the value that this step wrote earlier to a field, although the step does not ask for that
// value now.
func (r *Recorder) Keep(field manifest.Field) {
	if w := r.ownWrite(field); w != nil {
		w.askedBy = r
	}
}

// Original returns the value that a field would have without this step's earlier work.
func (r *Recorder) Original(field manifest.Field) *manifest.Node {
	if own := r.ownWrite(field); own != nil {
		return r.load(field.Object()).base(own.place, field.Node())
	}
	return field.Node()
}

// WrittenFor returns the parent that asked for a field's present value, if a step with this step's id wrote it.
func (r *Recorder) WrittenFor(field manifest.Field) (parent Parent, written bool) {
	if w := r.writeByID(field); w != nil && manifest.Equal(w.value, field.Node()) {
		return w.parent, true
	}
	return Literal, false
}

// HasRecord reports whether any step of this function has written to the object, now or earlier.
func (r *Recorder) HasRecord(object *manifest.Object) bool {
	return r.open[object] != nil || object.Annotation(r.step.Annotation) != ""
}

// owns reports whether a write is this step's, from this run or an earlier one. If [Step.FromSources] is set, only this
// run's writes count. A step then never sees its own output, so an earlier write with the same id is another step's.
func (r *Recorder) owns(w *write) bool {
	return w.id == r.step.ID && (w.askedBy == r || !r.step.FromSources)
}

func (r *Recorder) ownWrite(field manifest.Field) *write {
	if w := r.writeByID(field); w != nil && r.owns(w) {
		return w
	}
	return nil
}

func (r *Recorder) writeByID(field manifest.Field) *write {
	if !r.HasRecord(field.Object()) {
		return nil
	}
	rec := r.load(field.Object())
	return rec.find(rec.placeOf(field), r.step.ID)
}

func (r *Recorder) ownWrites(object *manifest.Object) (own []*write) {
	if !r.HasRecord(object) {
		return nil
	}
	for _, w := range r.load(object).writes {
		if r.owns(w) {
			own = append(own, w)
		}
	}
	return own
}
