package kustomize

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/source/remote/remotetest"
	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

func indexOf(t *testing.T, files remotetest.Files) *Index {
	t.Helper()
	t.Chdir(t.TempDir())
	testfile.WriteAll(t, ".", files)
	return &Index{Files: &workspace.Workspace{}}
}

func printed(t *testing.T, index *Index, workers *worker.Pool, dir string, options Options) (texts []string) {
	t.Helper()
	built, err := index.Build(t.Context(), workers, dir, options)
	require.NoError(t, err)
	for _, object := range built.Objects {
		texts = append(texts, string(object.Node().JSON()))
	}
	return texts
}

const settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}"

func TestAKeptBuildServesOnlyThoseThatWouldGiveTheSame(t *testing.T) {
	index := indexOf(t, remotetest.Files{
		"inside/kustomization.yaml": "resources: [map.yaml]", "inside/map.yaml": settings,
		"outside/kustomization.yaml": "resources: [../inside/map.yaml]",
		"gap/kustomization.yaml":     "resources: [../inside, 'https://example.invalid/more.yaml']",
	})
	workers := worker.NewPool()
	defer workers.Close()
	lenient := Options{LoadRestrictor: Unrestricted, Partial: true}

	index.Keep("inside")
	own := printed(t, index, workers, "inside", Options{})
	assert.Equal(t, own, printed(t, index, nil, "inside", lenient), "it must need no worker")

	for _, dir := range []string{"outside", "gap"} {
		index.Keep(dir)
		assert.Equal(t, own, printed(t, index, workers, dir, lenient))
		_, err := index.Build(t.Context(), workers, dir, Options{})
		assert.Error(t, err, dir)
	}
}

func TestMentionsAreTheSameBeforeAndAfterTheWordsAreListed(t *testing.T) {
	index := indexOf(t, remotetest.Files{
		"kustomization.yaml": "resources: [secret.yaml]",
		"secret.yaml":        "kind: Secret\nmetadata:\n  labels: {example.com/type: cluster}\n  name: web-login\ntype: web",
	})
	for _, others := range []int{0, 2 * maxSearches} {
		mentions := (&Index{Files: index.Files}).Outline(".").Mentions
		for i := range others {
			assert.False(t, mentions(fmt.Sprint("other-", i)))
		}
		for word, want := range map[string]bool{"web-login": true, "web": true, "cluster": true, "example.com/type": true, "login": false, "example.com/kind": false, "": false} {
			assert.Equal(t, want, mentions(word), word)
		}
	}
}
