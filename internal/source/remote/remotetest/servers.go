// Package remotetest gives tests the things that kascade fetches: Git repositories and archives, and real Git, OCI and HTTP
// servers on the loopback address to serve them.
package remotetest

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"
)

// Isolate hides the user's own credentials, config and cache from a test, and returns the test's temporary home folder.
func Isolate(t *testing.T) (home string) {
	t.Helper()
	home = t.TempDir()
	for name, path := range map[string]string{
		"HOME": "", "XDG_CONFIG_HOME": "config", "XDG_CACHE_HOME": "cache", "DOCKER_CONFIG": "docker", "GIT_CONFIG_GLOBAL": "gitconfig",
		"HELM_REGISTRY_CONFIG": "registry.json", "HELM_REPOSITORY_CONFIG": "repositories.yaml",
	} {
		t.Setenv(name, filepath.Join(home, path))
	}
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return home
}

// Serve runs a server until the test ends, and returns its HOST:PORT.
func Serve(t *testing.T, handler http.Handler) (host string) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// ServeCounting is like [Serve], and also counts the requests.
func ServeCounting(t *testing.T, handler http.Handler) (host string, requests *atomic.Int32) {
	t.Helper()
	requests = new(atomic.Int32)
	return Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler.ServeHTTP(w, r)
	})), requests
}
