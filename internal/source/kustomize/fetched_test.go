package kustomize

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/source/remote/fetch"
	"github.com/kascade/kascade/internal/source/remote/remotetest"
	"github.com/kascade/kascade/internal/workspace"
)

func fetching(t *testing.T) (options Options, cacheDir string) {
	t.Helper()
	remotetest.Isolate(t)
	t.Chdir(t.TempDir())
	cache := &remote.Cache{Dir: t.TempDir()}
	return Options{Open: fetch.New(cache, nil).Opener(t.Context())}, cache.Dir
}

func TestTheCacheGivesWhatKustomizeWouldFetch(t *testing.T) {
	options, cacheDir := fetching(t)
	server := remotetest.NewGitServer(t)
	site := "http://" + remotetest.Serve(t, remotetest.Files{"v1/file.yaml": shorthand.ConfigMap("file"), "motd": "Hello"})
	inner, outer := server.Repository(t, "team/inner"), server.Repository(t, "team/outer")
	inner.Commit(remotetest.Files{"deploy/kustomization.yaml": "resources: [a.yaml]", "deploy/a.yaml": shorthand.ConfigMap("inner")})
	outer.Commit(remotetest.Files{
		"prod/kustomization.yaml": "resources: [../base, '" + inner.URL + "/deploy']\nconfigMapGenerator: [{name: motd, files: ['text=" + site + "/motd']}]",
		"base/kustomization.yaml": "resources: [a.yaml]", "base/a.yaml": shorthand.ConfigMap("outer"),
		"part/kustomization.yaml":  "kind: Component\nnamePrefix: my-",
		"steps/kustomization.yaml": "resources: [a.yaml]",
		"steps/a.yaml":             "{apiVersion: builtin, kind: SuffixTransformer, metadata: {name: s}, suffix: -s, fieldSpecs: [{path: metadata/name}]}",
	})
	outer.Git("tag", "v1")
	testfile.Write(t, "kustomization.yaml", "resources: ['"+outer.URL+"//prod?ref=v1', "+site+"/v1/file.yaml]\nbuildMetadata: [originAnnotations]\n"+
		"components: ['"+outer.URL+"//part']\ntransformers: ['"+outer.URL+"//steps']")

	cloned, err := buildHere(t, Options{AllowRemote: true})
	require.NoError(t, err)
	built, err := buildConfined(t, ".", ".", options)
	require.NoError(t, err)
	require.Len(t, built.Objects, 4)
	var files []string
	for i, object := range built.Objects {
		assert.JSONEq(t, string(cloned[i].Node().JSON()), string(object.Node().JSON()))
		files = append(files, object.File())
	}
	assert.ElementsMatch(t, []string{
		site + "/v1/file.yaml", inner.URL + "//deploy/a.yaml", outer.URL + "//base/a.yaml?ref=v1", outer.URL + "//prod/kustomization.yaml?ref=v1",
	}, files)
	assert.False(t, built.Impure)
	for _, input := range built.Inputs {
		assert.False(t, workspace.Contains(cacheDir, input.Path), input.Path)
		assert.NotContains(t, input.Path, linkPrefix)
	}
}

func TestErrorsNameACachedBaseByItsAddress(t *testing.T) {
	options, cacheDir := fetching(t)
	options.LoadRestrictor = Unrestricted
	testfile.Write(t, "private.yaml", shorthand.ConfigMap("private"))
	here, err := os.Getwd()
	require.NoError(t, err)
	r := remotetest.NewGitServer(t).Repository(t, "team/app.git")
	r.Commit(remotetest.Files{
		"kustomization.yaml": "resources: [a.yaml]", "a.yaml": shorthand.ConfigMap("a"), "empty/readme": "",
		"missing/kustomization.yaml": "resources: [gone.yaml]", "patch/kustomization.yaml": "replicas: [{name: web, count: 1}]",
		"escape/kustomization.yaml": "resources: [" + here + "/private.yaml]", "loop/kustomization.yaml": "resources: [" + r.URL + "//loop]",
	})
	for entries, want := range map[string]string{
		r.URL + "//missing":           r.URL + `//missing/kustomization.yaml:1: "gone.yaml" does not exist`,
		r.URL + "//patch":             r.URL + `//patch/kustomization.yaml:1: replicas names "web"`,
		r.URL + "//escape":            "leads outside the remote base's repository",
		r.URL + "//loop":              "holds or includes this kustomization",
		r.URL + "//empty":             r.URL + "//empty: the folder has no kustomization.yaml",
		r.URL + "//nowhere":           "kustomization.yaml:2: the repository of",
		r.URL + "?ref=v9":             `kustomization.yaml:2: cannot fetch ` + r.URL + " v9",
		r.URL + "\n- " + r.URL + "//": "is included twice",
	} {
		testfile.Write(t, "kustomization.yaml", "resources:\n- "+entries)
		_, err := buildHere(t, options)
		require.Error(t, err, entries)
		assert.Contains(t, err.Error(), want)
		assert.NotContains(t, err.Error(), cacheDir)
		assert.NotContains(t, err.Error(), linkPrefix)
	}
}
