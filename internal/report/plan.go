package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/gate"
	"github.com/kascade/kascade/internal/report/messages"
	"github.com/kascade/kascade/internal/terminal"
)

// Plan is the outcome of kascade plan.
type Plan struct {
	*plan.Plan
	Verdict gate.Verdict
	// Skipped holds the notes about skipped input. The Markdown format includes them, since a pull request's readers do not see stderr.
	Skipped []diag.Diagnostic
	Style   terminal.Style
	// Verbose shows every field, and values in full, in the text format.
	Verbose bool
}

// PlanFormats are the formats of kascade plan.
var PlanFormats = Formats[Plan]{
	"text":     {planText, terminal.Text},
	"json":     {planJSON, terminal.JSON},
	"markdown": {planMarkdown, terminal.Text},
}

// Write writes the plan in one of [PlanFormats].
func (p Plan) Write(w io.Writer, format string) error {
	return PlanFormats.write(w, format, p, p.Style)
}

// WriteFailures writes the errors in the input, from both before and after the change. It then writes a line
// for each reason why the plan fails, such as an effect that --fail-on names.
func (p Plan) WriteFailures(w io.Writer, style terminal.Style) {
	for _, problem := range p.Problems {
		label := style.Red("error:")
		if problem.Excused {
			label = style.Yellow("warning:")
		}
		fmt.Fprintln(w, label, messages.EscapeAndIndent(problem.String()))
	}
	for _, failure := range p.failures() {
		fmt.Fprintln(w, style.Red("failed:"), failure)
	}
}

func (p Plan) failures() []string {
	var lines []string
	v := p.Verdict
	if v.Errors > 0 {
		lines = append(lines, "the input has "+phrase.Count(v.Errors, "error")+", so the plan may be incomplete")
	}
	for _, tally := range v.Refused {
		lines = append(lines, fmt.Sprintf("%s with the effect %s (--fail-on %[2]s)", phrase.Count(tally.Objects, "object"), tally.Effect))
	}
	for _, tally := range v.Risky {
		lines = append(lines, fmt.Sprintf("%s with the risk %s (--fail-on %[2]s)", phrase.Count(tally.Objects, "object"), tally.Risk))
	}
	if v.Unknown > 0 {
		lines = append(lines, phrase.Count(v.Unknown, "change")+" with unknown consequences (--fail-on unknown)")
	}
	if v.TooManyRestarts() {
		line := fmt.Sprintf("%s would restart (--max-restarts %d)", phrase.Count(v.Restarts, "pod"), *v.MaxRestarts)
		lines = append(lines, joinWords("; ", line, p.assumption()))
	}
	return lines
}

// assumption says how many pods were assumed for the workloads whose manifests give no number. It returns ""
// if there is no such workload.
func (p Plan) assumption() string {
	if p.Verdict.Assumed == 0 {
		return ""
	}
	return fmt.Sprintf("assuming %s each for %s with no count in the manifest (--assume-pods)",
		phrase.Count(p.Verdict.AssumePods, "pod"), phrase.Count(p.Verdict.Assumed, "workload"))
}

// assumedRestarts returns a sentence that gives the number of pods that restart, or "" if that number rests on no assumption.
func (p Plan) assumedRestarts() string {
	if p.Verdict.Assumed == 0 {
		return ""
	}
	return "Restarts count as " + phrase.Count(p.Verdict.Restarts, "pod") + ", " + p.assumption() + "."
}

// extent says how many pods restart or how many machines are replaced, as in "at least 6 pods". It returns ""
// for any other effect.
func extent(t plan.Tally) string {
	noun := map[effect.Effect]string{effect.Restart: "pod", effect.ReplaceMachines: "machine"}[t.Effect]
	switch {
	case noun == "":
		return ""
	case t.Uncounted == t.Objects:
		return noun + " count unknown"
	case t.Uncounted > 0:
		return "at least " + phrase.Count(t.Count, noun)
	default:
		return phrase.Count(t.Count, noun)
	}
}

func extentOf(changes ...*plan.Change) string { return extent(plan.Tallies(changes)[0]) }

// remarks returns the words that go in brackets after the subject of a [plan.Batch], such as "6 pods, labels
// or annotations only".
func remarks(batch *plan.Batch) string {
	words := []string{extentOf(batch.Changes...)}
	switch first := batch.Changes[0]; {
	case batch.MetadataOnly:
		words = append(words, "labels or annotations only")
	case first.Orphaned:
		words = append(words, "left in the cluster")
	case first.Unapplied:
		words = append(words, "not applied")
	}
	var risks []string
	for _, risk := range batch.Changes[0].Risks() {
		risks = append(risks, string(risk))
	}
	if len(risks) > 0 {
		words = append(words, "risk: "+strings.Join(risks, " and "))
	}
	return joinWords(", ", words...)
}

// riskTotals sums up the risks of changes: "1 data-loss, 2 outage". It is "" if they have none.
func riskTotals(changes []*plan.Change) string {
	var parts []string
	for _, tally := range plan.RiskTallies(changes) {
		parts = append(parts, phrase.Number(tally.Objects)+" "+string(tally.Risk))
	}
	return strings.Join(parts, ", ")
}

// totals counts the changes of each effect, as in "1 rejected, 2 restart (6 pods)". paint may colour each count.
func totals(changes []*plan.Change, paint func(effect.Effect, string) string) string {
	var parts []string
	for _, tally := range plan.Tallies(changes) {
		parts = append(parts, joinWords(" ", paint(tally.Effect, phrase.Number(tally.Objects)+" "+string(tally.Effect)), bracketed(extent(tally))))
	}
	return strings.Join(parts, ", ")
}

// atLeast returns "at least " if the count of unchanged objects is incomplete, and "" if not.
func (p Plan) atLeast() string {
	if p.Uncounted {
		return "at least "
	}
	return ""
}

// withoutChanges returns the closing sentence of a plan that lists nothing. paint may colour the words "No changes". A plan
// with errors never has those words, since an error may hide a change.
func (p Plan) withoutChanges(paint func(string) string) string {
	if p.Verdict.Errors > 0 {
		return "The plan is incomplete, as the input has " + phrase.Count(p.Verdict.Errors, "error") + "."
	}
	return paint("No changes") + p.among() + "."
}

// among returns the end of the sentence "No changes in 40 objects". It is "" if no object could be counted.
func (p Plan) among() string {
	if p.Uncounted && p.Unchanged == 0 {
		return ""
	}
	return " in " + p.atLeast() + phrase.Count(p.Unchanged, "object")
}

// rest returns the end of the line of totals, such as "; 40 unchanged". It is "" if no object could be counted.
func (p Plan) rest() string {
	if p.Uncounted && p.Unchanged == 0 {
		return ""
	}
	return "; " + p.atLeast() + phrase.Number(p.Unchanged) + " unchanged"
}
