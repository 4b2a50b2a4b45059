package kustomize

import (
	"log"
	"net/http"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/functions"
	"github.com/kascade/kascade/internal/fixture/scenario"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/structfields"
	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

func TestMain(m *testing.M) {
	worker.ServeIfAsked(Handler(functions.All))
	m.Run()
}

func buildHere(t *testing.T, options Options) ([]*manifest.Object, error) {
	t.Helper()
	built, err := buildConfined(t, "", ".", options)
	return built.Objects, err
}

func buildConfined(t *testing.T, confine, dir string, options Options) (Built, error) {
	t.Helper()
	workers := worker.NewPool()
	defer workers.Close()
	return (&Index{Files: &workspace.Workspace{Confine: confine}}).Build(t.Context(), workers, dir, options)
}

func TestObjectsAreLocatedAtTheirSources(t *testing.T) {
	scenario.Enter(t, "testdata/locations.txtar")
	objects, err := buildHere(t, Options{})
	require.NoError(t, err)
	var places []string
	for _, object := range objects {
		places = append(places, object.String()+" at "+filepath.ToSlash(object.Root().Position().String()))
		assert.True(t, object.Respelled())
		assert.Equal(t, object.IsLocalConfig(), object.Get("metadata", "annotations").Node().Len() == 1, object)
	}
	assert.Equal(t, []string{
		"Namespace top at web.yaml:1",
		"ConfigMap p-settings-kk46f24626 at kustomization.yaml",
		"Secret p-login at extra/kustomization.yaml",
		"Service blue/p-web at blue/web.yaml:1",
		"Service green/p-web at green/web.yaml:2",
		"Service p-web at web.yaml:5",
		"Team p-parent at parent.yaml:1",
	}, places)
}

func TestAFolderListsWhatItNames(t *testing.T) {
	scenario.Enter(t, "testdata/locations.txtar")
	here := workspace.Resolve(".")
	within := func(paths []string) (relative []string) {
		for _, path := range paths {
			name, _ := workspace.Within(here, path)
			relative = append(relative, name)
		}
		return relative
	}
	folder := (&Index{Files: &workspace.Workspace{}}).Of(here)
	assert.ElementsMatch(t, []string{"blue", "green", "parent.yaml", "web.yaml"}, within(folder.Resources))
	assert.ElementsMatch(t, []string{"builtin.yaml", "data/settings.conf", "extra", "patch.yaml", "second-patch.yaml"}, within(folder.Tooling))
}

func TestABuildReportsWhatItReadAndWhatItMissed(t *testing.T) {
	scenario.Enter(t, "testdata/locations.txtar")
	built, err := buildConfined(t, "", ".", Options{})
	require.NoError(t, err)
	assert.False(t, built.Impure)
	assert.Contains(t, built.Inputs, workspace.Input{Aspect: workspace.Content, Path: workspace.Resolve("data/settings.conf")})
	assert.Contains(t, built.Inputs, workspace.Input{Aspect: workspace.Presence, Path: workspace.Resolve("blue/kustomization.yml")})

	predicted, complete := (&Index{Files: &workspace.Workspace{}}).Predict(".", Options{})
	assert.True(t, complete)
	for _, input := range built.Inputs {
		if input.Aspect == workspace.Content {
			assert.Contains(t, predicted, input)
		}
	}
}

// This test fails when kustomize gains a field. If the new field can name a file or an address, add it to inputsOf.
func TestEveryKustomizationFieldHasBeenConsidered(t *testing.T) {
	names, _ := structfields.Of(reflect.TypeFor[types.Kustomization](), "json")
	assert.ElementsMatch(t, []string{
		"apiVersion", "kind", "metadata", "openapi", "namePrefix", "nameSuffix", "namespace", "commonLabels", "labels",
		"commonAnnotations", "patchesStrategicMerge", "patchesJson6902", "patches", "images", "imageTags", "replacements",
		"replicas", "vars", "sortOptions", "resources", "components", "crds", "bases", "configMapGenerator", "secretGenerator",
		"helmGlobals", "helmCharts", "helmChartInflationGenerator", "generatorOptions", "configurations", "generators",
		"transformers", "validators", "buildMetadata",
	}, names)
}

func TestUTF16(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, text := range map[string]string{
		"kustomization.yaml": "resources: [a.yaml]\r\n",
		"a.yaml":             "apiVersion: v1\r\nkind: Namespace\r\nmetadata: {name: a}\r\n---\r\napiVersion: v1\r\nkind: Namespace\r\nmetadata: {name: b}\r\n",
	} {
		testfile.Write(t, path, shorthand.UTF16(text))
	}
	objects, err := buildHere(t, Options{})
	require.NoError(t, err)
	assert.Len(t, objects, 2)
}

func TestAKustomizationAsDataIsLeftAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	const text = "configMapGenerator: [{name: self, files: [kustomization.yaml]}]\n"
	testfile.Write(t, "kustomization.yaml", text)
	objects, err := buildHere(t, Options{})
	require.NoError(t, err)
	assert.Equal(t, text, objects[0].Get("data", "kustomization.yaml").Text())
}

func TestBuildsMayOverlapAndLeaveThisProcessAlone(t *testing.T) {
	scenario.Enter(t, "testdata/locations.txtar")
	logOutput, transport := log.Writer(), http.DefaultTransport
	workers, index := worker.NewPool(), &Index{Files: &workspace.Workspace{}}
	defer workers.Close()
	var builds sync.WaitGroup
	for range 4 {
		builds.Go(func() {
			built, err := index.Build(t.Context(), workers, ".", Options{})
			assert.Len(t, built.Objects, 7, "error: %v", err)
		})
	}
	builds.Wait()
	assert.Equal(t, logOutput, log.Writer())
	assert.Equal(t, transport, http.DefaultTransport)
}
