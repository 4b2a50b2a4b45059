package remotetest

import (
	"io"
	"net/http"
	"net/http/cgi"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testgit"
)

// GitServer is git's own HTTP server.
type GitServer struct {
	http.Handler
	Host string
	dir  string
}

// NewGitServer starts a server with no repositories.
func NewGitServer(t *testing.T) GitServer {
	t.Helper()
	program, err := exec.LookPath("git")
	require.NoError(t, err)
	dir := t.TempDir()
	handler := &cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"}, Stderr: io.Discard}
	return GitServer{handler, Serve(t, handler), dir}
}

// Repository adds an empty repository, whose branch is main.
func (s GitServer) Repository(t *testing.T, name string) testgit.Repository {
	t.Helper()
	r := testgit.NewRepository(t, filepath.Join(s.dir, name))
	r.URL = "http://" + s.Host + "/" + name
	return r
}
