package record

import "github.com/kascade/kascade/internal/manifest"

// Step is what a [Recorder] must know of the step whose writes it records.
type Step struct {
	// Annotation is the key of the annotation that holds the function's record. ID distinguishes the step from other
	// steps of the same function.
	Annotation, ID string
	// FromSources is set if no step sees its own earlier output, so that nothing is ever undone.
	FromSources bool
	// Assumed is set if the step is part of the default pipeline, which runs because the user named no other.
	Assumed bool
	// NoRecord keeps the step's writes out of the annotation.
	NoRecord bool

	// IsHidden reports whether a parent is missing from the input, and the earlier writes for it must be kept.
	IsHidden   func(Parent) bool
	IsEditable func(*manifest.Object) bool
	// These report a write, an undo, a warning and an error.
	Changed, Undone, Warnf, Errorf func(at manifest.Field, format string, args ...any)
}

// Recorder makes the writes of one run of one step, and answers questions about earlier ones.
type Recorder struct {
	step   Step
	store  *Store
	open   map[*manifest.Object]*openRecord
	asked  map[*manifest.Object]bool
	onUndo func(Undo) bool
	// usualParents holds the kinds that [Recorder.UsualParents] was given. If it is nil, a step that has no config may
	// take any object for a parent.
	usualParents []manifest.GroupKind
}

// Begin starts a run of a step. Call finish once the step has asked for all its writes. finish undoes the step's
// earlier writes that it did not ask for again, and stores the records.
func (s *Store) Begin(step Step) (recorder *Recorder, finish func([]*manifest.Object)) {
	recorder = &Recorder{
		step: step, store: s,
		open: map[*manifest.Object]*openRecord{}, asked: map[*manifest.Object]bool{},
	}
	return recorder, recorder.finish
}

// AskedFor reports whether this run has asked for any value in the object.
func (r *Recorder) AskedFor(object *manifest.Object) bool { return r.asked[object] }

// KeepsRecords reports whether the step records what it writes.
func (r *Recorder) KeepsRecords() bool { return !r.step.NoRecord }
