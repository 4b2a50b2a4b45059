package conformance_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/effect"
)

// Each fixture uses these words as its pods' image and as the name of their ConfigMaps and Secrets. The tests search the
// fixture's text for the words without using the table of kinds, so a row that misses a place fails.
const (
	image      = "example/app:1"
	configName = "settings"
	// secretSource is the value of a field that decides a generator's data.
	secretSource = "source-1"
)

var (
	table      kinds.Table
	fixtureDir = testfile.Root("fixtures", "kinds")
)

func TestEveryRowHasOneFixture(t *testing.T) {
	var want, got []string
	for _, row := range kinds.BuiltIn() {
		want = append(want, row.Kind.String()+".yaml")
	}
	files, err := os.ReadDir(fixtureDir)
	require.NoError(t, err)
	for _, file := range files {
		got = append(got, file.Name())
	}
	assert.ElementsMatch(t, want, got, "list A has the rows, and list B the files in fixtures/kinds; docs/kinds.md says how to add one")
}

func TestLabelsReachEveryWritableTemplate(t *testing.T) {
	eachSample(t, func(t *testing.T, s sample) {
		object := render(t, "steps: [{kind: LabelPropagator, spec: {labels: {team: blue}}}]", s.text)[0]
		assert.Equal(t, s.Workload, object.Label("team") == "blue", "the object's own label")
		templates := table.Templates(object)
		require.Equal(t, len(s.Templates) > 0, len(templates) > 0, "the fixture must have a template if the row has")
		for _, template := range templates {
			if template.HasLabels() && !template.IsObject() {
				labelled := template.Labels().Get("team").Text() == "blue"
				assert.Equal(t, template.Access == kinds.Writable, labelled, "%s", template.Labels().Path())
			}
		}
		assert.Empty(t, findings("", object))
	})
}

func TestNoTemplateIsMadeWhereItWouldDoHarm(t *testing.T) {
	for _, text := range []string{
		"{apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, metadata: {name: demo}, spec: {replicas: 3}}",
		"{apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {name: demo}, spec: {workflowTemplateRef: {name: build}}}",
	} {
		object := render(t, "steps: [{kind: LabelPropagator, spec: {labels: {team: blue}}}]", text)[0]
		assert.Equal(t, "blue", object.Label("team"))
		assert.True(t, manifest.Equal(parse(t, text)[0].Node().Get("spec"), object.Node().Get("spec")), "%s", object)
	}
}

const checksums = "steps: [{kind: RestartAnnotator, spec: {configChecksum: true}}]"

func TestChecksumsFollowAGeneratorsSpec(t *testing.T) {
	const reader = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: reader, namespace: shop},
  spec: {template: {spec: {containers: [{name: app, envFrom: [{secretRef: {name: demo}}]}]}}}}`
	eachSample(t, func(t *testing.T, s sample) {
		if len(s.Generates) > 0 {
			before, after := render(t, checksums, s.text, reader), render(t, checksums, strings.Replace(s.text, secretSource, "source-2", 1), reader)
			assert.Equal(t, effect.Restart, changeTo(t, before, after).Effect)
		}
	})
}

func TestChecksumsFollowTheConfig(t *testing.T) {
	config := func(mode string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: shop}, data: {mode: %s}}", configName, mode)
	}
	eachSample(t, func(t *testing.T, s sample) {
		before, after := render(t, checksums, config("slow"), s.text), render(t, checksums, config("fast"), s.text)
		held := s.HoldOn(after[1].Node(), true) != ""
		if !strings.Contains(s.text, configName) || len(writable(after[1])) == 0 || held {
			assert.True(t, manifest.Equal(s.object(t).Node(), after[1].Node()), "no checksum would restart these pods")
			return
		}
		change := changeTo(t, before, after)
		assert.Equal(t, s.OnEdit == kinds.RestartsPods, change.Effect == effect.Restart, "the effect is %s", change.Effect)
	})
}

func TestPlanGivesANewImageTheRowsEffect(t *testing.T) {
	eachSample(t, func(t *testing.T, s sample) {
		if s.OnEdit == 0 {
			return
		}
		parts := strings.Split(s.text, image)
		if len(parts) == 1 {
			require.NotContains(t, s.text, "image", "write each image as %s", image)
		}
		for i := 1; i < len(parts); i++ {
			edited := strings.Join(parts[:i], image) + "example/app:2" + strings.Join(parts[i:], image)
			requireEffect(t, s.OnEdit, changeTo(t, parse(t, s.text), parse(t, edited)))
		}
	})
}

func TestPlanGivesANewPodAnnotationTheRowsEffect(t *testing.T) {
	eachSample(t, func(t *testing.T, s sample) {
		for i := range writable(s.object(t)) {
			edited := s.object(t)
			require.True(t, writable(edited)[i].Annotations().Get("note").SetString("new"))
			change := changeTo(t, parse(t, s.text), []*manifest.Object{edited})
			if hold := s.HoldOn(edited.Node(), true); hold != "" {
				assert.Equal(t, effect.Update, change.Effect)
				assert.Contains(t, change.Notes, hold)
			} else if s.OnEdit != 0 {
				requireEffect(t, s.OnEdit, change)
				assert.Equal(t, s.OnEdit == kinds.RestartsPods, change.MetadataOnly)
			}
		}
	})
}

func requireEffect(t *testing.T, onEdit kinds.OnEdit, change *plan.Change) {
	t.Helper()
	want := map[kinds.OnEdit]struct {
		effect effect.Effect
		note   string
	}{
		kinds.RestartsPods: {effect.Restart, ""},
		kinds.NextPod:      {effect.Update, "only new ones"},
		kinds.NextJob:      {effect.Update, "the next one"},
		kinds.NextBoot:     {effect.Update, "next boot"},
		kinds.Refuses:      {effect.Rejected, "cannot change"},
	}[onEdit]
	require.Equal(t, want.effect, change.Effect, "%s", change.Fields[0].Label)
	require.Contains(t, strings.Join(change.Notes, "\n"), want.note, "%s", change.Fields[0].Label)
}

func TestLintReadsEveryTemplateAndSelector(t *testing.T) {
	const badKey = "not a key"
	eachSample(t, func(t *testing.T, s sample) {
		object := s.object(t)
		require.Empty(t, findings("", object))
		var spoiled []manifest.Field
		for _, template := range table.Templates(object) {
			if template.HasLabels() {
				spoiled = append(spoiled, template.Labels().Get(badKey))
			} else {
				spoiled = append(spoiled, template.Annotations().Get(badKey))
			}
		}
		selectors := table.OwnSelectors(object)
		if s.Kind != kinds.CronJob { // the server refuses a CronJob that has one
			require.Len(t, selectors, len(s.Selectors), "the fixture must have each of the row's selectors once")
		}
		for _, selector := range selectors {
			spoiled = append(spoiled, map[kinds.Form]manifest.Field{
				kinds.LabelSelector: selector.Field.Get("matchLabels", badKey),
				kinds.LabelMap:      selector.Field.Get(badKey),
				kinds.NodeTerm:      selector.Field.Get("matchExpressions").Item(0).Get("key"),
			}[selector.Form])
		}
		// The server does not validate the template of a workload whose selector is wrong, so the test spoils one field at a
		// time.
		for _, field := range spoiled {
			copied := object.Clone()
			require.True(t, copied.Root().Follow(field.Path()).SetString(badKey))
			assert.Contains(t, findings("", copied), field.Path().String())
		}
	})
}

func TestLintKnowsWhichPodsAServiceMaySelect(t *testing.T) {
	const bystander = "{apiVersion: v1, kind: Pod, metadata: {name: other, namespace: shop}, spec: {containers: [{name: c, image: other}]}}"
	eachSample(t, func(t *testing.T, s sample) {
		selectsNothing := func(object *manifest.Object, label string) bool {
			service := "{apiVersion: v1, kind: Service, metadata: {name: probe, namespace: shop}, spec: {ports: [{port: 80}], selector: {" + label + "}}}"
			return len(findings("service-selects-nothing", append(parse(t, bystander, service), object)...)) > 0
		}
		assert.Equal(t, s.Installs == nil, selectsNothing(s.object(t), "probe: absent"))
		for i, pods := range table.PodTemplates(s.object(t)) {
			if object := s.object(t); pods.HasLabels() && s.Workload {
				table.PodTemplates(object)[i].Labels().Get("probe").SetString("present")
				assert.False(t, selectsNothing(object, "probe: present"), "%s", pods.Labels().Path())
			}
		}
		for _, label := range s.PodLabels {
			assert.False(t, selectsNothing(s.object(t), label.Key+": "+label.Value), label.Key)
		}
	})
}
