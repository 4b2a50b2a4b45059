// These tests check that the functions, lint and plan follow the table of kinds. They are kept out of package kinds
// because they import Kubernetes' server, which go mod tidy would then download for every user of the SDK.
package conformance_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/functions"
	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/lint"
	"github.com/kascade/kascade/internal/lint/rules"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
)

// sample is a row and the text of its fixture.
type sample struct {
	kinds.Row
	text string
}

func eachSample(t *testing.T, check func(*testing.T, sample)) {
	t.Helper()
	for _, row := range kinds.BuiltIn() {
		t.Run(row.Kind.String(), func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join(fixtureDir, row.Kind.String()+".yaml"))
			require.NoError(t, err)
			s := sample{row, string(text)}
			require.Equal(t, row.Kind, s.object(t).GroupKind())
			check(t, s)
		})
	}
}

func (s sample) object(t *testing.T) *manifest.Object { return parse(t, s.text)[0] }

// writable returns those of an object's pod templates that functions may write to.
func writable(object *manifest.Object) []kinds.Template {
	return slices.DeleteFunc(table.PodTemplates(object), func(pods kinds.Template) bool { return pods.Access != kinds.Writable })
}

func parse(t *testing.T, documents ...string) []*manifest.Object {
	t.Helper()
	return fixture.Parse(t, strings.Join(documents, "\n---\n"))
}

// render runs a pipeline with the spec over the documents.
func render(t *testing.T, spec string, documents ...string) []*manifest.Object {
	t.Helper()
	output, results := fixture.Apply(t, functions.Pipeline(), configOf("Pipeline", spec), strings.Join(documents, "\n---\n"))
	require.False(t, krm.Failed(results), "%v", results)
	return parse(t, output)
}

// findings returns the path of each finding of a rule, or of every rule for "".
func findings(rule string, objects ...*manifest.Object) []string {
	var paths []string
	for _, finding := range lint.Check(rules.Input{Objects: objects}, lint.Policy{}).Findings {
		if rule == "" || finding.Rule.ID == rule {
			paths = append(paths, finding.Path())
		}
	}
	return paths
}

// changeTo returns what plan says of the last of the objects.
func changeTo(t *testing.T, before, after []*manifest.Object) *plan.Change {
	t.Helper()
	side := func(objects []*manifest.Object) plan.Side {
		return plan.Side{Units: []plan.Unit{{Name: ".", Objects: objects}}}
	}
	for _, change := range plan.Compare(side(before), side(after), "shop").Changes {
		if change.ID.GroupKind == after[len(after)-1].GroupKind() {
			return change
		}
	}
	require.FailNow(t, "plan shows no change")
	return nil
}
