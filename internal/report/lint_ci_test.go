package report

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/lint"
	"github.com/kascade/kascade/internal/lint/rules"
)

// findingsIn returns count findings in a file, one on each line from line 1.
func findingsIn(file string, severity diag.Severity, count int) (findings []lint.Finding) {
	for i := range count {
		at := diag.Position{File: file, Line: i + 1, Column: 3}
		findings = append(findings, lint.Finding{Rule: rules.Unreadable, Diagnostic: diag.Diagnostic{Position: at, Severity: severity, Message: "wrong"}})
	}
	return findings
}

func lintAs(t *testing.T, format string, findings []lint.Finding) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, Lint{Findings: findings}.Write(&out, format))
	return out.String()
}

func sarifOf(t *testing.T, findings []lint.Finding) sarifRun {
	t.Helper()
	var log sarifLog
	require.NoError(t, json.Unmarshal([]byte(lintAs(t, "sarif", findings)), &log))
	return log.Runs[0]
}

func TestFindingsBeyondGitHubsLimitStayInTheLog(t *testing.T) {
	out := lintAs(t, "github", append(findingsIn("a.yaml", diag.Warning, 11), findingsIn("::b\n##[c].yaml", diag.Error, 11)...))
	lines := strings.Split(strings.TrimSpace(out), "\n")
	require.Len(t, lines, 23)
	assert.Equal(t, 10, strings.Count(out, "::warning file="))
	assert.Equal(t, 10, strings.Count(out, "::error file="))
	assert.Equal(t, []string{
		"GitHub shows 10 annotations of each level, which leaves 2 more findings:",
		"warning: a.yaml:11:3: wrong [unreadable-input]",
		`error: ::b\n##\x5bc].yaml:11:3: wrong [unreadable-input]`,
	}, lines[20:])
	assert.NotContains(t, lintAs(t, "github", findingsIn("a.yaml", diag.Error, 10)), "GitHub shows")
}

func TestSARIFKeepsTheWorstResults(t *testing.T) {
	warnings := findingsIn("a.yaml", diag.Warning, 5000)
	assert.Empty(t, sarifOf(t, warnings).Invocations)

	run := sarifOf(t, append(warnings, findingsIn("z.yaml", diag.Error, 2)...))
	require.Len(t, run.Results, 5000)
	assert.Equal(t, []string{"error", "error", "warning"}, []string{run.Results[0].Level, run.Results[1].Level, run.Results[2].Level})
	assert.NotEqual(t, run.Results[0].Fingerprints.GitHub, run.Results[1].Fingerprints.GitHub)
	assert.Contains(t, run.Invocations[0].Notifications[0].Message.Text, "leaves out 2 warnings.")
}

func TestAFindingWithNoFileStartsWithNoColon(t *testing.T) {
	findings := []lint.Finding{lint.Unreadable(diag.Notef("", "wrong"))}
	assert.Regexp(t, `^error: wrong `, lintAs(t, "text", findings))
	assert.Contains(t, lintAs(t, "junit", findings), `type="error">wrong`)
}

func TestEverySARIFResultHasAWholeLocation(t *testing.T) {
	for file, uri := range map[string]string{"a.yaml": "a.yaml", "": "."} {
		at := sarifOf(t, []lint.Finding{lint.Unreadable(diag.Notef(file, "wrong"))}).Results[0].Locations[0].Physical
		assert.Equal(t, uri, at.Artifact.URI)
		assert.Equal(t, sarifRegion{1, 1, 1, 2}, at.Region)
	}
}
