package scan

import (
	"cmp"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/lint"
)

// Outcome is what was found under some paths.
type Outcome struct {
	// Findings are sorted.
	Findings []lint.Finding
	Notes    []diag.Diagnostic
	// Objects counts the objects that were checked.
	Objects int
	// Unchecked counts, by kind, the objects whose schema is not known. Objects includes them.
	Unchecked map[string]int
	// Known counts the findings that were left out, as the base revision has them too.
	Known int
	// Incomplete is set if some input could not be read, or a pipeline's config is wrong.
	Incomplete bool
	// NeedsPartial is set if some input needs a program or the network that no flag allows.
	NeedsPartial bool

	// hasOmitted is set if some input was left out on purpose, such as a unit that a change does not touch. Having no
	// objects is then no sign that the user gave a wrong path.
	hasOmitted bool
	// uncheckedObjects are those that Unchecked counts. They are recorded only when two revisions are compared.
	uncheckedObjects []uncheckedObject
}

// IsEmpty reports whether nothing was checked or found, as when every file was passed over.
func (o *Outcome) IsEmpty() bool { return o.Objects == 0 && len(o.Findings) == 0 && !o.hasOmitted }

// add adds the outcome of one unit.
func (o *Outcome) add(part *Outcome) {
	o.Findings, o.Notes = append(o.Findings, part.Findings...), append(o.Notes, part.Notes...)
	o.Objects, o.Incomplete = o.Objects+part.Objects, o.Incomplete || part.Incomplete
	o.NeedsPartial, o.hasOmitted = o.NeedsPartial || part.NeedsPartial, o.hasOmitted || part.hasOmitted
	o.uncheckedObjects = append(o.uncheckedObjects, part.uncheckedObjects...)
	for kind, count := range part.Unchecked {
		o.Unchecked[kind] += count
	}
}

// addError makes a finding of each error that is joined in err.
func (o *Outcome) addError(unit string, err error) {
	switch err := err.(type) { //nolint:errorlint // a wrapped error is shown whole, as its wrapper adds the context
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			o.addError(unit, inner)
		}
	case *krm.ConfigError:
		for _, result := range err.Results {
			o.addUnreadable(unit, *result.Diagnostic())
		}
	case *diag.Unavailable:
		o.NeedsPartial = true
		o.addUnreadable(unit, err.Diagnostic)
	default:
		for _, d := range diag.Split(err) {
			o.addUnreadable(unit, *d)
		}
	}
}

// addUnreadable adds a finding at the diagnostic's own place, or else at the unit.
func (o *Outcome) addUnreadable(unit string, d diag.Diagnostic) {
	d.File = cmp.Or(d.File, unit)
	o.Findings, o.Incomplete = append(o.Findings, lint.Unreadable(d)), true
}
