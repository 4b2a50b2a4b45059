package ci_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/fixture/testgit"
)

// repository is a Git repository with two branches. The branch "change" adds the ConfigMap "cart", and is checked out. The
// branch "main" adds the ConfigMap "later".
type repository struct {
	testgit.Repository
	t *testing.T
	// branching is the ID of the last commit that both branches share.
	branching string
}

func newRepository(t *testing.T) *repository {
	t.Helper()
	r := &repository{Repository: testgit.NewRepository(t, t.TempDir()), t: t}
	r.Commit(map[string]string{"old.yaml": shorthand.ConfigMap("Old-Fault")})
	r.branching = r.Git("rev-parse", "HEAD")
	r.Commit(map[string]string{"later.yaml": shorthand.ConfigMap("later")})
	r.Git("switch", "--create", "change", r.branching)
	r.Commit(map[string]string{"cart.yaml": shorthand.ConfigMap("cart")})
	return r
}

// checkout clones a branch. It first merges the change into a new branch "merge", as GitHub and GitLab do.
func (r *repository) checkout(branch string, flags ...string) string {
	r.t.Helper()
	r.Git("switch", "--force-create", "merge", "main")
	r.Git("merge", "--no-ff", "--no-edit", "change")
	r.Git("switch", "change")
	dir := r.t.TempDir()
	r.Git(append([]string{"clone", "--branch", branch, "file://" + r.Dir, dir}, flags...)...)
	return dir
}

// shipped decodes a YAML file of kascade's own repository, such as action.yml.
func shipped[T any](t *testing.T, path ...string) T {
	t.Helper()
	return objects.Decode[T](t, testfile.Read(t, testfile.Root(path...)))
}

// archive returns the URL and checksum of an archive with the layout that make dist gives. In place of the
// large kascade program, the archive holds a script that starts bin/kascade, so it is quick to pack and unpack.
func archive(t *testing.T) (url, checksum string) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(dir, "top", "pipelines", "ci"), os.DirFS(testfile.Root("pipelines", "ci"))))
	starter := fmt.Appendf(nil, "#!/bin/sh\nexec '%s' \"$@\"\n", tools.Kascade.Path(t))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "top", "kascade"), starter, 0o755))
	tools.Command{Path: "tar", Args: []string{"-czf", "archive.tar.gz", "top"}, Dir: dir}.MustRun(t)
	file := filepath.Join(dir, "archive.tar.gz")
	return "file://" + file, fmt.Sprintf("%x", sha256.Sum256([]byte(testfile.Read(t, file))))
}
