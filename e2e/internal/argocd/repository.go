package argocd

import (
	"testing"

	"github.com/kascade/kascade/internal/fixture/testgit"
)

// Repository is a Git repository that Argo CD can read. Its branch is main.
type Repository struct {
	// Dir is the work tree.
	Dir string
}

// NewRepository makes a repository of a folder, with everything in it committed.
func NewRepository(t testing.TB, dir string) Repository {
	t.Helper()
	r := Repository{Dir: dir}
	testgit.Init(t, r.Dir)
	r.Commit(t)
	return r
}

// URL is the value for an Application's repoURL.
func (r Repository) URL() string { return "file://" + r.Dir }

// Commit commits every change in the work tree.
func (r Repository) Commit(t testing.TB) {
	t.Helper()
	testgit.Commit(t, r.Dir, "--all")
}

// Head returns the ID of the latest commit.
func (r Repository) Head(t testing.TB) string {
	t.Helper()
	return testgit.Run(t, r.Dir, "rev-parse", "HEAD")
}
