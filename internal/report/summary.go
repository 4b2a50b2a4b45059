package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/report/messages"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/terminal"
)

// Summary tells what a render did. It counts the changes and groups the warnings, but lists every error.
type Summary struct {
	Style terminal.Style
	// Verbose lists every note and result, and groups none.
	Verbose bool
}

// Write writes the notes, the warnings with repeats grouped, every error, and a line for each function.
func (s Summary) Write(w io.Writer, outcome *source.Outcome) {
	out, printer := bufio.NewWriter(w), messages.Printer(s)
	printer.WriteNotes(out, outcome.Notes)
	printer.WriteResults(out, outcome.Results)
	s.writeTallies(out, outcome)
	_ = out.Flush() // w is stderr, so a failed write cannot be reported anywhere.
}

// tally is what one function did.
type tally struct {
	changes, warnings, errors int
	changed                   map[*manifest.Object]bool
}

func (s Summary) writeTallies(w io.Writer, outcome *source.Outcome) {
	tallies, width := map[string]*tally{}, 0
	for _, function := range outcome.Functions {
		tallies[function] = &tally{changed: map[*manifest.Object]bool{}}
		width = max(width, utf8.RuneCountInString(terminal.Escape(function)))
	}
	for _, result := range outcome.Results {
		switch t := tallies[result.Function]; {
		case t == nil:
		case result.Severity == krm.Error:
			t.errors++
		case result.Severity == krm.Warning:
			t.warnings++
		case result.IsChange():
			t.changes, t.changed[result.Field.Object()] = t.changes+1, true
		}
	}
	for _, function := range outcome.Functions {
		fmt.Fprintf(w, "%s  %s\n", s.Style.Bold(fmt.Sprintf("%-*s", width, terminal.Escape(function))), s.describe(tallies[function]))
	}
}

func (s Summary) describe(t *tally) string {
	var parts []string
	if t.changes > 0 {
		parts = append(parts, s.Style.Green(phrase.Count(t.changes, "change")+" in "+phrase.Count(len(t.changed), "object")))
	}
	if t.warnings > 0 {
		parts = append(parts, s.Style.Yellow(phrase.Count(t.warnings, "warning")))
	}
	if t.errors > 0 {
		parts = append(parts, s.Style.Red(phrase.Count(t.errors, "error")))
	}
	if len(parts) == 0 {
		return s.Style.Dim("no changes")
	}
	return strings.Join(parts, ", ")
}
