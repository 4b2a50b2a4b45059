package report

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/terminal"
)

// textPlan lays a plan out for a terminal.
type textPlan struct {
	Plan
	out    *strings.Builder
	limits fieldLimits
}

func planText(w io.Writer, p Plan) error {
	t := textPlan{Plan: p, out: &strings.Builder{}}
	t.limits = fieldLimits{fields: t.atMost(20), lines: t.atMost(20), width: t.atMost(120)}
	t.headline()
	for _, g := range p.Groups {
		t.group(g)
	}
	t.unknown()
	t.total()
	_, err := io.WriteString(w, t.out.String())
	return err
}

// atMost returns a limit on how much is shown, or no limit under --verbose.
func (t textPlan) atMost(limit int) int {
	if t.Verbose {
		return math.MaxInt
	}
	return limit
}

func (t textPlan) total() {
	if len(t.Changes)+len(t.Unknown) == 0 {
		t.line(0, t.withoutChanges(t.Style.Green))
		return
	}
	counts := totals(t.Changes, t.paint)
	if len(t.Unknown) > 0 {
		counts = joinWords(", ", counts, t.Style.Yellow(phrase.Number(len(t.Unknown))+" unknown"))
	}
	t.line(0, t.Style.Bold("Plan:")+" "+counts+t.rest()+".")
	if risks := riskTotals(t.Changes); risks != "" {
		t.line(0, t.Style.Bold("Risks:")+" "+t.Style.Red(risks)+".")
	}
	if sentence := t.assumedRestarts(); sentence != "" {
		t.line(0, t.Style.Dim(sentence))
	}
}

func (t textPlan) group(g *plan.Group) {
	depth := 0
	if g.Cause != nil {
		depth = 1
		t.line(0, t.Style.Bold("Cause: "+terminal.Escape(g.Cause.String())))
		t.fields(depth, g.Cause.Fields)
	}
	for _, batch := range g.Batches {
		t.batch(depth, batch)
	}
	t.line(0, "")
}

func (t textPlan) batch(depth int, b *plan.Batch) {
	name, entries := t.Style.Bold(t.paint(b.Effect, string(b.Effect))), plan.Entries(b.Changes)
	if len(entries) == 1 {
		t.line(depth, name+" "+t.object(entries[0], remarks(b)))
		t.places(depth+1, placesOf(entries[0]))
	} else {
		t.line(depth, joinWords(" ", name, phrase.Count(len(entries), "object"), bracketed(remarks(b))))
	}
	t.fields(depth+1, b.Fields)
	t.harms(depth+1, b.Harms)
	for _, note := range b.Notes {
		t.line(depth+1, t.Style.Cyan("note:")+" "+terminal.Escape(note))
	}
	if len(entries) > 1 {
		for _, entry := range entries {
			t.line(depth+1, t.object(entry, extentOf(entry...)))
			t.places(depth+2, placesOf(entry))
		}
	}
}

// object returns the name of a changed object, with its file and line. If the change follows from an edit to
// another object, the edit is not at that line, so only --verbose shows the file and line.
func (t textPlan) object(entry plan.Entry, remark string) string {
	text := joinWords(" ", terminal.Escape(entryName(entry)), bracketed(remark))
	if !entry[0].IsEditedItself() && !t.Verbose {
		return text
	}
	return joinWords("  ", text, t.Style.Dim(joinWords(" ", wasAt(entry), terminal.Escape(entry[0].Position.String()))+elsewhere(entry)))
}

// places lists an object's clusters or units on a separate line, if there are too many to name beside the object.
func (t textPlan) places(depth int, p places) {
	if list := p.list(t.atMost(100), terminal.Escape); list != "" {
		t.line(depth, t.Style.Dim(bracketed(list)))
	}
}

func (t textPlan) fields(depth int, changes []fields.Change) {
	for _, line := range t.limits.describe(changes) {
		switch line.sign {
		case '+':
			t.line(depth, t.Style.Green(line.String()))
		case '-':
			t.line(depth, t.Style.Red(line.String()))
		default:
			t.line(depth, line.String())
		}
	}
}

func (t textPlan) paint(e effect.Effect, text string) string {
	switch e {
	case effect.Rejected, effect.Delete:
		return t.Style.Red(text)
	case effect.ReplaceMachines, effect.Exposure:
		return t.Style.Magenta(text)
	case effect.Restart:
		return t.Style.Yellow(text)
	case effect.Create:
		return t.Style.Green(text)
	default:
		return t.Style.Cyan(text)
	}
}

func (t textPlan) line(depth int, text string) { fmt.Fprintln(t.out, strings.Repeat("  ", depth)+text) }
