package functions_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/kascade/kascade/functions"
	labelpropagator "github.com/kascade/kascade/functions/label-propagator"
	manifestlinter "github.com/kascade/kascade/functions/manifest-linter"
	restartannotator "github.com/kascade/kascade/functions/restart-annotator"
	routerservicetype "github.com/kascade/kascade/functions/router-service-type"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/sdk"
)

const web = `# The front of the shop.

kind: Deployment
apiVersion: apps/v1
metadata:
  name: web # never rename
spec:
  selector:
    matchLabels: &labels
      app: web
  template:
    metadata:
      labels: *labels
    spec:
      containers:
      # The only container.
      - name: app
        args: ["--port", '80']
---
apiVersion: v1
kind: Service
metadata:
  name: router
`

const settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings} # untouched\n"

func must(step *sdk.Step, err error) *sdk.Step {
	if err != nil {
		panic(err)
	}
	return step
}

func filter(t *testing.T, input string, filters ...kio.Filter) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, kio.Pipeline{
		Inputs:  []kio.Reader{&kio.ByteReader{Reader: strings.NewReader(input)}},
		Filters: filters,
		Outputs: []kio.Writer{kio.ByteWriter{Writer: &out}},
	}.Execute())
	return out.String()
}

func TestAPackageKeepsItsFilesCommentsAndOrder(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{"web.yaml": web, "settings.yaml": settings}
	testfile.WriteAll(t, dir, files)
	render := func(spec restartannotator.Spec) string {
		folder := &kio.LocalPackageReadWriter{PackagePath: dir}
		filters := []kio.Filter{must(restartannotator.New(spec))}
		require.NoError(t, kio.Pipeline{Inputs: []kio.Reader{folder}, Filters: filters, Outputs: []kio.Writer{folder}}.Execute())
		written := testfile.ReadAll(t, dir)
		require.Len(t, written, len(files))
		return written["web.yaml"]
	}
	assert.Contains(t, render(restartannotator.Spec{RestartDate: new("yes")}), `hypershift.openshift.io/restart-date: 'yes'`)
	assert.Equal(t, web, render(restartannotator.Spec{}), "the undo must give back the text")
}

func TestALabelDoesNotLeakThroughAnAnchor(t *testing.T) {
	out := filter(t, web, must(labelpropagator.New(labelpropagator.Spec{Labels: map[string]string{"team": "blue"}})))
	_, selector, _ := strings.Cut(out, "selector:")
	selector, template, _ := strings.Cut(selector, "template:")
	assert.NotContains(t, selector, "team")
	assert.Contains(t, template, "team: blue")
}

func TestAFunctionIsAFilterWithItsDefaults(t *testing.T) {
	const cluster = "apiVersion: hypershift.openshift.io/v1beta1\nkind: HostedCluster\nmetadata: {name: a, namespace: c}\nspec: {platform: {type: KubeVirt}}\n" +
		"---\napiVersion: v1\nkind: Service\nmetadata: {name: router, namespace: c-a}\n"
	want := filter(t, cluster, routerservicetype.Function())
	assert.Contains(t, want, "NodePort")
	assert.Equal(t, want, filter(t, cluster, must(routerservicetype.New(routerservicetype.Spec{}))))
	assert.Equal(t, want, filter(t, cluster, must(functions.NewPipeline(sdk.Mutation{}))))

	// An empty list means that no platform gets a NodePort, as it does in YAML. Only a nil list gives the default.
	assert.Contains(t, filter(t, cluster, must(routerservicetype.New(routerservicetype.Spec{NodePortPlatforms: []string{}}))), "LoadBalancer")
}

func TestAPipelineHandsItsSettingsDown(t *testing.T) {
	labels := map[string]string{"team": "blue"}
	step := must(labelpropagator.New(labelpropagator.Spec{Labels: labels, AllResources: true}))
	labels["team"] = "changed too late"
	common := sdk.Mutation{Record: new(false), Scope: sdk.Scope{Select: []sdk.Selector{{Group: new(sdk.APIGroup("")), Name: "s*"}}}}
	out := filter(t, web+"---\n"+settings, must(functions.NewPipeline(common, step)))
	assert.Equal(t, 1, strings.Count(out, "team: blue"), out)
	assert.NotContains(t, out, "kascade.dev/")

	_, err := functions.NewPipeline(sdk.Mutation{}, nil)
	assert.ErrorContains(t, err, "steps[0] is nil")
}

func TestAPipelineTakesOtherPeoplesSteps(t *testing.T) {
	type spec struct{ sdk.Mutation }
	// This third-party function has the same kind as kascade's label-propagator, which must not run in its place.
	theirs := sdk.Define(sdk.Definition[spec]{
		Name: "label-propagator", APIVersion: "fn.example.com/v1",
		Apply: func(_ *spec, run *sdk.Run) {
			run.Set(sdk.FromConfig, run.Targets()[0].Labels().Get("by"), sdk.String("them"))
		},
	})
	ours := must(labelpropagator.New(labelpropagator.Spec{Labels: map[string]string{"team": "blue"}}))
	out := filter(t, web, must(functions.NewPipeline(sdk.Mutation{}, ours, must(sdk.New(theirs, spec{})))))
	assert.Contains(t, out, "team: blue")
	assert.Contains(t, out, "by: them")
}

func TestASpecIsCheckedAsYAMLIs(t *testing.T) {
	_, err := labelpropagator.New(labelpropagator.Spec{
		Mutation:   sdk.Mutation{Scope: sdk.Scope{DefaultNamespace: "Shop", Exclude: []sdk.Selector{{Name: "[a"}}, Kinds: []sdk.CustomKind{{}}}},
		Labels:     map[string]string{"team": "not valid"},
		OnConflict: "kep",
	})
	var wrong *sdk.ConfigError
	require.ErrorAs(t, err, &wrong)
	for _, field := range []string{"defaultNamespace", "exclude[0].name", "kinds[0].kind", "labels.team", "onConflict"} {
		require.ErrorContains(t, err, "spec."+field+": ")
	}
	_, err = manifestlinter.New(manifestlinter.Spec{Disable: []string{"no-such-rule"}})
	assert.ErrorContains(t, err, "no-such-rule")
}

func TestAnErrorLeavesTheNodes(t *testing.T) {
	nodes, err := kio.FromBytes([]byte(web))
	require.NoError(t, err)
	before, err := kio.StringAll(nodes)
	require.NoError(t, err)

	spec := labelpropagator.Spec{Labels: map[string]string{"app": "other", "team": "blue"}, OnConflict: labelpropagator.Fail}
	_, err = must(labelpropagator.New(spec)).Filter(nodes)
	var failure *sdk.RunError
	require.ErrorAs(t, err, &failure)
	require.Len(t, failure.Results, 1)
	require.ErrorContains(t, err, "Deployment web: spec.template.metadata.labels.app: ")
	after, err := kio.StringAll(nodes)
	require.NoError(t, err)
	assert.Equal(t, before, after)

	_, err = labelpropagator.Function().Filter(append(nodes, nil))
	assert.ErrorContains(t, err, "items[2] is empty")
}
