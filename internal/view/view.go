// Package view is a run as package sdk shows it to a function: objects are read as they would be without the
// step's own work, and every edit is checked and recorded. So a function cannot take its earlier output for a
// person's, edit an object that is out of scope, or make an edit that cannot be undone.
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

// Copy returns what the function reads in place of an object. It has no records, and no annotations of a host.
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

// passOnFaults has the run report the malformed fields that the function read in a copy. It reads each of them again in
// the original object. That object notes a malformed field only once, so one that an edit has also met gives one error.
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
