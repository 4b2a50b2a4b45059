package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/report/messages"
)

const (
	// commentMarker starts the Markdown report, which CI jobs post as a comment on a pull request. A later job
	// finds the comment by this line.
	commentMarker = "<!-- kascade plan -->"
	// commentBytes is the size to which the report is cut. It is below GitHub's limit of 65,536 characters for a comment, to
	// leave room for the report's closing line and for the lines that the CI job adds.
	commentBytes = 64_000
)

var effectIcons = map[effect.Effect]string{
	effect.Rejected: "⛔", effect.Delete: "🗑️", effect.ReplaceMachines: "🖥️", effect.Exposure: "🌐",
	effect.Restart: "🔄", effect.Create: "➕", effect.Update: "✏️",
}

// detail limits how much a comment shows of a [plan.Group], which is the changes that have one cause.
type detail struct {
	batches, objects int
	fieldLimits
}

// details lists the levels of detail, from the most to the least. A comment uses the first level at which every group fits.
var details = []detail{
	{math.MaxInt, 200, fieldLimits{fields: 30, lines: 30, width: 200}},
	{math.MaxInt, 20, fieldLimits{fields: 8, lines: 10, width: 160}},
	{150, 5, fieldLimits{fields: 3, lines: 4, width: 120}},
	{40, 3, fieldLimits{fields: 2, lines: 4, width: 120}},
	{5, 3, fieldLimits{fields: 2, lines: 4, width: 120}},
}

func planMarkdown(w io.Writer, p Plan) error {
	head := p.markdownHead()
	var body string
	var omitted []*plan.Group
	for _, d := range details {
		if body, omitted = d.groups(p, commentBytes-len(head)); len(omitted) == 0 {
			break
		}
	}
	if len(omitted) > 0 {
		objects := 0
		for _, g := range omitted {
			objects += len(g.Changes())
		}
		body += fmt.Sprintf("There is no room for %s; `--format text` lists them all.\n", phrase.Count(objects, "more object"))
	}
	_, err := io.WriteString(w, strings.TrimRight(head+body, "\n")+"\n")
	return err
}

// markdownHead returns all that comes before the groups' sections. Each list in it has a limit, so it always fits in a comment.
func (p Plan) markdownHead() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n## kascade plan\n\n", commentMarker)
	p.writeMarkdownHeadline(&out)
	if failures := p.failures(); len(failures) > 0 {
		fmt.Fprintf(&out, "> [!CAUTION]\n> This change does not pass.\n> - %s\n\n", strings.Join(failures, "\n> - "))
	}
	p.writeMarkdownUnknown(&out)
	p.writeMarkdownProblems(&out)
	writeMessages(&out, "Notes on the input", messages.Printer{}.NoteTexts(p.Skipped))
	if len(p.Changes)+len(p.Unknown) == 0 {
		return out.String() + p.withoutChanges(prose) + "\n"
	}
	out.WriteString("| Effect | Objects | Reach |\n|---|--:|---|\n")
	for _, tally := range plan.Tallies(p.Changes) {
		fmt.Fprintf(&out, "| %s %s | %s | %s |\n", effectIcons[tally.Effect], tally.Effect, phrase.Number(tally.Objects), extent(tally))
	}
	if len(p.Unknown) > 0 {
		fmt.Fprintf(&out, "| ❓ unknown | %s | |\n", phrase.Number(len(p.Unknown)))
	}
	fmt.Fprintf(&out, "| unchanged | %s | |\n\n", p.atLeast()+phrase.Number(p.Unchanged))
	p.writeMarkdownRisks(&out)
	if sentence := p.assumedRestarts(); sentence != "" {
		fmt.Fprintf(&out, "%s\n\n", sentence)
	}
	if len(p.Groups) == 0 {
		return out.String()
	}
	return out.String() + mermaid(p.Groups) + "\n"
}

func (p Plan) writeMarkdownProblems(out io.Writer) {
	var texts []string
	for _, problem := range p.Problems {
		texts = append(texts, problem.String())
	}
	writeMessages(out, "Part of the input did not render", texts)
}

func writeMessages(out io.Writer, title string, texts []string) {
	const most = 10
	shown, rest := firstOf(texts, most)
	if len(shown) == 0 {
		return
	}
	var lines []string
	for _, message := range shown {
		lines = append(lines, inlineLimits.fit(message))
	}
	if rest > 0 {
		lines = append(lines, "and "+phrase.Number(rest)+" more")
	}
	fmt.Fprintf(out, "%s:\n\n%s\n", title, codeBlock("text", lines))
}

// groups returns a section for each group, and stops at the first section that would take the text past room
// bytes. It returns that group and the later ones as omitted.
func (d detail) groups(p Plan, room int) (text string, omitted []*plan.Group) {
	var out strings.Builder
	for i, g := range p.Groups {
		section := d.group(g, p.startsOpen(g))
		if out.Len()+len(section) > room {
			return out.String(), p.Groups[i:]
		}
		out.WriteString(section)
	}
	return out.String(), nil
}

// startsOpen reports whether a group's <details> section is expanded from the start. It is if the plan has no
// other group, or if the group has a rejected change, a risk, or an effect that --fail-on names.
func (p Plan) startsOpen(g *plan.Group) bool {
	return len(p.Groups) == 1 || slices.ContainsFunc(g.Batches, func(b *plan.Batch) bool {
		return b.Effect == effect.Rejected || slices.Contains(p.Verdict.FailOn.Effects, b.Effect) || len(b.Harms) > 0
	})
}

func (d detail) group(g *plan.Group, open bool) string {
	var out strings.Builder
	tag, title := "<details>", "Direct edits"
	if open {
		tag = "<details open>"
	}
	if g.Cause != nil {
		title = htmlCode(g.Cause.String())
	}
	unpainted := func(_ effect.Effect, text string) string { return text }
	fmt.Fprintf(&out, "%s\n<summary>%s %s: %s</summary>\n\n", tag, effectIcons[g.Batches[0].Effect], title, totals(g.Changes(), unpainted))
	if g.Cause != nil {
		d.writeFields(&out, g.Cause.Fields)
	}
	shown, _ := firstOf(g.Batches, d.batches)
	for _, batch := range shown {
		d.writeBatch(&out, batch)
	}
	if rest := (&plan.Group{Batches: g.Batches[len(shown):]}).Changes(); len(rest) > 0 {
		fmt.Fprintf(&out, "Not shown: %s.\n\n", totals(rest, unpainted))
	}
	return out.String() + "</details>\n\n"
}

func (d detail) writeBatch(out io.Writer, b *plan.Batch) {
	entries := plan.Entries(b.Changes)
	subject := joinWords(" ", phrase.Count(len(entries), "object"), bracketed(remarks(b)))
	if len(entries) == 1 {
		subject = d.object(entries[0], remarks(b))
	}
	fmt.Fprintf(out, "%s **%s** %s\n\n", effectIcons[b.Effect], b.Effect, subject)
	d.writeFields(out, b.Fields)
	d.writeHarms(out, b.Harms)
	for _, note := range b.Notes {
		fmt.Fprintf(out, "> Note: %s\n\n", prose(note))
	}
	if len(entries) == 1 {
		return
	}
	shown, rest := firstOf(entries, d.objects)
	for _, entry := range shown {
		fmt.Fprintln(out, "-", d.object(entry, extentOf(entry...)))
	}
	if rest > 0 {
		fmt.Fprintln(out, "- and", phrase.Number(rest), "more")
	}
	fmt.Fprintln(out)
}

func (d detail) object(entry plan.Entry, remark string) string {
	text := joinWords(" ", codeSpan(entryName(entry)), bracketed(remark))
	if c := entry[0]; c.IsEditedItself() && c.Position.File != "" {
		text += " " + cmp.Or(wasAt(entry), "at") + " " + codeSpan(c.Position.String()) + elsewhere(entry)
	}
	return joinWords(": ", text, placesOf(entry).list(d.objects, codeSpan))
}

func (d detail) writeFields(out io.Writer, changes []fields.Change) {
	var lines []string
	for _, line := range d.describe(changes) {
		if line.sign == '~' {
			line.sign = '!' // A diff code block colours a line that starts with "!" as changed.
		}
		lines = append(lines, line.String())
	}
	if len(lines) > 0 {
		fmt.Fprintln(out, codeBlock("diff", lines))
	}
}
