package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/cause"
	"github.com/kascade/kascade/internal/plan/effect"
)

// drawnCauses is how many causes get a box of their own in the diagram. The rest share one box, so that the
// diagram stays readable.
const drawnCauses = 8

var effectColours = map[effect.Effect]string{
	effect.Rejected: "#cf222e", effect.Delete: "#a40e26", effect.ReplaceMachines: "#8250df", effect.Exposure: "#bf3989",
	effect.Restart: "#9a6700", effect.Create: "#1a7f37", effect.Update: "#57606a",
}

// mermaid returns a Mermaid flowchart of a plan. Arrows lead from each cause to its effects, and from each
// effect to its risks. An arrow's label is the number of objects.
func mermaid(groups []*plan.Group) string {
	lines := []string{"flowchart LR"}
	var all []*plan.Change
	draw := func(id int, label string, changes []*plan.Change) {
		lines = append(lines, fmt.Sprintf(`  c%d["%s"]`, id, label))
		for _, tally := range plan.Tallies(changes) {
			lines = append(lines, fmt.Sprintf(`  c%d -->|"%s"| %s`, id, arrowLabel(changes, tally.Effect), effectNode(tally.Effect)))
		}
		all = append(all, changes...)
	}
	drawn, rest := firstOf(groups, drawnCauses)
	for id, g := range drawn {
		draw(id, causeLabel(g.Cause), g.Changes())
	}
	if rest > 0 {
		var changes []*plan.Change
		for _, g := range groups[len(drawn):] {
			changes = append(changes, g.Changes()...)
		}
		draw(len(drawn), phrase.Count(rest, "more cause"), changes)
	}
	for _, tally := range plan.Tallies(all) {
		node := effectNode(tally.Effect)
		lines = append(lines,
			fmt.Sprintf(`  %s(["%s"])`, node, joinWords("<br/>", string(tally.Effect), extent(tally))),
			fmt.Sprintf("  style %s fill:%s,stroke:none,color:#fff", node, effectColours[tally.Effect]))
	}
	return codeBlock("mermaid", append(lines, riskArrows(all)...))
}

// riskArrows returns the lines that draw a box for each risk, with an arrow to it from each effect whose objects have that risk.
func riskArrows(changes []*plan.Change) (lines []string) {
	for _, tally := range plan.RiskTallies(changes) {
		node := fmt.Sprint("r", slices.Index(effect.Risks, tally.Risk))
		risky := slices.DeleteFunc(slices.Clone(changes), func(c *plan.Change) bool { return !slices.Contains(c.Risks(), tally.Risk) })
		for _, by := range plan.Tallies(risky) {
			lines = append(lines, fmt.Sprintf(`  %s ==>|"%s"| %s`, effectNode(by.Effect), arrowLabel(risky, by.Effect), node))
		}
		lines = append(lines,
			fmt.Sprintf(`  %s{{"%s"}}`, node, tally.Risk.Words()),
			fmt.Sprintf("  style %s fill:#ffebe9,stroke:#cf222e,stroke-width:3px,color:#82071e", node))
	}
	return lines
}

// arrowLabel counts the objects that have an effect, and names their clusters: "2 on east, west".
func arrowLabel(changes []*plan.Change, e effect.Effect) string {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c *plan.Change) bool { return c.Effect != e })
	clusters := places{areClusters: true}
	for _, c := range changes {
		if c.Cluster == "" {
			return phrase.Number(len(plan.Entries(changes)))
		}
		clusters.names = append(clusters.names, c.Cluster)
	}
	slices.Sort(clusters.names)
	clusters.names = slices.Compact(clusters.names)
	return phrase.Number(len(plan.Entries(changes))) + " " + mermaidText(clusters.phrase())
}

func effectNode(e effect.Effect) string {
	return fmt.Sprint("e", slices.Index(effect.All, e))
}

func causeLabel(c *cause.Cause) string {
	if c == nil {
		return "Direct edits"
	}
	return joinWords("<br/>", mermaidText(c.Subject()), mermaidText(c.Event()))
}

// mermaidText writes as a numeric entity each character that Mermaid might read as syntax, HTML or Markdown.
func mermaidText(text string) string {
	var out strings.Builder
	for _, r := range (fieldLimits{width: 100}).fit(text) {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune(" ./,-", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
