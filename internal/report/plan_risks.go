package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/terminal"
)

var riskIcons = map[effect.Risk]string{effect.DataLoss: "💥", effect.Outage: "🚨", effect.Privilege: "🔑"}

// headline sums up a [plan.Batch] in one line, such as "outage from Service shop/web: its selector matches no pod".
type headline struct{ label, subject, reason string }

func headlineOf(b *plan.Batch) headline {
	h := headline{label: string(b.Effect), subject: batchName(b), reason: extentOf(b.Changes...)}
	switch {
	case len(b.Harms) > 0:
		h.label, h.reason = b.Harms[0].Risk.Words()+" from", b.Harms[0].Cause
	case h.reason == "" && len(b.Notes) > 0:
		h.reason, _, _ = strings.Cut(b.Notes[0], "; ") // The rest of a note is advice.
	}
	return h
}

// batchName names the first object of a batch, and counts the others.
func batchName(b *plan.Batch) string {
	entries := plan.Entries(b.Changes)
	if len(entries) == 1 {
		return entryName(entries[0])
	}
	return entryName(entries[0]) + " and " + phrase.Number(len(entries)-1) + " more"
}

// worst returns the headline of the gravest batch. There is no headline if that batch is routine (see [plan.Batch.IsRoutine]).
// There is also none if it is the only batch and has no cause, since the headline would only repeat the plan's first line.
func (p Plan) worst() (h headline, found bool) {
	batches := p.Batches()
	if len(batches) == 0 || batches[0].IsRoutine() || len(batches) == 1 && p.Groups[0].Cause == nil {
		return headline{}, false
	}
	return headlineOf(batches[0]), true
}

func (t textPlan) headline() {
	if h, found := t.worst(); found {
		text := joinWords(": ", t.Style.Red(h.label)+" "+terminal.Escape(h.subject), terminal.Escape(h.reason))
		t.line(0, t.Style.Bold("Worst:")+" "+text+".\n")
	}
}

func (t textPlan) harms(depth int, harms []effect.Harm) {
	limit := t.atMost(10)
	for _, h := range harms {
		t.line(depth, t.Style.Red(h.Risk.Words()+":")+" "+terminal.Escape(h.Cause))
		if len(h.Affected) > 0 {
			t.line(depth+1, t.Style.Cyan("affects:")+" "+phrase.ListUpTo(h.AffectedNames(), limit, terminal.Escape))
		}
		if h.Remedy != "" {
			t.line(depth+1, t.Style.Cyan("fix:")+" "+terminal.Escape(h.Remedy))
		}
	}
}

func (p Plan) writeMarkdownHeadline(out io.Writer) {
	if h, found := p.worst(); found {
		fmt.Fprintf(out, "**Worst:** %s.\n\n", joinWords(": ", h.label+" "+codeSpan(h.subject), prose(h.reason)))
	}
}

// writeMarkdownRisks counts the risks, and lists the reasons for the gravest ones. The list stands above the
// groups' sections, since a section may be collapsed or cut short.
func (p Plan) writeMarkdownRisks(out io.Writer) {
	const most = 8
	totals := riskTotals(p.Changes)
	if totals == "" {
		return
	}
	fmt.Fprintf(out, "**Risks:** %s.\n\n", totals)
	count := 0
	for _, b := range p.Batches() {
		for _, h := range b.Harms {
			if count++; count <= most {
				fmt.Fprintf(out, "- %s **%s** from %s: %s\n", riskIcons[h.Risk], h.Risk.Words(), codeSpan(batchName(b)), prose(h.Cause))
			}
		}
	}
	if count > most {
		fmt.Fprintf(out, "- and %s more\n", phrase.Number(count-most))
	}
	fmt.Fprintln(out)
}

func (d detail) writeHarms(out io.Writer, harms []effect.Harm) {
	for _, h := range harms {
		fmt.Fprintf(out, "> %s **%s**: %s\n", riskIcons[h.Risk], h.Risk.Words(), prose(h.Cause))
		if len(h.Affected) > 0 {
			fmt.Fprintf(out, "> - Affects: %s\n", phrase.ListUpTo(h.AffectedNames(), d.objects, codeSpan))
		}
		if h.Remedy != "" {
			fmt.Fprintf(out, "> - Fix: %s\n", prose(h.Remedy))
		}
		fmt.Fprintln(out)
	}
}
