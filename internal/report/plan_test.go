package report

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/gate"
	"github.com/kascade/kascade/internal/terminal"
)

// planOf returns the plan from objects("before") to objects("after"). Each string that objects returns is one object in JSON.
func planOf(t *testing.T, objects func(value string) []string) Plan {
	t.Helper()
	side := func(value string) plan.Side {
		unit := plan.Unit{Name: "."}
		for _, text := range objects(value) {
			root, err := manifest.ParseJSON(text)
			require.NoError(t, err)
			unit.Objects = append(unit.Objects, manifest.NewObject(root, "a.json"))
		}
		return plan.Side{Units: []plan.Unit{unit}}
	}
	p := plan.Compare(side("before"), side("after"), "")
	return Plan{Plan: p, Verdict: gate.Gates{AssumePods: 1}.Judge(p)}
}

func written(t *testing.T, p Plan, format string) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, p.Write(&out, format))
	return out.String()
}

// withStrings puts texts into a format as JSON strings.
func withStrings(format string, texts ...string) string {
	var literals []any
	for _, text := range texts {
		literal, _ := json.Marshal(text)
		literals = append(literals, literal)
	}
	return fmt.Sprintf(format, literals...)
}

func configMap(name, key, value string) string {
	return withStrings(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": %s}, "data": {%s: %s}}`, name, key, value)
}

func TestCommentFitsOnAnyFleet(t *testing.T) {
	const objects = 3000
	long := strings.Repeat("`é<", 200)
	for name, object := range map[string]func(i int, value string) string{
		"one cause":   func(i int, value string) string { return configMap(fmt.Sprint(i), "a", value) },
		"many causes": func(i int, value string) string { return configMap(fmt.Sprint(i), fmt.Sprint(i/2), value) },
		"no cause":    func(i int, value string) string { return configMap(fmt.Sprint(i), fmt.Sprint(i), value) },
		"long text": func(i int, value string) string {
			return configMap(fmt.Sprint(i, long), fmt.Sprint(i/2, long), value+long+"\n\n"+long+value)
		},
	} {
		t.Run(name, func(t *testing.T) {
			comment := written(t, planOf(t, func(value string) (all []string) {
				for i := range objects {
					all = append(all, object(i, value))
				}
				return all
			}), "markdown")
			assert.LessOrEqual(t, len(comment), 65_536)
			assert.True(t, utf8.ValidString(comment))
			assert.Contains(t, comment, "update | 3,000 |")
			assert.Regexp(t, `- and [\d,]+ more|Not shown: [\d,]+ update|no room for [\d,]+ more`, comment)
			assert.Positive(t, strings.Count(comment, "</details>"))
			assert.Equal(t, strings.Count(comment, "<summary>"), strings.Count(comment, "</details>"))
		})
	}
}

// awkward would be markup, a link, a mention or a terminal command if it were not kept as text.
const awkward = "MARK </details><img src=x> ` ``` \"] [a](https://example.com) @team #1 GH-1 **b** |\n```\n# MARK\x1b[2J\u202e `"

func awkwardPlan(t *testing.T) Plan {
	t.Helper()
	p := planOf(t, func(value string) []string {
		return []string{
			configMap(awkward, awkward, awkward+value), configMap(awkward+"2", awkward, awkward+value), configMap("c", "a", value),
			withStrings(`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": %s}, "spec": {"volumes": [{"configMap": {"name": "c"}}]}}`, awkward),
		}
	})
	p.Problems = []plan.Problem{{Diagnostic: diag.Diagnostic{Message: awkward}}}
	p.Unknown = []plan.Unknown{{File: awkward, Resource: manifest.ID{Name: awkward}, Cluster: awkward, From: awkward, Reason: awkward}}
	p.Skipped = []diag.Diagnostic{diag.Notef(awkward, "skipped")}
	return p
}

func TestUsersTextStaysTextInAComment(t *testing.T) {
	comment := written(t, awkwardPlan(t), "markdown")
	var page strings.Builder
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	require.NoError(t, converter.Convert([]byte(comment), &page))

	assert.Contains(t, page.String(), "@team")
	assert.NotRegexp(t, `<img|<a |<h1|<strong>b`, page.String())
	assert.Equal(t, 2, strings.Count(page.String(), "</details>"))
	assert.NotRegexp(t, `@team|#1|GH-1|example\.com`, regexp.MustCompile(`(?s)<code.*?</code>`).ReplaceAllString(page.String(), ""))
	assert.Regexp(t, `\n  c\d\["The same edit<br/>[\w ./,#;-]+"\]\n`, comment)
}

func TestUsersTextStaysTextInATerminal(t *testing.T) {
	text := written(t, awkwardPlan(t), "text")
	assert.Contains(t, text, `\n# MARK\x1b[2J`)
	assert.NotRegexp(t, "[\x1b\u202e]|\n# MARK", text)
}

func TestTextIsColoured(t *testing.T) {
	p := planOf(t, func(value string) []string { return []string{configMap(value, "a", "b")} })
	p.Style = terminal.Style{Colour: true}
	assert.Contains(t, written(t, p, "text"), "\x1b[31m1 delete\x1b[0m, \x1b[32m1 create\x1b[0m")
}

func TestLongValuesShowWhereTheyDiffer(t *testing.T) {
	start := strings.Repeat("é", 500)
	p := planOf(t, func(value string) []string { return []string{configMap("c", "a", start+value)} })
	assert.Regexp(t, `~ data.a: …é{30}before" → …é{30}after"`, written(t, p, "text"))
	p.Verbose = true
	assert.Contains(t, written(t, p, "text"), start+"after")
}

func TestDiffLinesShowWhereTheyDiffer(t *testing.T) {
	for want, texts := range map[string]map[string]string{
		`-   …y{60}1\n +\+   …y{60}2\n`: {"before": "a\n" + strings.Repeat("y", 200) + "1\n", "after": "a\n" + strings.Repeat("y", 200) + "2\n"},
		`-   "b\\n"\n +\+   "b"\n`:      {"before": "a\nb\n", "after": "a\nb"},
		`-   "a\\n"\n +\+   "a \\n"\n`:  {"before": "a\nb\n", "after": "a \nb\n"},
	} {
		p := planOf(t, func(side string) []string { return []string{configMap("c", "a", texts[side])} })
		assert.Regexp(t, want, written(t, p, "text"))
	}
}

// The banner's line fits the width as it is stored, but not once its colour codes are escaped.
func TestLinesThatGrowWhenEscapedShowWhereTheyDiffer(t *testing.T) {
	banner := "Welcome\n" + strings.Repeat("\x1b[31m#", 18)
	p := planOf(t, func(value string) []string { return []string{configMap("c", "motd", banner+value+"\n")} })
	assert.Regexp(t, `-   ….*#before\n +\+   ….*#after\n`, written(t, p, "text"))
}

func TestLongListsShowTheItemsThatDiffer(t *testing.T) {
	p := planOf(t, func(value string) []string {
		return []string{withStrings(`{"apiVersion": "example.com/v1", "kind": "Tool", "metadata": {"name": "a"},
			"args": ["--first=far-away", "--second=near", %s, "--fourth=near", "--fifth=far-away"]}`, value)}
	})
	text := written(t, p, "text")
	assert.Contains(t, text, "\n  -   \"before\"\n  +   \"after\"\n")
	assert.NotContains(t, text, "far-away")
}

func TestUnknownChangesAreFoldedAndNeverNoChanges(t *testing.T) {
	p := Plan{Plan: &plan.Plan{}}
	for i := range 3000 {
		release := manifest.ID{GroupKind: manifest.GroupKind{Kind: "HelmRelease"}, Name: fmt.Sprint("r", i/5)}
		p.Unknown = append(p.Unknown, plan.Unknown{File: "a.yaml", Resource: release, Cluster: fmt.Sprint("c", i%5), From: "1", To: "2", Reason: "not cached"})
	}
	text, comment := written(t, p, "text"), written(t, p, "markdown")
	assert.Contains(t, text, "  unknown HelmRelease r7 on 5 clusters (1 → 2)  a.yaml\n    (c0, c1, c2, c3, c4)\n")
	assert.Equal(t, 1, strings.Count(text, "not cached"))
	assert.Equal(t, 1, strings.Count(comment, "HelmRelease r7 "))
	assert.Contains(t, comment, "more; `--format text` lists them all")
	assert.LessOrEqual(t, len(comment), 65_536)
	assert.NotContains(t, text+comment, "No changes")
}

func TestSectionsThatMatterStartOpen(t *testing.T) {
	renamed := func(kind string) Plan {
		return planOf(t, func(value string) []string {
			return []string{configMap("a", "k", value), configMap("b", "k", value),
				withStrings(`{"apiVersion": "v1", "kind": %s, "metadata": {"name": %s}}`, kind, value)}
		})
	}
	assert.Equal(t, 1, strings.Count(written(t, renamed("Namespace"), "markdown"), "<details open>"))
	p := renamed("ServiceAccount")
	assert.NotContains(t, written(t, p, "markdown"), "<details open>")
	p.Verdict.FailOn.Effects = []effect.Effect{effect.Create}
	assert.Equal(t, 1, strings.Count(written(t, p, "markdown"), "<details open>"))
}

func TestMisspeltMisplacedAndCarriedSecretsStayHidden(t *testing.T) {
	for _, object := range []string{
		`{"apiVersion": "v1", "kind": "secret", "metadata": {"name": "a"}, "stringData": {"password": %s}}`,
		`{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a", "stringData": {"password": %s}}}`,
		`{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a", "labels": {"data": {"password": %s}}}}`,
		`{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a", "annotations": {"stringData": {"password": %s}}}}`,
		`{"apiVersion": "core/v1", "kind": "Secret", "metadata": {"name": "a"}, "data": {"password": %s}}`,
		`{"apiVersion": "example.com/v1", "kind": "Carrier", "metadata": {"name": "a"}, "spec": {"kind": "Secret", "stringData": {"password": %s}}}`,
	} {
		p := planOf(t, func(value string) []string { return []string{withStrings(object, "hunter-"+value)} })
		for _, format := range PlanFormats.Names() {
			assert.Contains(t, written(t, p, format), "password")
			assert.NotContains(t, written(t, p, format), "hunter")
		}
	}
}

// Each unit gives the Secret a different password. The values are hidden, so the four changes look alike and share one entry.
func TestSeveralUnitsOfOneClusterAreNotCountedAsClusters(t *testing.T) {
	const secret = `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "web"}, "stringData": {"password": %s}}`
	for clusters, want := range map[string]string{"a b c d": "web on 4 clusters", "a a a a": "web in 4 units", "a a b b": "web in 4 units"} {
		side := func(value string) (s plan.Side) {
			for i, cluster := range strings.Fields(clusters) {
				name := fmt.Sprint("unit", i)
				root, err := manifest.ParseJSON(withStrings(secret, value+name))
				require.NoError(t, err)
				s.Units = append(s.Units, plan.Unit{Name: name, Cluster: cluster, Objects: []*manifest.Object{manifest.NewObject(root, name+"/a.json")}})
			}
			return s
		}
		assert.Contains(t, written(t, Plan{Plan: plan.Compare(side("before"), side("after"), "")}, "text"), want, clusters)
	}
}
