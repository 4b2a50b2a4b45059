package scan_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/functions"
	"github.com/kascade/kascade/internal/fixture/golden"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/lint"
	"github.com/kascade/kascade/internal/lint/rules"
	"github.com/kascade/kascade/internal/lint/scan"
	"github.com/kascade/kascade/internal/project"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/worker"
)

//go:generate env KASCADE_UPDATE=1 go test -count=1 -run TestTheReferenceIsCurrent .

func TestTheReferenceIsCurrent(t *testing.T) {
	golden.Compare(t, testfile.Root("docs", "rules.md"), rules.Reference())
}

func TestEveryPageHasARule(t *testing.T) {
	pages, err := filepath.Glob("../rules/examples/*")
	require.NoError(t, err)
	for i, page := range pages {
		pages[i] = strings.TrimSuffix(filepath.Base(page), ".txtar")
	}
	assert.ElementsMatch(t, rules.IDs(), pages)
}

func TestMain(m *testing.M) {
	source.ServeIfWorker(functions.All)
	m.Run()
}

func lintFolder(t *testing.T, dir string) *scan.Outcome {
	t.Helper()
	options, policy := source.Options{Catalog: functions.All(), Workers: worker.NewPool()}, lint.Policy{Enable: []string{lint.AllRules}}
	defer options.Workers.Close()
	tree, err := project.Open(t.Context(), options, project.Flags{}, []string{dir})
	require.NoError(t, err)
	defer tree.Close()
	outcome, err := scan.Paths(t.Context(), []string{dir}, tree.Options, policy)
	require.NoError(t, err)
	return outcome
}

func TestABadExampleBreaksOnlyItsRuleAndAGoodOneNone(t *testing.T) {
	for _, rule := range rules.All() {
		t.Run(rule.ID, func(t *testing.T) {
			dir := t.TempDir()
			for _, file := range rule.Page().Files {
				testfile.Write(t, filepath.Join(dir, file.Name), shorthand.ExpandRepetitions(string(file.Data)))
			}
			bad := lintFolder(t, filepath.Join(dir, "bad")).Findings
			require.NotEmpty(t, bad)
			for _, finding := range bad {
				assert.Equal(t, rule.ID, finding.Rule.ID, finding.Message)
				assert.Equal(t, "example.yaml", filepath.Base(finding.File))
				assert.Positive(t, finding.Line)
				assert.Positive(t, finding.Column)
				assert.NotEmpty(t, finding.Fix)
			}
			good := lintFolder(t, filepath.Join(dir, "good"))
			assert.Positive(t, good.Objects)
			for _, finding := range good.Findings {
				assert.Fail(t, "the good example has a finding", "%s: %s", finding.Rule.ID, finding.Message)
			}
		})
	}
}
