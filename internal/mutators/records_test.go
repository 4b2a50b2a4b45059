package mutators_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	labelpropagator "github.com/kascade/kascade/functions/label-propagator"
	"github.com/kascade/kascade/internal/chain"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/mutators"
	"github.com/kascade/kascade/internal/record"
	"github.com/kascade/kascade/sdk"
)

// Each fixture that a function edits is run again with record: false, inherited from a pipeline around it.
func TestFixturesWithNoRecords(t *testing.T) {
	for _, function := range mutators.All() {
		for _, path := range expectedOutputs(t, function) {
			dir := filepath.Dir(path)
			t.Run(function.Name()+"/"+filepath.Base(dir), func(t *testing.T) {
				step := withNoRecords(t, function, filepath.Join(dir, "config.yaml"))
				objects, want := readObjects(t, filepath.Join(dir, "input.yaml")), readObjects(t, path)
				hadRecords := strings.Contains(canonical(objects), `{\"v\":`)
				for _, object := range want {
					record.Drop(object)
				}
				for _, run := range []string{"first", "second"} {
					var session krm.Session
					session.Run(step, objects)
					for _, object := range objects {
						if hadRecords { // The input's records came from other steps and stay, so they are left out of the comparison.
							record.Drop(object)
						}
					}
					require.False(t, session.Failed(), "%s run: %v", run, session.Results)
					assert.Equal(t, canonical(want), canonical(objects), "%s run", run)
				}
			})
		}
	}
}

// Under a host that starts from the sources, such as kustomize, a record in the input is another step's work. So a
// step with no config must neither undo that work nor warn of its missing parents.
func TestFromSourcesAnEmptyStepUndoesNothing(t *testing.T) {
	for _, function := range mutators.All() {
		for _, path := range expectedOutputs(t, function) {
			step, err := krm.Configure(function, nil)
			require.NoError(t, err)
			session := krm.Session{FromSources: true}
			session.Run(step, readObjects(t, path))
			for _, result := range session.Results {
				assert.NotEqual(t, krm.Undone, result.Reason, result.String())
				assert.NotContains(t, result.Text(), "pruneOrphans", result.String())
			}
		}
	}
}

// expectedOutputs returns the paths of the expected.yaml files in a function's fixtures.
func expectedOutputs(t *testing.T, function *krm.Function) []string {
	t.Helper()
	return testfile.Glob(t, testfile.Root("fixtures", function.Name(), "*", "expected.yaml"))
}

func withNoRecords(t *testing.T, function *krm.Function, configPath string) *krm.Step {
	t.Helper()
	var config *manifest.Object
	if _, err := os.Stat(configPath); err == nil {
		config = readObjects(t, configPath)[0]
	}
	step, err := krm.Configure(function, config)
	require.NoError(t, err)
	if function.Name() == mutators.Pipeline().Name() {
		spec := krm.SpecOf(step)
		spec.Get("record").Set(manifest.NewBool(false))
		step, err = krm.Configure(function, spec.Object())
	} else {
		step, err = chain.Of(sdk.Mutation{Record: new(false)}, step)
	}
	require.NoError(t, err)
	return step
}

func readObjects(t *testing.T, path string) []*manifest.Object {
	t.Helper()
	data := []byte(testfile.Read(t, path))
	file := manifest.Parse([]manifest.Input{{Path: path, Data: data}}, nil)[0]
	if len(file.Objects) > 0 {
		return file.Objects
	}
	objects, err := manifest.ParseDocuments(path, data) // a config need not have a name
	require.NoError(t, err)
	return objects
}

func canonical(objects []*manifest.Object) string {
	var text strings.Builder
	for _, object := range objects {
		fmt.Fprintf(&text, "%s\n", object.Node().CanonicalJSON())
	}
	return text.String()
}

// BenchmarkSteps shows how the cost grows with the number of steps that each add a label to the same objects.
func BenchmarkSteps(b *testing.B) {
	var input strings.Builder
	for i := range 200 {
		fmt.Fprintf(&input, "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web-%d, namespace: shop}, "+
			"spec: {selector: {matchLabels: {app: web-%[1]d}}, template: {metadata: {labels: {app: web-%[1]d}}}}}\n", i)
	}
	file, err := manifest.ParseFile("input.yaml", []byte(input.String()))
	require.NoError(b, err)
	for _, count := range []int{10, 100} {
		steps := make([]*sdk.Step, count)
		for i := range steps {
			name := fmt.Sprint("step-", i)
			steps[i], err = labelpropagator.New(labelpropagator.Spec{Mutation: sdk.Mutation{ID: name}, Labels: map[string]string{name: "x"}})
			require.NoError(b, err)
		}
		pipeline, err := chain.Of(sdk.Mutation{}, steps...)
		require.NoError(b, err)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				objects := manifest.CloneAll(file.Objects)
				new(krm.Session).Run(pipeline, objects)
			}
		})
	}
}
