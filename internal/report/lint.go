package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/lint"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/terminal"
	"github.com/kascade/kascade/internal/workspace"
)

// Lint is the outcome of kascade lint.
type Lint struct {
	Findings []lint.Finding
	// Skipped holds the notes about skipped input.
	Skipped []diag.Diagnostic
	// Unchecked counts the objects that had no schema, by kind.
	Unchecked map[string]int
	FailOn    lint.Threshold
	// Dir is the working directory. CI systems need paths that are relative to it.
	Dir   string
	Style terminal.Style
}

// LintFormats are the formats of kascade lint.
var LintFormats = Formats[Lint]{
	"text":   {lintText, terminal.Text},
	"json":   {lintJSON, terminal.JSON},
	"sarif":  {lintSARIF, terminal.JSON},
	"junit":  {lintJUnit, terminal.XML},
	"github": {lintGitHub, terminal.WorkflowCommands},
}

// Write writes the findings in one of [LintFormats].
func (l Lint) Write(w io.Writer, format string) error {
	return LintFormats.write(w, format, l, l.Style)
}

// WriteTotal writes the line that closes a run: "2 errors and 1 warning in 40 objects". If some objects had no
// schema, it first writes a line that counts them, so that nobody takes them for checked.
func (l Lint) WriteTotal(w io.Writer, objects int) {
	l.writeUnchecked(w)
	counts := map[krm.Severity]int{}
	for _, f := range l.Findings {
		counts[f.Severity]++
	}
	fmt.Fprintf(w, "%s and %s in %s\n",
		phrase.Count(counts[krm.Error], "error"), phrase.Count(counts[krm.Warning], "warning"), phrase.Count(objects, "object"))
}

func (l Lint) writeUnchecked(w io.Writer) {
	const mostListed = 8
	kinds := slices.SortedFunc(maps.Keys(l.Unchecked), func(a, b string) int { return cmp.Or(l.Unchecked[b]-l.Unchecked[a], cmp.Compare(a, b)) })
	listed, rest := firstOf(kinds, mostListed)
	var counts []string
	for _, kind := range listed {
		counts = append(counts, fmt.Sprintf("%d %s", l.Unchecked[kind], terminal.Escape(kind)))
	}
	if rest > 0 {
		counts = append(counts, "and "+phrase.Count(rest, "more kind"))
	}
	if len(counts) > 0 {
		fmt.Fprintf(w, "not checked against a schema: %s; give their CRDs with --crds\n", strings.Join(counts, ", "))
	}
}

// relativePath returns a finding's file with slashes, and relative to Dir if it is below it.
func (l Lint) relativePath(f lint.Finding) string {
	if relative, inside := workspace.Within(l.Dir, f.File); inside {
		return relative
	}
	return filepath.ToSlash(f.File)
}

// anchored returns a finding with a position that a CI service can show, and the finding's sentence. A fault in a fetched
// chart, for example, moves to the file of this repository that asks for the chart.
func (l Lint) anchored(f lint.Finding) (moved lint.Finding, sentence string) {
	sentence = findingSentence(f)
	if f.Anchor.File != "" {
		if f.Line > 0 {
			sentence += fmt.Sprintf(" (at line %d of %s)", f.Line, filepath.Base(f.File))
		}
		f.Position = f.Anchor
	}
	f.File = l.relativePath(f)
	return f, sentence
}

// findingSentence joins a finding's object, field, cause and remedy, for the formats that have only one
// message for each finding.
func findingSentence(f lint.Finding) string {
	return strings.TrimPrefix(f.Subject()+": "+f.Text(), ": ")
}

// findingPlace returns file:line:column, or as much of it as is known.
func findingPlace(f lint.Finding) string {
	if f.Column == 0 {
		return f.String()
	}
	return fmt.Sprintf("%s:%d", f.Position, f.Column)
}
