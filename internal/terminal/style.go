// Package terminal writes output for people. It adds colour and a progress line on a terminal. It also escapes text
// that a terminal or a CI system would take for a command.
package terminal

import (
	"io"
	"os"

	"golang.org/x/term"
)

// Style colours text, or leaves it alone. The zero value leaves it alone.
type Style struct{ Colour bool }

// StyleOf returns the style for a stream: colour on a terminal, unless NO_COLOR is set.
func StyleOf(w io.Writer) Style { return Style{Colour: canDraw(w) && os.Getenv("NO_COLOR") == ""} }

// Is reports whether a stream is a terminal.
func Is(w io.Writer) bool {
	file, ok := innermost(w).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// innermost returns the writer under any that wrap it.
func innermost(w io.Writer) io.Writer {
	if wrapper, ok := w.(interface{ Unwrap() io.Writer }); ok {
		return innermost(wrapper.Unwrap())
	}
	return w
}

func canDraw(w io.Writer) bool { return Is(w) && os.Getenv("TERM") != "dumb" }

// Bold is for headings and names.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Dim is for what matters least.
func (s Style) Dim(text string) string { return s.paint("2", text) }

// Red is for errors and removals.
func (s Style) Red(text string) string { return s.paint("31", text) }

// Green is for success and additions.
func (s Style) Green(text string) string { return s.paint("32", text) }

// Yellow is for warnings.
func (s Style) Yellow(text string) string { return s.paint("33", text) }

// Magenta is for what is serious but is not an error.
func (s Style) Magenta(text string) string { return s.paint("35", text) }

// Cyan is for notes and for positions in files.
func (s Style) Cyan(text string) string { return s.paint("36", text) }

func (s Style) paint(code, text string) string {
	if !s.Colour || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}
