package krm

import (
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
)

// Severity is how grave a result is.
type Severity = diag.Severity

// The severities of the KRM function contract.
const (
	Info    = diag.Info
	Warning = diag.Warning
	Error   = diag.Error
)

// Reason tells code, such as lint, what a result is about, so that it need not read the message.
type Reason string

// The reasons that all functions share. A function may define more, and most results have none.
const (
	// Changed marks an edit that a function made. Undone marks an earlier edit that it took back.
	Changed Reason = "changed"
	Undone  Reason = "undone"
	// WrongConfig is an error in a function's config, or a clash between two steps.
	WrongConfig Reason = "wrong-config"
	// Malformed is a field in the wrong shape.
	Malformed Reason = "malformed"
)

// Result is a change, a skip or a problem. Its message never holds Secret data. It holds a Field and not a file
// position, since most results are never shown and finding a line number takes time.
type Result struct {
	Function string
	Severity Severity
	Reason   Reason
	// Message is the cause, and Fix the remedy, if there is one.
	Message, Fix string
	// Field is what the result is about: a field, a whole object (its Root), or nothing (the zero Field).
	Field manifest.Field
	// Topic is the same for results that differ only in their details, so that they can be grouped.
	Topic string
}

// Failed reports whether any result is an error.
func Failed(results []Result) bool {
	return slices.ContainsFunc(results, func(r Result) bool { return r.Severity == Error })
}

// Misconfigured reports whether an error lies in the steps' configs and not in the objects.
func Misconfigured(results []Result) bool {
	return slices.ContainsFunc(results, func(r Result) bool { return r.Reason == WrongConfig })
}

// IsChange reports whether the result stands for an edit.
func (r Result) IsChange() bool { return r.Reason == Changed || r.Reason == Undone }

// Text returns the cause and, after a semicolon, the remedy.
func (r Result) Text() string { return diag.Diagnostic{Message: r.Message, Fix: r.Fix}.Text() }

// Diagnostic returns the result at its field's position, with a message that names the object and the field.
func (r Result) Diagnostic() *diag.Diagnostic {
	message := r.Message
	if object := r.Field.Object(); object != nil {
		for _, subject := range []string{r.Field.Path().String(), object.String()} {
			if subject != "" {
				message = subject + ": " + message
			}
		}
	}
	return &diag.Diagnostic{Position: r.Field.Position(), Severity: r.Severity, Message: message, Fix: r.Fix}
}

// String returns "file:line: Kind namespace/name: field: cause; remedy", with the parts that are known.
func (r Result) String() string { return r.Diagnostic().Error() }

// Reporter adds results to a run. Each format string gives the cause and, after a semicolon, the remedy. It need not
// name the object or the field, since those are added when the result is shown.
type Reporter struct {
	session  *Session
	function string
	reason   Reason
}

// Because returns a reporter whose results carry the reason.
func (r Reporter) Because(reason Reason) Reporter {
	r.reason = reason
	return r
}

// Infof reports something that needs no action.
func (r Reporter) Infof(at manifest.Field, format string, args ...any) {
	r.Reportf(Info, at, format, args...)
}

// Warnf reports something that the user should look at.
func (r Reporter) Warnf(at manifest.Field, format string, args ...any) {
	r.Reportf(Warning, at, format, args...)
}

// Errorf reports something that fails the run. The function goes on, to find the other errors too.
func (r Reporter) Errorf(at manifest.Field, format string, args ...any) {
	r.Reportf(Error, at, format, args...)
}

// Reportf reports a result of the given severity. The format string becomes the result's Topic.
func (r Reporter) Reportf(severity Severity, at manifest.Field, format string, args ...any) {
	cause, fix := diag.Format(format, args...)
	r.session.Results = append(r.session.Results, Result{
		Function: r.function, Severity: severity, Reason: r.reason,
		Field: at, Topic: format, Message: cause, Fix: fix,
	})
}

// Settle replaces the earlier results that have the reason, and are about one of the objects, with the note. A step
// calls it when it has removed their cause, as machine-template-hasher does by renaming a changed template.
func (r Reporter) Settle(reason Reason, objects map[*manifest.Object]bool, note string) {
	for i := range r.session.Results {
		if result := &r.session.Results[i]; result.Reason == reason && objects[result.Field.Object()] {
			result.Severity, result.Message, result.Fix, result.Topic = Info, note, "", note
		}
	}
}
