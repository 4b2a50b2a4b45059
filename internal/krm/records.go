package krm

import (
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/record"
)

// AnnotationPrefix starts every annotation of kascade's.
const AnnotationPrefix = record.AnnotationPrefix

// LintIgnoreAnnotation lists the lint rules that are turned off for an object.
const LintIgnoreAnnotation = AnnotationPrefix + "ignore"

// A [Run] has the methods of a [record.Recorder], and these are the types that they use.
type (
	// Parent is the object that asked for a value, or [Literal] if the step's config did.
	Parent = record.Parent
	// Undo is an earlier write that its parent does not ask for any more.
	Undo = record.Undo
	// Assignment is a value that a parent asks a field to have.
	Assignment = record.Assignment
)

// Literal is the parent of the values that come from the step's own config.
var Literal = record.Literal

// ParentOf returns the object as a parent.
func ParentOf(object *manifest.Object) Parent { return record.ParentOf(object) }

// recorder lets a Run embed the type without exporting a field.
type recorder = record.Recorder

// beginRecording gives the run its recorder. See [record.Store.Begin].
func (r *Run) beginRecording() (finish func([]*manifest.Object)) {
	r.recorder, finish = r.session.records.Begin(record.Step{
		Annotation: r.identity.AnnotationPrefix + r.function, ID: r.config.ID, FromSources: r.session.FromSources, Assumed: r.session.Assumed,
		NoRecord: r.config.Record != nil && !*r.config.Record,
		IsHidden: r.IsHidden, IsEditable: r.IsEditable,
		Changed: r.Because(Changed).Infof, Undone: r.Because(Undone).Infof, Warnf: r.Warnf, Errorf: r.Errorf,
	})
	return finish
}

// Finally sets a function to call after the step has undone its stale writes and updated its records. That function may
// report results, but must not edit objects.
func (r *Run) Finally(report func()) { r.finally = report }

// HoldRecords keeps records decoded from step to step until release is called. See [record.Store.Hold].
func (s *Session) HoldRecords() (release func()) { return s.records.Hold() }

// StoreRecords writes the records that [Session.HoldRecords] keeps in memory to their objects' annotations. Call it
// before anything other than a mutator reads or edits the objects.
func (s *Session) StoreRecords() { s.records.Flush() }
