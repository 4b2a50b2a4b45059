// Package diag holds the one type in which kascade tells a user about a problem: where it is, how
// grave it is, what causes it, and what to do about it.
package diag

import "fmt"

// Severity is how grave a diagnostic is.
type Severity string

// The severities, as the KRM function contract spells them.
const (
	Info    Severity = "info"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Position is a place in a file. Lines and columns count from 1, and are 0 where unknown.
// Columns count characters.
type Position struct {
	File         string
	Line, Column int
}

// String returns file:line, or as much of it as is known.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Diagnostic is an error, a warning or a note. It never holds Secret data. Its String method comes from Position, and
// gives only "file:line". Use [Diagnostic.Error] for the whole message.
type Diagnostic struct {
	Position
	Severity Severity
	// Message is the cause, and Fix the remedy, if there is one.
	Message, Fix string
}

// Text returns the cause and, after a semicolon, the remedy.
func (d Diagnostic) Text() string {
	if d.Fix == "" {
		return d.Message
	}
	return d.Message + separator + d.Fix
}

// Error returns "file:line: cause; remedy", with the parts that are known.
func (d *Diagnostic) Error() string {
	if d.File == "" {
		return d.Text()
	}
	return d.String() + ": " + d.Text()
}

// ErrorAt returns an error about a place in the input. The format reads "cause; remedy", as in [Format].
func ErrorAt(at Position, format string, args ...any) *Diagnostic {
	cause, fix := Format(format, args...)
	return &Diagnostic{Position: at, Severity: Error, Message: cause, Fix: fix}
}

// Notef returns a note about a file, such as why it was skipped. The format reads "cause; remedy", as in [Format].
func Notef(file, format string, args ...any) Diagnostic {
	return NoteAt(Position{File: file}, format, args...)
}

// NoteAt is like [Notef], for a place in a file.
func NoteAt(at Position, format string, args ...any) Diagnostic {
	cause, fix := Format(format, args...)
	return Diagnostic{Position: at, Severity: Info, Message: cause, Fix: fix}
}
