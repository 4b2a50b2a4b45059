package conformance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/functions"
	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/lint"
	"github.com/kascade/kascade/internal/lint/scan"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/sides"
	"github.com/kascade/kascade/internal/source"
)

// A user can describe a custom kind under spec.kinds in a function's config. The tests in this file check that the
// functions, lint and plan follow that description.

const (
	farm = `apiVersion: example.com/v1
kind: Farm
metadata: {name: demo, namespace: shop}
spec:
  selector: {matchLabels: {app: demo}}
  template:
    metadata: {labels: {app: demo}}
    spec:
      containers: [{name: app, image: "example/app:1", envFrom: [{configMapRef: {name: settings}}]}]
  barns:
    - {image: "example/barn:1", capacity: 5}
`
	settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {mode: slow}}"
	labelled = "labels: {team: blue}"
)

func farmKind(more string) string {
	return `kinds: [{group: example.com, kind: Farm, selector: spec.selector, ` + more +
		`templates: [{path: spec.template}, {path: "spec.barns[]", metadata: podMetadata, spec: .}]}]`
}

func configOf(kind, spec string) string {
	return "{apiVersion: fn.kascade.dev/v1alpha1, kind: " + kind + ", metadata: {name: test}, spec: {" + spec + "}}"
}

func podMetadata(farm *manifest.Object) (template, barn manifest.Field) {
	return farm.Get("spec", "template", "metadata"), farm.Get("spec", "barns").Item(0).Get("podMetadata")
}

func TestAPipelinesKindsReachEveryStep(t *testing.T) {
	template, barn := podMetadata(render(t, farmKind("")+
		", steps: [{kind: LabelPropagator, spec: {"+labelled+"}}, {kind: RestartAnnotator, spec: {configChecksum: true}}]", farm, settings)[0])
	assert.Equal(t, "blue", template.Get("labels", "team").Text())
	assert.Equal(t, "blue", barn.Get("labels", "team").Text())
	assert.NotEmpty(t, template.Get("annotations", "kascade.dev/config-checksum").Text())
}

func TestAStepsKindsAreItsOwn(t *testing.T) {
	template, _ := podMetadata(render(t,
		"steps: [{kind: LabelPropagator, spec: {"+labelled+", "+farmKind("")+"}}, {kind: RestartAnnotator, spec: {configChecksum: true}}]", farm, settings)[0])
	assert.Equal(t, "blue", template.Get("labels", "team").Text())
	assert.False(t, template.Get("annotations").Exists())
}

func TestAStepsKindReplacesThePipelines(t *testing.T) {
	template, barn := podMetadata(render(t, farmKind("")+", steps: [{kind: LabelPropagator, spec: {"+labelled+
		", kinds: [{group: example.com, kind: Farm, templates: [{path: spec.template}]}]}}]", farm)[0])
	assert.Equal(t, "blue", template.Get("labels", "team").Text())
	assert.False(t, barn.Exists())
}

func TestACustomKindsTemplateIsProtected(t *testing.T) {
	for name, spec := range map[string]string{
		"by its selector": "labels: {app: other}, " + farmKind(""),
		"by onEdit":       labelled + ", " + farmKind("onEdit: reject, "),
	} {
		template, _ := podMetadata(render(t, "steps: [{kind: LabelPropagator, spec: {"+spec+"}}]", farm)[0])
		assert.JSONEq(t, `{"labels": {"app": "demo"}}`, string(template.Node().CanonicalJSON()), name)
	}
}

func TestEveryFunctionChecksItsKinds(t *testing.T) {
	for _, function := range functions.All() {
		_, results := fixture.Apply(t, function, configOf(function.Kind(), "kinds: [{group: example.com, kind: Farm}]"), farm)
		require.NotEmpty(t, results, function.Name())
		assert.Contains(t, results[0].String(), "spec.kinds[0].templates: the kind has no template", function.Name())
	}
}

func TestBadKinds(t *testing.T) {
	const named, usual = "group: example.com, kind: Farm, ", "templates: [{path: spec.template}]"
	for entry, want := range map[string]string{
		"group: example.com, " + usual:                                          "kinds[0].kind: the kind is missing",
		"kind: Farm, " + usual:                                                  "kinds[0].group: a custom kind has a group with a dot",
		"group: example.com/v1, kind: Farm, " + usual:                           `kinds[0].group: "example.com/v1" has a version`,
		"group: example.com, kind: farms, " + usual:                             `kinds[0].kind: "farms" is not a kind`,
		named + usual + "}, {" + named + usual:                                  "kinds[1].kind: the kind is listed twice",
		named + "onEdit: restarts, " + usual:                                    `kinds[0].onEdit: unknown value "restarts"; did you mean "restart"?`,
		named + `selector: "spec.pools[].selector", ` + usual:                   "kinds[0].selector: the path must lead to one selector",
		named + "templates: [{metadata: podMetadata}]":                          "templates[0].path: the path is missing",
		named + "templates: [{path: spec/template}]":                            `templates[0].path: "spec/template" is not a path`,
		named + `templates: [{path: "spec.pools[0]"}]`:                          `templates[0].path: "spec.pools[0]" is not a path`,
		named + "templates: [{path: spec.template.metadata}]":                   "templates[0].path: the path must lead to the template",
		named + "templates: [{path: spec.template.metadata.labels}]":            "templates[0]: the labels themselves are named",
		named + "templates: [{path: spec, metadata: podMetadata.labels}]":       "templates[0]: the labels themselves are named",
		named + `templates: [{path: spec, metadata: "pools[].template.inner"}]`: "templates[0]: only path may go through a list",
	} {
		_, results := fixture.Apply(t, functions.Pipeline(), configOf("Pipeline", "kinds: [{"+entry+"}]"), farm)
		require.Len(t, results, 1, entry)
		assert.Equal(t, krm.Error, results[0].Severity, entry)
		assert.Contains(t, results[0].String(), want)
	}
}

func TestABuiltInKindInLowerCaseCanBeNamed(t *testing.T) {
	const database = "{apiVersion: acid.zalan.do/v1, kind: postgresql, metadata: {name: demo}, spec: {}}"
	assert.Empty(t, render(t, "exclude: [{kind: postgresql}], steps: [{kind: LabelPropagator, spec: {"+labelled+"}}]", database)[0].Label("team"))
}

// kptPackage writes a package with one object, whose pipeline's config has the spec.
func kptPackage(t *testing.T, spec, object string) string {
	t.Helper()
	dir := t.TempDir()
	testfile.WriteAll(t, dir, map[string]string{
		"Kptfile":     "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: farm}, pipeline: {mutators: [{exec: kascade fn, configPath: config.yaml}]}}",
		"config.yaml": configOf("Pipeline", spec),
		"farm.yaml":   object,
	})
	return dir
}

func TestLintReadsAConfigsKinds(t *testing.T) {
	mismatched := strings.Replace(farm, "{labels: {app: demo}}", "{labels: {app: other}}", 1)
	for spec, want := range map[string][]string{"": nil, farmKind(""): {"selector-mismatch"}} {
		outcome, err := scan.Paths(t.Context(), []string{kptPackage(t, spec, mismatched)}, source.Options{Catalog: functions.All()}, lint.Policy{})
		require.NoError(t, err)
		var got []string
		for _, finding := range outcome.Findings {
			got = append(got, finding.Rule.ID)
		}
		assert.Equal(t, want, got)
	}
}

func TestPlanReadsAConfigsKinds(t *testing.T) {
	for _, c := range []struct {
		spec, old string
		want      effect.Effect
	}{
		{"", "app:1", effect.Update},
		{farmKind(""), "app:1", effect.Restart},
		{farmKind(""), "barn:1", effect.Restart},
		{farmKind(""), "capacity: 5", effect.Update},
		{farmKind("onEdit: nextPod, "), "app:1", effect.Update},
		{farmKind("onEdit: reject, "), "app:1", effect.Rejected},
	} {
		before, after := kptPackage(t, c.spec, farm), kptPackage(t, c.spec, strings.Replace(farm, c.old, c.old+"0", 1))
		input, err := sides.Reader{Options: source.Options{Catalog: functions.All()}}.Paths(t.Context(), before, after)
		require.NoError(t, err)
		changes := plan.Compare(input.Before, input.After, "").Changes
		require.Len(t, changes, 1)
		assert.Equal(t, c.want, changes[0].Effect, "%s, with %s", c.old, c.spec)
	}
}
