package record

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// Undo is an earlier write that its parent no longer asks for.
type Undo struct {
	Parent Parent
	// Field still holds the written value.
	Field manifest.Field
	// Restored is the value that comes back, or nil if the field is removed.
	Restored *manifest.Node
}

// OnUndo sets a function that is called before each undo, after Apply has returned. That function may report results.
// If it returns false, the value and its record stay.
func (r *Recorder) OnUndo(allow func(Undo) bool) { r.onUndo = allow }

// UsualParents names the kinds that the function takes as parents when it has no config. A write for any other parent
// must have come from a configured step, so the default pipeline warns when it undoes such a write.
func (r *Recorder) UsualParents(kinds ...manifest.GroupKind) { r.usualParents = kinds }

// needsConfig reports whether only a step with a config can have written for the parent.
func (r *Recorder) needsConfig(parent Parent) bool {
	return parent == Literal || r.usualParents != nil && !slices.Contains(r.usualParents, parent.GroupKind)
}

// finish undoes what is no longer asked for, and stores the records.
func (r *Recorder) finish(objects []*manifest.Object) {
	for _, object := range objects {
		if !r.HasRecord(object) || !r.asked[object] && !r.step.IsEditable(object) {
			continue
		}
		if rec := r.load(object); rec.damage == nil {
			rec.tree = object.Node()
			r.undoStale(object, rec)
			r.save(object, rec)
		}
	}
}

func (r *Recorder) undoStale(object *manifest.Object, rec *openRecord) {
	var orphanedBy []Parent
	var stale []*write
	for _, w := range r.ownWrites(object) {
		if w.askedBy == r {
			continue
		}
		if r.step.IsHidden(w.parent) {
			if !slices.Contains(orphanedBy, w.parent) {
				orphanedBy = append(orphanedBy, w.parent)
			}
			continue
		}
		stale = append(stale, w)
	}
	r.undoAll(object, rec, stale)
	for _, parent := range orphanedBy {
		r.step.Warnf(object.Get("metadata", "annotations", r.step.Annotation),
			"%s is not in the input, so what came from it stays; if it is gone for good, set pruneOrphans", parent)
	}
}

// undoAll takes the stale writes back. Scalars in maps are restored in batches, so that each map is copied only once.
// Every other undo is made on its own, since it may shift the fields that the later undos refer to.
func (r *Recorder) undoAll(object *manifest.Object, rec *openRecord, stale []*write) {
	var together []manifest.FieldValue
	done := map[*write]bool{}
	for _, w := range stale {
		isAlone := w.added || !w.value.IsScalar() || !rec.fieldAt(w.place, object).Last().IsKey()
		if isAlone {
			rec.restore(together)
			together = nil
		}
		var edit *manifest.FieldValue
		switch edit, done[w] = r.undo(object, rec, w); {
		case edit == nil:
		case !isAlone:
			together = append(together, *edit)
		case edit.Field.Set(edit.Value) && edit.Value == nil:
			rec.closeGap(edit.Field)
			rec.prune([]manifest.Field{edit.Field.Parent()})
		}
	}
	rec.restore(together)
	rec.remove(func(w *write) bool { return done[w] })
}

// undo returns the edit that takes one write back, or nil if no edit is to be made. isDone is true if the write can be
// removed from the record.
func (r *Recorder) undo(object *manifest.Object, rec *openRecord, w *write) (restore *manifest.FieldValue, isDone bool) {
	field, restored := rec.holder(w, object), w.was
	if otherWrite := rec.otherWrite(w.place, w.id); otherWrite != nil {
		restored = otherWrite.value
	}
	// The value stays if a person has since edited it, or if another step asks for it too.
	if !field.Exists() || manifest.Equal(restored, w.value) {
		return nil, !r.isCovered(object, w)
	}
	if r.onUndo != nil && !r.onUndo(Undo{Parent: w.parent, Field: field, Restored: restored}) {
		return nil, false
	}
	if r.step.Assumed && r.needsConfig(w.parent) {
		r.step.Warnf(field, "a configured step wrote this, and the default pipeline takes it back; "+
			"to keep it, render the whole package, give --pipeline, or give that step an id")
	}
	if restored != nil {
		r.step.Undone(field, "restored to %s, since %s no longer asks otherwise", restored.JSON(), w.parent)
	} else {
		r.step.Undone(field, "removed, since %s no longer asks for it", w.parent)
	}
	return &manifest.FieldValue{Field: field, Value: restored}, true
}

// isCovered reports whether another function has overwritten the value of w. That function's undo may bring the value
// back later.
func (r *Recorder) isCovered(object *manifest.Object, w *write) bool {
	for annotation, over := range r.recordedWrites(object) {
		if annotation != r.step.Annotation && !w.added && over.sets(w.place) && manifest.Equal(over.was, w.value) && new(locator).holder(over, object).Exists() {
			return true
		}
	}
	return false
}

// restore makes the edits, each of which sets or removes a key of a map. It then prunes the maps that have become
// empty.
func (rec *openRecord) restore(edits []manifest.FieldValue) {
	manifest.SetAll(edits)
	var containers []manifest.Field
	for _, edit := range edits {
		if edit.Value == nil {
			containers = append(containers, edit.Field.Parent())
		}
	}
	rec.prune(containers)
}

// prune removes the maps and lists that an undo has left empty, and then any above them that become empty. A container
// that was already there, empty, before the write gets its old form back.
func (rec *openRecord) prune(containers []manifest.Field) {
	var edits []manifest.FieldValue
	for _, container := range containers {
		if node := container.Node(); node != nil && node.Len() == 0 && container.Last().IsKey() {
			edits = append(edits, manifest.FieldValue{Field: container, Value: rec.empty[rec.pointerTo(container)]})
		}
	}
	if len(edits) > 0 {
		rec.restore(edits)
	}
}
