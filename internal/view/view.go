// Package view stands between a function written with package sdk and the objects of its run. The function reads copies
// from which the step's own edits have been removed, so it cannot mistake its earlier output for what a person wrote.
// Every edit is checked and recorded, so the function cannot edit an object that is out of scope, or make an edit that
// cannot be undone.
package view

import (
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/record"
)

// View holds the copies that a function reads during one run.
type View struct {
	run *krm.Run
	// copies and originals map an object of the run to its copy, and back.
	copies, originals map[*manifest.Object]*manifest.Object
}

// Show calls apply with a view of the run.
func Show(run *krm.Run, apply func(*View)) {
	v := &View{run: run, copies: map[*manifest.Object]*manifest.Object{}, originals: map[*manifest.Object]*manifest.Object{}}
	run.OnUndo(func(undo krm.Undo) bool { return !run.IsOutOfSight(undo) })
	apply(v)
	for _, object := range run.Objects() {
		if shown := v.copies[object]; shown != nil {
			v.passOnFaults(shown)
		}
	}
}

// Run returns the run behind the view.
func (v *View) Run() *krm.Run { return v.run }

// Copy returns the copy of an object that the function reads. The copy lacks the step's own edits, the undo records,
// and the annotations that kpt and kustomize add for their own use.
func (v *View) Copy(object *manifest.Object) *manifest.Object {
	if v.copies[object] == nil {
		shown := v.run.Unwritten(object)
		shown.DropAnnotations(func(key string) bool {
			return manifest.IsBookkeeping(key) || record.IsAnnotation(key, object.Annotation(key))
		})
		v.copies[object], v.originals[shown] = shown, object
	}
	return v.copies[object]
}

// Locate returns the field of the run's object that a field of a copy stands for. The zero Field stays as it is.
func (v *View) Locate(shown manifest.Field) manifest.Field {
	if shown.Object() == nil {
		return shown
	}
	return v.run.Locate(v.originals[shown.Object()], shown.Path())
}

// passOnFaults makes the run report the malformed fields that the function read in a copy. It does so by reading each
// such field again in the original object. The original notes a malformed field only once, so a field that was both
// read and edited gives a single error.
func (v *View) passOnFaults(shown *manifest.Object) {
	for _, fault := range shown.TakeFaults() {
		switch field := v.Locate(fault.Field); fault.Want {
		case manifest.Map:
			field.Get("")
		case manifest.List:
			field.Item(0)
		default:
			field.Text()
		}
	}
}
