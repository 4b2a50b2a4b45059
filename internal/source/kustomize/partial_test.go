package kustomize

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/fixture/scenario"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/manifest"
)

// summary returns each object as its name and what is under data.
func summary(objects []*manifest.Object) string {
	var parts []string
	for _, object := range objects {
		part := object.ID().Name
		for key, value := range object.Node().Get("data").Entries() {
			part += fmt.Sprintf(" %s=%s", key, value.Text())
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func TestPartialLeavesOutTheSmallestPart(t *testing.T) {
	scenario.Enter(t, "testdata/partial.txtar")
	address, requests := serve(t)
	for text, version := range map[string]string{
		"components: ['URL/a/b//c?ref=v1']": "v1", "bases: [URL/a/b.git]": "HEAD", "bases: [URL/a.yaml]": address + "/a.yaml",
		"generators: [legacy.yaml]": "", "transformers: [legacy.yaml]": "", "generators: [exec.yaml]": "", "validators: [exec.yaml]": "",
		"helmCharts: [{name: db, version: 1.2.0}]": "1.2.0", builtin("generators", "HelmChartInflationGenerator", "name: db"): "*",
		"patches: [{path: URL/p}]": address + "/p", "crds: [URL/p]": address + "/p", "openapi: {path: URL/p}": address + "/p",
		"configMapGenerator: [{name: c, files: [URL/p]}]": address + "/p", builtin("transformers", "PatchTransformer", "path: URL/p"): address + "/p",
	} {
		testfile.Write(t, "kustomization.yaml", "resources: [own.yaml]\nnamePrefix: my-\n"+strings.ReplaceAll(text, "URL", address))
		_, err := buildHere(t, Options{})
		var refused *diag.Unavailable
		require.ErrorAs(t, err, &refused, text)
		assert.Equal(t, version, refused.Version, text)
		assert.NotEmpty(t, refused.File, text)

		built, err := buildConfined(t, "", ".", Options{Partial: true})
		require.NoError(t, err, text)
		assert.Equal(t, "my-own a=1", summary(built.Objects), text)
		assert.Equal(t, []*diag.Unavailable{refused}, built.Omitted, text)

		_, err = buildHere(t, Options{Partial: true, KeepObjects: true})
		assert.Equal(t, version == "" && !strings.HasPrefix(text, "generators"), err == nil, text)
	}
	assert.Zero(t, requests.Load())
}

func TestWhatIsMeantForAnOmittedPartStopsNothing(t *testing.T) {
	scenario.Enter(t, "testdata/partial.txtar")
	for text, want := range map[string]struct {
		objects string
		omitted int
	}{
		"patches: [{path: patches.yaml}]":                                       {"own a=2", 1},
		"patchesStrategicMerge: [patches.yaml]":                                 {"own a=2", 1},
		builtin("transformers", "PatchTransformer", "path: patches.yaml"):       {"own a=2", 1},
		"components: [component]":                                               {"own a=2", 1},
		"replacements: [{path: replacements.yaml}]":                             {"own a=own", 2},
		"replicas: [{name: far, count: 2}]":                                     {"own a=1", 1},
		"vars: [{name: V, objref: {apiVersion: v1, kind: Service, name: far}}]": {"own a=1", 2},
		"secretGenerator: [{name: far, behavior: replace}]\n" +
			"configMapGenerator: [{name: far, behavior: merge}, {name: own, behavior: merge, literals: [a=3]}]": {"own a=3", 1},
	} {
		testfile.Write(t, "kustomization.yaml", "resources: [own.yaml, gap]\n"+text)
		built, err := buildConfined(t, "", ".", Options{Partial: true})
		require.NoError(t, err, text)
		assert.Equal(t, want.objects, summary(built.Objects), text)
		assert.Len(t, built.Omitted, want.omitted, text)

		testfile.Write(t, "kustomization.yaml", "resources: [own.yaml]\n"+text)
		_, err = buildHere(t, Options{Partial: true})
		require.Error(t, err, "with nothing left out, it is a mistake: %s", text)
	}
}

func TestManyGeneratorsMayBeMeantForAnOmittedPart(t *testing.T) {
	scenario.Enter(t, "testdata/partial.txtar")
	generators := make([]string, maxRounds+1)
	for i := range generators {
		generators[i] = fmt.Sprintf("{name: far-%d, behavior: merge}", i)
	}
	testfile.Write(t, "kustomization.yaml", "resources: [own.yaml, gap]\nconfigMapGenerator: ["+strings.Join(generators, ", ")+"]")
	built, err := buildConfined(t, "", ".", Options{Partial: true})
	require.NoError(t, err)
	assert.Equal(t, "own a=1", summary(built.Objects))
}

func TestAGapExcusesOnlyWhatItCanExplain(t *testing.T) {
	scenario.Enter(t, "testdata/partial.txtar")
	for _, text := range []string{"replicas: [{name: far, count: 2}]", "configMapGenerator: [{name: far, behavior: merge}]"} {
		testfile.Write(t, "sibling/kustomization.yaml", text)
		testfile.Write(t, "kustomization.yaml", "resources: [gap, sibling]")
		_, err := buildHere(t, Options{Partial: true})
		require.ErrorContains(t, err, "sibling/kustomization.yaml:1: ")
	}

	const patch = `patches: [{target: {name: own}, patch: '[{"op": "remove", "path": "/data/b"}]'}]`
	testfile.Write(t, "kustomization.yaml", "resources: [own.yaml, gap]\n"+patch)
	_, err := buildHere(t, Options{Partial: true})
	require.Error(t, err)

	testfile.Write(t, "edited/kustomization.yaml", "resources: [../base]\ntransformers: [../legacy.yaml]")
	testfile.Write(t, "kustomization.yaml", "resources: [edited]\n"+patch)
	built, err := buildConfined(t, "", ".", Options{Partial: true, LoadRestrictor: Unrestricted})
	require.NoError(t, err)
	assert.Len(t, built.Omitted, 2)
}
