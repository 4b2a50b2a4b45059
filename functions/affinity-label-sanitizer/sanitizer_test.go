package affinitylabelsanitizer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"

	affinitylabelsanitizer "github.com/kascade/kascade/functions/affinity-label-sanitizer"
	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/sdk/fntest"
)

func TestFixtures(t *testing.T) {
	fntest.Run(t, affinitylabelsanitizer.Function(), "../../fixtures/affinity-label-sanitizer")
}

func TestNumberThatKustomizeRespelledIsAnError(t *testing.T) {
	fixture.RequireRespellingRefused(t, affinitylabelsanitizer.Function(), "{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {mode: 272}}}")
}

func TestRepairProperties(t *testing.T) {
	for seed := range 100 {
		input := workloads.Example(seed)
		before := matches(fixture.Parse(t, input))
		outputs := map[string]string{}
		for _, strategy := range []string{"hash", "readable"} {
			output := sanitize(t, "{keys: [tier], strategy: "+strategy+"}", input)
			assert.Equal(t, before, matches(fixture.Parse(t, output)), "selectors changed their meaning in\n%s", input)
			for _, value := range values(fixture.Parse(t, output)) {
				assert.Empty(t, validation.IsValidLabelValue(value))
			}
			assert.Equal(t, output, sanitize(t, "{keys: [tier], strategy: "+strategy+"}", output), "a second run changed it")
			outputs[strategy] = output
		}
		switched := sanitize(t, "{keys: [tier], strategy: readable}", outputs["hash"])
		assert.Equal(t, values(fixture.Parse(t, outputs["readable"])), values(fixture.Parse(t, switched)), "an earlier strategy left a trace")
	}
}

const workload = `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app-%[1]d}
spec:
  selector: {matchLabels: {pool: %[2]q}}
  template:
    metadata: {labels: {pool: %[2]q, tier: %[3]q}}
    spec:
      topologySpreadConstraints:
        - labelSelector: {matchExpressions: [{key: pool, operator: %[4]s, values: [%[5]q, %[6]q]}]}
---
apiVersion: v1
kind: Service
metadata: {name: app-%[1]d}
spec: {selector: {tier: %[6]q}}
`

// workloads generates the YAML of some workloads. It draws their labels from only a few values, so that selectors often
// match.
var workloads = rapid.Custom(func(t *rapid.T) string {
	value := rapid.SampledFrom(rapid.SliceOfN(rapid.StringMatching(`[ab01é /_.-]{0,5}|[ab-]{60,66}`), 2, 4).Draw(t, "values"))
	var text strings.Builder
	for i := range rapid.IntRange(1, 4).Draw(t, "count") {
		operator := rapid.SampledFrom([]string{"In", "NotIn"}).Draw(t, "operator")
		fmt.Fprintf(&text, workload, i, value.Draw(t, "pool"), value.Draw(t, "tier"), operator, value.Draw(t, "first"), value.Draw(t, "second"))
	}
	return text.String()
})

func sanitize(t *testing.T, spec, input string) string {
	t.Helper()
	config := "{apiVersion: " + krm.APIVersion + ", kind: AffinityLabelSanitizer, spec: " + spec + "}"
	output, results := fixture.Apply(t, affinitylabelsanitizer.Function(), config, input)
	for _, result := range results {
		require.Equal(t, krm.Info, result.Severity, "%s", result)
	}
	return output
}

// matches tests every selector against every pod template.
func matches(objects []*manifest.Object) (matched []bool) {
	for _, object := range objects {
		for _, selector := range (kinds.Table{}).Selectors(object) {
			for _, other := range objects {
				for _, pods := range (kinds.Table{}).PodTemplates(other) {
					matched = append(matched, kinds.MatchesAll(selector.Requirements(), pods.Labels().Node()))
				}
			}
		}
	}
	return matched
}

func values(objects []*manifest.Object) (texts []string) {
	for _, object := range objects {
		for _, value := range object.Node().Get("spec", "template", "metadata", "labels").Entries() {
			texts = append(texts, value.Text())
		}
		for _, selector := range (kinds.Table{}).Selectors(object) {
			for _, requirement := range selector.Requirements() {
				for _, value := range requirement.Values {
					texts = append(texts, value.Text())
				}
			}
		}
	}
	return texts
}
