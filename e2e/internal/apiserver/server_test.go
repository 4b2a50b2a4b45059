package apiserver_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

func TestControlPlane(t *testing.T) {
	server := apiserver.Start(t, apiserver.Options{Controllers: []string{"deployment"}})

	t.Run("reports its version", func(t *testing.T) {
		assert.Regexp(t, `^v1\.\d+\.\d+`, server.Version(t))
	})

	t.Run("accepts a valid object in a dry run and stores nothing", func(t *testing.T) {
		response, err := server.DryRun(t.Context(), manifest(t, "valid.yaml"))
		require.NoError(t, err)
		assert.True(t, response.OK(), response.Message())
		assert.Empty(t, server.Kubectl(t, "get", "deployments", "--output=name").MustRun(t).Stdout)
	})

	t.Run("rejects an invalid object", func(t *testing.T) {
		response, err := server.Create(t.Context(), manifest(t, "invalid.yaml"))
		require.NoError(t, err)
		assert.Equal(t, http.StatusUnprocessableEntity, response.StatusCode)
		assert.Contains(t, response.Message(), "`selector` does not match template `labels`")
	})

	t.Run("runs the chosen controllers", func(t *testing.T) {
		server.MustCreate(t, string(manifest(t, "valid.yaml")))
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			var replicaSets struct{ Items []struct{} }
			require.NoError(c, server.Get(t.Context(), "/apis/apps/v1/replicasets", &replicaSets))
			assert.Len(c, replicaSets.Items, 1)
		}, time.Minute, 100*time.Millisecond)
	})
}

func TestCleanUpStopsTheServer(t *testing.T) {
	var server *apiserver.Server
	require.True(t, t.Run("start", func(t *testing.T) { server = apiserver.Start(t, apiserver.Options{}) }))

	_, err := server.Do(t.Context(), apiserver.Request{Method: http.MethodGet, Path: "/readyz"})

	require.Error(t, err)
}

func BenchmarkDryRun(b *testing.B) {
	server := apiserver.Start(b, apiserver.Options{})
	deployment := manifest(b, "valid.yaml")
	for b.Loop() {
		response, err := server.DryRun(b.Context(), deployment)
		require.NoError(b, err)
		require.True(b, response.OK())
	}
}

func manifest(t testing.TB, name string) []byte {
	t.Helper()
	return []byte(testfile.Read(t, "testdata", name))
}
