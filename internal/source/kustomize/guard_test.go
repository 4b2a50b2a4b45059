package kustomize

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/scenario"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/fixture/testgit"
	"github.com/kascade/kascade/internal/source/remote/remotetest"
)

// serve serves the working directory on loopback, and counts the requests.
func serve(t *testing.T) (address string, requests *atomic.Int32) {
	t.Helper()
	host, requests := remotetest.ServeCounting(t, http.FileServer(http.Dir(".")))
	return "http://" + host, requests
}

func builtin(field, kind, fields string) string {
	return field + ": ['{apiVersion: builtin, kind: " + kind + ", metadata: {name: x}, " + fields + "}']"
}

func TestEveryRemoteReferenceNeedsTheFlag(t *testing.T) {
	scenario.Enter(t, "testdata/served.txtar")
	address, requests := serve(t)
	testfile.Write(t, "configs/kustomization.yaml", `{resources: [patch.yaml], patches: [{target: {name: harmless},
		patch: '[{"op": "replace", "path": "/path", "value": "`+address+`/object.yaml"}]'}]}`)
	for _, text := range []string{
		"resources: [URL]", "Resources: [URL]", "bases: [URL]", "components: [URL]", "crds: [URL]", "configurations: [URL]",
		"generators: [URL]", "transformers: [URL]", "validators: [URL]", "openapi: {path: URL}",
		"patches: [{path: URL}]", "patchesJson6902: [{path: URL}]", "patchesStrategicMerge: [URL]", "replacements: [{path: URL}]",
		"configMapGenerator: [{name: x, files: [URL]}]", "configMapGenerator: [{name: x, env: URL}]",
		"secretGenerator: [{name: x, files: ['key=ADDRESS']}]", "secretGenerator: [{name: x, envs: [URL]}]",
		"helmCharts: [{name: x, valuesFile: URL}]", "helmCharts: [{name: x, additionalValuesFiles: [URL]}]",
		"resources: ['git::ADDRESS/b']", "resources: ['file:///repository']",
		"transformers: [configs]",
		builtin("transformers", "PatchTransformer", "path: URL"),
		builtin("transformers", "PatchTransformer", "PATH: URL"),
		builtin("transformers", "PatchStrategicMergeTransformer", "paths: [URL]"),
		builtin("transformers", "PatchJson6902Transformer", "path: URL"),
		builtin("transformers", "ReplacementTransformer", "replacements: [{path: URL}]"),
		builtin("transformers", "ValueAddTransformer", "targetFilePath: URL"),
		builtin("generators", "ConfigMapGenerator", "files: [URL]"),
		builtin("generators", "SecretGenerator", "envs: [URL]"),
		builtin("generators", "HelmChartInflationGenerator", "name: x, valuesFile: URL"),
	} {
		text = strings.NewReplacer("URL", `"`+address+`/object.yaml"`, "ADDRESS", address+"/object.yaml").Replace(text)
		testfile.Write(t, "kustomization.yaml", text)
		_, err := buildHere(t, Options{EnableHelm: true})
		require.ErrorContains(t, err, "pass --allow-remote", text)
		assert.Regexp(t, `^\S+\.yaml:\d+: `, err.Error(), "the check on references must find it before the gate does: %s", text)
	}
	assert.Zero(t, requests.Load())
}

// The forms that name a public host are only parsed, never built.
func TestWhatCountsAsARepository(t *testing.T) {
	for target, want := range map[string]bool{
		"github.com/a/b//c?ref=v1": true, "GitHub.com:a/b": true, "git@example.invalid:a/b.git": true, "GIT::https://example.invalid/a/b": true,
		"ssh://git@example.invalid/a/b": true, "../base": false, "./git@host/a/b": false, "service@v1.yaml": false,
	} {
		assert.Equal(t, want, reference{target: target, role: asManifests}.isRemote(), target)
	}
}

func TestTheGateStopsAnUnforeseenDownload(t *testing.T) {
	restoreGlobals(t)
	address, requests := serve(t)
	b := &build{ctx: t.Context()}
	err := b.isolated(func() error {
		response, err := http.Get(address)
		if err == nil {
			err = response.Body.Close()
		}
		return err
	})
	require.ErrorContains(t, err, "pass --allow-remote")
	assert.Zero(t, requests.Load())
}

func TestALinkedKustomizationFileIsCheckedToo(t *testing.T) {
	t.Chdir(t.TempDir())
	testfile.Write(t, "other.yaml", "resources: ['file:///repository']")
	require.NoError(t, os.Symlink("other.yaml", "kustomization.yaml"))
	_, err := buildHere(t, Options{})
	assert.ErrorContains(t, err, "pass --allow-remote")
}

func TestDownloadsWithTheFlag(t *testing.T) {
	scenario.Enter(t, "testdata/served.txtar")
	address, _ := serve(t)
	testfile.Write(t, "kustomization.yaml", "resources: ['"+address+"/object.yaml']")
	objects, err := buildHere(t, Options{AllowRemote: true})
	require.NoError(t, err)
	assert.Equal(t, address+"/object.yaml:1", objects[0].Root().Position().String())

	testfile.Write(t, "kustomization.yaml", "resources: ['"+strings.Replace(address, "//", "//me:hunter2@", 1)+"/twice.yaml?token=hunter3']")
	_, err = buildHere(t, Options{AllowRemote: true})
	require.ErrorContains(t, err, "duplicate key")
	assert.NotContains(t, err.Error(), "hunter")
}

func TestAGitBaseIsHeldToTheSameRules(t *testing.T) {
	scenario.Enter(t, "testdata/served.txtar")
	repository, err := filepath.Abs(".")
	require.NoError(t, err)
	testfile.Write(t, "kustomization.yaml", "resources: [object.yaml]")
	testfile.Write(t, "exec/kustomization.yaml", `transformers: ['{apiVersion: a/v1, kind: B, metadata: {name: c,
		annotations: {config.kubernetes.io/function: "exec: {path: cat}"}}}']`)
	remotetest.Isolate(t)
	testgit.NewRepository(t, repository).Commit(nil)
	overlayOn := func(suffix, confine string) (int, error) {
		testfile.Write(t, "overlay/kustomization.yaml", "resources: ['file://"+filepath.ToSlash(repository)+suffix+"']")
		built, err := buildConfined(t, confine, "overlay", Options{AllowRemote: true})
		assert.True(t, built.Impure || err != nil, "a build that clones must say so")
		return len(built.Objects), err
	}
	count, err := overlayOn("", "")
	require.NoError(t, err)
	assert.Equal(t, 1, count)

	_, err = overlayOn("//exec", "")
	require.ErrorContains(t, err, "pass --allow-exec")
	_, err = overlayOn("", "overlay")
	require.ErrorContains(t, err, "a repository on this machine")
	_, err = overlayOn("?ref=--upload-pack=touch%20"+filepath.Join(repository, "ran"), "")
	require.ErrorContains(t, err, "starts with a dash")
	assert.NoFileExists(t, "ran")
}

func TestConfine(t *testing.T) {
	scenario.Enter(t, "testdata/served.txtar")
	testfile.Write(t, "kustomization.yaml", "resources: [object.yaml]")
	testfile.Write(t, "repo/base/kustomization.yaml", "configMapGenerator: [{name: a}]")
	testfile.Write(t, "repo/app/kustomization.yaml", "resources: [../base]")
	require.NoError(t, os.Symlink("../../object.yaml", "repo/app/link.yaml"))
	options := Options{LoadRestrictor: Unrestricted, EnableHelm: true}
	_, err := buildConfined(t, "repo", "repo/app", options)
	require.NoError(t, err)

	for _, text := range []string{
		"resources: [link.yaml]", "resources: [../../object.yaml]", "resources: [../../missing.yaml]", "resources: [../../configs]",
		"transformers: [../../configs/patch.yaml]", "secretGenerator: [{name: a, files: [link.yaml]}]",
		"{helmGlobals: {chartHome: ../..}, helmCharts: [{name: configs}]}",
	} {
		testfile.Write(t, "repo/app/kustomization.yaml", text)
		_, err := buildConfined(t, "repo", "repo/app", options)
		require.ErrorContains(t, err, "leads outside repo", text)
	}
	_, err = buildConfined(t, "repo", ".", options)
	assert.ErrorContains(t, err, "leads outside repo")
}
