// Package patch prints changes to files as a unified diff.
package patch

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/filewrite"
	"github.com/kascade/kascade/internal/parallel"
	"github.com/kascade/kascade/internal/redact"
	"github.com/kascade/kascade/internal/terminal"
	"github.com/kascade/kascade/internal/workspace"
)

const contextLines = 3

// These notes say why the diff of a file is for reading only.
const (
	noteMasked  = "its diff masks a Secret, and must not be applied as a patch; run without --diff to write it"
	noteUTF16   = "its diff is not in the file's UTF-16, and cannot be applied as a patch; run without --diff to write it"
	noteEscaped = "its diff spells out a control character or a CI log command, and must not be applied as a patch; run without --diff to write it"
)

// Write writes changes as a unified diff for `git apply` or `patch -p1`, with Secrets masked. It returns a note for
// each file whose diff cannot be applied as a patch. w should be a [terminal.Stream], which escapes any CI log command
// in the diff.
func Write(w io.Writer, changes []filewrite.Change, style terminal.Style) ([]diag.Diagnostic, error) {
	texts, notes, here := make([]string, len(changes)), make([]diag.Diagnostic, len(changes)), workspace.Resolve(".")
	parallel.Each(len(changes), func(i int) {
		change, masked := changes[i], changes[i]
		masked.Edit = redact.Edit(change.Edit)
		diffOf := func(c filewrite.Change) *diffPrinter {
			printer := &diffPrinter{style: style}
			printer.file(c, patchName(c, here))
			return printer
		}
		shown := diffOf(masked)
		switch texts[i] = shown.text.String(); {
		case masked != change && texts[i] != diffOf(change).text.String():
			notes[i] = diag.Notef(change.Name, noteMasked)
		case change.Edit.IsUTF16():
			notes[i] = diag.Notef(change.Name, noteUTF16)
		case shown.escaped:
			notes[i] = diag.Notef(change.Name, noteEscaped)
		}
	})
	_, err := io.WriteString(w, strings.Join(texts, ""))
	return slices.DeleteFunc(notes, func(c diag.Diagnostic) bool { return c == diag.Diagnostic{} }), err
}

// patchLines returns the file's lines as a patch must match them, with any byte order mark.
func patchLines(c filewrite.Change) (before, after []string) {
	old, edited := c.Edit.Before, c.Edit.After
	if !c.Edit.IsUTF16() {
		old, edited = string(c.Original()), string(c.Edit.Bytes())
	}
	if c.Action == filewrite.Remove {
		edited = ""
	}
	return slices.Collect(strings.Lines(old)), slices.Collect(strings.Lines(edited))
}

// patchName returns the file's path for the header of a diff. The path is relative to workingDir if the file lies in that
// folder, and otherwise to c.Root. c.Name will not do, since a patch may not name a link, an absolute path or "..".
func patchName(c filewrite.Change, workingDir string) string {
	if c.Root == "" {
		return c.Name
	}
	if path, inside := workspace.Within(workingDir, filepath.Join(c.Root, c.Path)); inside {
		return path
	}
	return filepath.ToSlash(c.Path)
}

// diffPrinter formats a unified diff. The diff library's own formatter is too slow for large files, since it counts
// lines from the top of the file for every edit.
type diffPrinter struct {
	text  strings.Builder
	style terminal.Style
	// escaped is set once a line cannot be shown as it is.
	escaped bool
}

// file prints one file's diff. It leaves out the "diff --git" line, since with that line git apply, when run in a
// subfolder, would silently skip the file.
func (p *diffPrinter) file(c filewrite.Change, name string) {
	from, to := quoteName("a/"+name), quoteName("b/"+name)
	if c.Action == filewrite.Create {
		from = "/dev/null"
	}
	if c.Action == filewrite.Remove {
		to = "/dev/null"
	}
	p.lines("", p.style.Bold, "--- "+from+"\n", "+++ "+to+"\n")
	before, after := patchLines(c)
	for diffs := compare(before, after); len(diffs) > 0; {
		count := 1
		for count < len(diffs) && diffs[count].Start-diffs[count-1].End <= 2*contextLines {
			count++
		}
		p.hunk(before, after, diffs[:count])
		diffs = diffs[count:]
	}
}

func (p *diffPrinter) hunk(before, after []string, diffs []lcs.Diff) {
	first, last := diffs[0], diffs[len(diffs)-1]
	above, below := min(contextLines, first.Start), min(contextLines, len(before)-last.End)
	p.lines("", p.style.Cyan, fmt.Sprintf("@@ -%s +%s @@\n",
		lineRange(first.Start-above, last.End+below), lineRange(first.ReplStart-above, last.ReplEnd+below)))
	at := first.Start - above
	for _, d := range diffs {
		p.context(before[at:d.Start])
		p.lines("-", p.style.Red, before[d.Start:d.End]...)
		p.lines("+", p.style.Green, after[d.ReplStart:d.ReplEnd]...)
		at = d.End
	}
	p.context(before[at : at+below])
}

// context prints unchanged lines, each after a space. GitHub Actions skips that space, and would run a line that starts
// with "::" as a command. Such a line is shown as removed and added again, which leaves the patch valid.
func (p *diffPrinter) context(lines []string) {
	plain := terminal.Style{}.Dim
	for _, line := range lines {
		if terminal.StartsCommand(line) {
			p.lines("-", plain, line)
			p.lines("+", plain, line)
		} else {
			p.lines(" ", plain, line)
		}
	}
}

func (p *diffPrinter) lines(sign string, paint func(string) string, lines ...string) {
	for _, line := range lines {
		text, ending := terminal.CutLineEnding(line)
		shown := sign + terminal.Escape(text)
		p.escaped = p.escaped || shown != sign+text || terminal.HasCommand(shown)
		p.text.WriteString(paint(shown) + cmp.Or(ending, "\n"))
		if ending == "" {
			p.text.WriteString("\\ No newline at end of file\n")
		}
	}
}

// lineRange returns "first,count" for a hunk's header. The diff format gives an empty range the number of the line
// before it.
func lineRange(start, end int) string {
	if start == end {
		return fmt.Sprintf("%d,0", start)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}

// quoteName spells a file's name as Git does.
func quoteName(name string) string {
	if terminal.Escape(name) == name && !strings.ContainsAny(name, "\t\"\\") {
		if strings.Contains(name, " ") {
			return name + "\t"
		}
		return name
	}
	var quoted strings.Builder
	for _, b := range []byte(name) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}
