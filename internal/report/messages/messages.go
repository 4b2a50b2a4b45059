// Package messages prints the results of KRM functions and the notes about skipped input, with repeats grouped. It
// is separate from package report so that the small program kascade-fn need not link the code of lint and plan.
package messages

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/terminal"
)

// Printer writes messages for people. The zero value writes them short, and with no colour.
type Printer struct {
	Style terminal.Style
	// Verbose lists every note and result, and groups none.
	Verbose bool
}

// WriteNotes writes the notes about input that was skipped.
func (p Printer) WriteNotes(w io.Writer, notes []diag.Diagnostic) {
	for _, note := range p.groupNotes(notes) {
		fmt.Fprintf(w, "%s %s%s\n", p.Style.Cyan("note:"), terminal.Escape(note.first.Error()), p.more(note.count))
	}
}

// NoteTexts returns the notes unescaped, for a format that does its own escaping.
func (p Printer) NoteTexts(notes []diag.Diagnostic) (texts []string) {
	for _, note := range p.groupNotes(notes) {
		texts = append(texts, note.first.Error()+p.more(note.count))
	}
	return texts
}

func (p Printer) groupNotes(notes []diag.Diagnostic) []*repeated[diag.Diagnostic] {
	return group(notes, func(n diag.Diagnostic) (string, bool) { return keyOfNote(n), !p.Verbose })
}

// keyOfNote returns the key by which notes are grouped, which is normally the note's text. If a note says that the cache
// lacks something, the key leaves out that thing's name. Dozens of missing charts then give one note, since one kascade
// fetch brings them all.
func keyOfNote(note diag.Diagnostic) string {
	text := note.Text()
	if at := strings.LastIndex(text, "is not in the cache; run kascade fetch"); at >= 0 {
		return text[at:]
	}
	return text
}

// WriteResults writes every error. Of the warnings that share a function and a topic, it writes the first and
// counts the rest. The text must be the same on every run, since kpt may store a function's stderr in the Kptfile.
func (p Printer) WriteResults(w io.Writer, results []krm.Result) {
	if !p.Verbose {
		results = slices.DeleteFunc(slices.Clone(results), func(r krm.Result) bool { return r.Severity == krm.Info })
	}
	for _, result := range group(results, func(r krm.Result) (topic, bool) {
		return topic{r.Function, r.Topic}, !p.Verbose && r.Severity == krm.Warning
	}) {
		fmt.Fprintf(w, "%s %s%s\n", p.label(result.first), textOf(result.first), p.more(result.count))
	}
}

func (p Printer) label(result krm.Result) string {
	switch {
	case result.Severity == krm.Error:
		return p.Style.Red("error:")
	case result.Severity == krm.Warning:
		return p.Style.Yellow("warning:")
	case result.IsChange():
		return p.Style.Green("change:")
	default:
		return p.Style.Cyan("info:")
	}
}

func (p Printer) more(count int) string {
	if count == 1 {
		return ""
	}
	return p.Style.Dim(fmt.Sprintf(" (and %d more like it)", count-1))
}

// textOf returns a result's text, with its function's name in front. It removes the indentation that the
// message's lines already have, so that they are not indented twice.
func textOf(result krm.Result) string {
	return EscapeAndIndent(strings.ReplaceAll(result.Function+": "+result.String(), "\n  ", "\n"))
}

// EscapeAndIndent makes a message safe to print. It indents every line after the first, so that a line which starts
// with "error:" cannot be mistaken for a message of its own.
func EscapeAndIndent(message string) string {
	return strings.ReplaceAll(terminal.EscapeLines(message), "\n", "\n  ")
}

// topic is the key by which warnings are grouped. Results that differ only in their details have the same topic.
type topic struct{ function, topic string }

// repeated is the first of several things that are alike, with the number of them all.
type repeated[T any] struct {
	first T
	count int
}

// group merges the things that have the same key, and keeps their order. A thing for which merge is false stays on its own.
func group[T any, Key comparable](things []T, keyOf func(T) (key Key, merge bool)) []*repeated[T] {
	var groups []*repeated[T]
	byKey := map[Key]*repeated[T]{}
	for _, thing := range things {
		key, merge := keyOf(thing)
		if merge && byKey[key] != nil {
			byKey[key].count++
			continue
		}
		groups = append(groups, &repeated[T]{thing, 1})
		if merge {
			byKey[key] = groups[len(groups)-1]
		}
	}
	return groups
}
