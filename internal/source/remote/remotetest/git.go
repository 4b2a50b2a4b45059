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
func (s GitServer) Repository(t *testing.T, name string) Repository {
	t.Helper()
	r := NewRepository(t, filepath.Join(s.dir, name))
	r.URL = "http://" + s.Host + "/" + name
	return r
}

// Repository is a Git repository with a working tree.
type Repository struct {
	t *testing.T
	// URL is set only for a repository on a [GitServer].
	Dir, URL string
}

// NewRepository makes an empty repository, whose branch is main.
func NewRepository(t *testing.T, dir string) Repository {
	t.Helper()
	testgit.Init(t, dir)
	return Repository{t: t, Dir: dir}
}

// Git runs git in the repository, and returns what it prints.
func (r Repository) Git(args ...string) string {
	r.t.Helper()
	return testgit.Run(r.t, r.Dir, args...)
}

// Commit writes files and commits them, together with whatever has been staged. It returns the commit's SHA-1.
func (r Repository) Commit(files Files) string {
	r.t.Helper()
	files.WriteTo(r.t, r.Dir)
	return testgit.Commit(r.t, r.Dir, "--ignore-removal", ".")
}
