package diag

import (
	"errors"
	"fmt"
	"strings"
)

// fixable is an error whose text ends with a remedy.
type fixable interface {
	error
	remedy() string
}

func (d *Diagnostic) remedy() string { return d.Fix }

// unplacedError has a remedy and no position. It is a different type from Diagnostic, so that a caller can tell that
// the position is still to be added.
type unplacedError struct {
	error
	fix string
}

func (e *unplacedError) remedy() string { return e.fix }
func (e *unplacedError) Unwrap() error  { return e.error }

// Errorf is [fmt.Errorf] for code that knows a remedy but not the position. The format reads "cause; remedy", as in
// [Format], and may use %w. If a caller turns the error into a [Diagnostic], the remedy becomes its Fix.
func Errorf(format string, args ...any) error {
	_, fix := Format(strings.ReplaceAll(format, "%w", "%v"), args...)
	return &unplacedError{fmt.Errorf(format, args...), fix}
}

// Parts returns an error's text without its remedy, and the remedy. An error has a remedy only if this package made it,
// or if it wraps such an error at the end of its text.
func Parts(err error) (cause, fix string) { return withoutFixOf(err, err.Error()) }

func withoutFixOf(err error, text string) (cause, fix string) {
	if known, ok := errors.AsType[fixable](err); ok && known.remedy() != "" {
		if cause, found := strings.CutSuffix(text, separator+known.remedy()); found {
			return cause, known.remedy()
		}
	}
	return text, ""
}

// joinedError is what [errors.Join] returns.
type joinedError interface {
	error
	Unwrap() []error
}

// Join returns diagnostics as one error, or nil if there are none.
func Join(diagnostics []*Diagnostic) error {
	errs := make([]error, len(diagnostics))
	for i, d := range diagnostics {
		errs[i] = d
	}
	return errors.Join(errs...)
}

// Split returns a diagnostic for each error that is joined in err. An ordinary error becomes a diagnostic with no
// position.
func Split(err error) (diagnostics []*Diagnostic) {
	switch err := err.(type) { //nolint:errorlint // a wrapped error is kept whole, as its wrapper adds the context
	case nil:
	case *Diagnostic:
		diagnostics = append(diagnostics, err)
	case interface{ Diagnostic() *Diagnostic }:
		diagnostics = append(diagnostics, err.Diagnostic())
	case joinedError:
		for _, inner := range err.Unwrap() {
			diagnostics = append(diagnostics, Split(inner)...)
		}
	default:
		diagnostics = append(diagnostics, ErrorAt(Position{}, "%v", err))
	}
	return diagnostics
}
