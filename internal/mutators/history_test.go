package mutators_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/mutators"
)

// inPlace runs the pipelines in order, each on the output of the one before.
func inPlace(t *testing.T, text string, pipelines ...string) string {
	t.Helper()
	for _, steps := range pipelines {
		text = fixture.Output(t, mutators.Pipeline(), "{apiVersion: "+krm.APIVersion+", kind: Pipeline, spec: {steps: ["+steps+"]}}", text)
	}
	return text
}

func withoutRecords(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if !strings.Contains(line, krm.AnnotationPrefix) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func TestEarlierRunsDoNotChangeTheResult(t *testing.T) {
	const (
		pod       = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n  namespace: shop\n  annotations:\n    note: mine\n  labels:\n    owner: Jane Doe\n"
		namespace = "---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n  labels:\n    desk: Night Shift\n"

		hash     = "{kind: AffinityLabelSanitizer, spec: {keys: ['*']}}"
		readable = "{kind: AffinityLabelSanitizer, spec: {keys: ['*'], strategy: readable}}"
		owner    = "{kind: LabelPropagator, spec: {labels: {owner: ops}}}"
		noOwner  = "{kind: LabelPropagator}"
		team     = "{kind: LabelPropagator, spec: {id: team, labels: {team: blue}}}"
		fallback = "{kind: LabelPropagator, spec: {id: fallback, onConflict: keep, labels: {team: none}}}"
		inherit  = "{kind: LabelPropagator, spec: {from: {kind: Namespace}, invalidValues: readable}}"
	)
	for name, pipelines := range map[string][]string{
		"a repair that was written over for a while": {hash, owner + "," + hash, noOwner + "," + readable},
		"a fallback that came first":                 {fallback, team + "," + fallback},
		"a parent that a later step repairs":         {inherit + "," + hash, inherit + "," + hash},
	} {
		t.Run(name, func(t *testing.T) {
			last := pipelines[len(pipelines)-1]
			edited := inPlace(t, pod+namespace, pipelines...)
			assert.Equal(t, withoutRecords(inPlace(t, pod+namespace, last)), withoutRecords(edited))
			assert.Equal(t, edited, inPlace(t, edited, last), "a second run changed the output")
		})
	}
}

func TestAParentKeepsItsChildrenOnceItIsHashed(t *testing.T) {
	input := shorthand.Object("infrastructure.cluster.x-k8s.io/v1beta1 DockerMachineTemplate", "workers, namespace: shop, labels: {team: blue}", "spec: {template: {}}") +
		shorthand.Object("v1 Pod", "web, namespace: shop, labels: {template: workers}", "spec: {}")
	for _, narrowing := range []string{"name: workers", "childLabel: template"} {
		steps := "{kind: LabelPropagator, spec: {from: {kind: DockerMachineTemplate, " + narrowing + "}}}, {kind: MachineTemplateHasher}"
		once := inPlace(t, input, steps)
		objects := fixture.Parse(t, once)
		require.NotEqual(t, "workers", objects[0].Name())
		require.Equal(t, "blue", objects[1].Label("team"))
		assert.Equal(t, once, inPlace(t, once, steps), narrowing)
	}
}

func TestAnOwnerKeepsItsChildrenOnceItIsHashed(t *testing.T) {
	const template = "{group: infrastructure.cluster.x-k8s.io, kind: DockerMachineTemplate}"
	input := shorthand.Object("infrastructure.cluster.x-k8s.io/v1beta1 DockerMachineTemplate", "workers, namespace: shop", "spec: {template: {}}") +
		shorthand.Object("v1 ConfigMap", "workers-settings, namespace: shop", "data: {template: workers}")
	for _, clue := range []string{"names: ['{owner}-settings']", "field: data.template"} {
		steps := "{kind: OwnerLinker, spec: {rules: [{owner: " + template + ", child: {kind: ConfigMap}, label: owner, " + clue + "}]}}, {kind: MachineTemplateHasher}"
		once := inPlace(t, input, steps)
		objects := fixture.Parse(t, once)
		require.NotEqual(t, "workers", objects[0].Name())
		require.Equal(t, "workers", objects[1].Label("owner"))
		assert.Equal(t, once, inPlace(t, once, steps), clue)
	}

	// The garbage collector looks an owner up by its present name.
	hashed := strings.Replace(inPlace(t, input, "{kind: MachineTemplateHasher}"), "namespace: shop", "namespace: shop, uid: a-1", 1)
	objects := fixture.Parse(t, inPlace(t, hashed, "{kind: OwnerLinker, spec: {rules: [{owner: "+template+", child: {kind: ConfigMap}, field: data.template}]}}"))
	assert.Equal(t, objects[0].Name(), objects[1].Get("metadata", "ownerReferences").Item(0).Get("name").Text())
}
