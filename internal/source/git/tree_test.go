package git

import (
	"errors"
	"io/fs"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/source/remote/remotetest"
	"github.com/kascade/kascade/internal/workspace"
)

// inRepository runs a script in a new repository, which becomes the working directory.
func inRepository(t *testing.T, script string) {
	t.Helper()
	t.Chdir(t.TempDir())
	remotetest.Isolate(t)
	run(t, "git init -q; git config user.name Test; git config user.email test@example.com\n"+script)
}

func run(t *testing.T, script string) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "sh", "-ec", script).CombinedOutput()
	require.NoError(t, err, "%s", out)
}

func openHead(t *testing.T) *Tree {
	t.Helper()
	work := OpenWorkTree(t.Context())
	t.Cleanup(work.Close)
	head, err := work.At("HEAD")
	require.NoError(t, err)
	t.Cleanup(head.Close)
	return head
}

// answers is all that a file system says of a path.
type answers struct {
	Type                            fs.FileMode
	Size                            int64
	Data, Resolved                  string
	Entries                         []workspace.DirEntry
	Failed, IsMissing, IsBrokenLink bool
}

func ask(files workspace.FS, path string) answers {
	info, err := files.Stat(path)
	a := answers{
		Type: info.Type, Resolved: files.Resolve(path),
		Failed: err != nil, IsMissing: errors.Is(err, fs.ErrNotExist), IsBrokenLink: errors.Is(err, workspace.ErrBrokenLink),
	}
	if info.IsDir() {
		a.Entries, _ = files.ReadDir(path)
	} else if data, err := files.ReadFile(path); err == nil {
		a.Data, a.Size = string(data), info.Size
	}
	return a
}

func TestARevisionAnswersAsItsCheckoutDid(t *testing.T) {
	inRepository(t, `mkdir -p a/b; echo one >a/b/file; : >empty; echo two >'odd name ü'; seq 100000 >large
		ln -s a/b folder; ln -s ../../folder/file a/b/back; ln -s nowhere broken; ln -s loop loop; ln -s "$PWD/a" absolute
		git add .; git commit -qm first`)
	want := map[string]answers{}
	for _, path := range []string{
		".", "a", "a/b/", "a/b/file", "a/b/file/under", "empty", "odd name ü", "large", "folder", "folder/..", "folder/../b/file",
		"a/b/back", "broken", "loop", "absolute/b/file", "missing", "folder/missing/deeper", "added", "..",
		workspace.Absolute("a/b/file"),
	} {
		want[path] = ask(disk, path)
	}
	for _, change := range []string{"true", "echo new >added; echo new >a/b/file; ln -sfn a folder", "git rm -qrf ."} {
		run(t, change)
		head := openHead(t)
		assert.True(t, ask(head, ".git").Type.IsDir())
		for path, answers := range want {
			assert.Equal(t, answers, ask(head, path), "%s after %s", path, change)
		}
	}
}

func TestALinkIsWhatACheckoutWritesForEachSpellingOfCoreSymlinks(t *testing.T) {
	inRepository(t, "echo one >file; ln -s file link; git add .; git commit -qm first")
	for _, value := range []string{"false", "False", "no", "off", "0", "", "0x0", "0k", "true", "On", "1", "-1", "2k"} {
		run(t, "git config core.symlinks '"+value+"'; rm link; git checkout -q -- link")
		assert.Equal(t, ask(disk, "link"), ask(openHead(t), "link"), "core.symlinks=%s", value)
	}
}

func TestAnyNumberButZeroTurnsASettingOn(t *testing.T) {
	for value, want := range map[string]string{"2": "true", "1k": "true", "0": "0", "Input": "input"} {
		assert.Equal(t, want, endingConfigOf(config{"core.autocrlf": value}).autocrlf, value)
	}
}

func TestGitIsNotAskedForAnUnchangedFile(t *testing.T) {
	inRepository(t, "echo one >same; echo two >edited; git add .; git commit -qm first; echo three >edited")
	head := openHead(t)
	r := head.work.main
	assert.Equal(t, "one\n", ask(head, "same").Data)
	assert.Equal(t, []*exec.Cmd{nil, nil, nil}, []*exec.Cmd{r.blobs.running, r.sizes.running, r.attributes.running})
	assert.Equal(t, "two\n", ask(head, "edited").Data)
	assert.NotNil(t, r.blobs.running)
}

func TestTopAndRemotes(t *testing.T) {
	inRepository(t, "git remote add origin git@example.com:a/b.git; git remote add my.fork https://example.com/c/b")
	work := OpenWorkTree(t.Context(), "not/yet/there")
	defer work.Close()
	assert.Equal(t, workspace.Resolve("."), work.Top)
	assert.Equal(t, []string{"https://example.com/c/b", "git@example.com:a/b.git"}, work.Remotes())
}

func TestWithoutGitAWorkTreeIsTheDisk(t *testing.T) {
	inRepository(t, "echo one >file")
	t.Setenv("PATH", filepath.Join(t.TempDir(), "none"))
	work := OpenWorkTree(t.Context())
	defer work.Close()
	assert.Empty(t, work.Top)
	assert.Equal(t, ask(disk, "file"), ask(work, "file"))
	assert.Empty(t, Notes(work))
	_, err := work.At("HEAD")
	assert.ErrorIs(t, err, errNoGit)
}

func TestGitStartsForAFileOnlyOnceItIsNeeded(t *testing.T) {
	inRepository(t, "git remote add origin https://example.com/a; echo one >file; echo two >ignored; echo ignored >.gitignore")
	work := OpenLazily(t.Context(), "file")
	defer work.Close()
	assert.Equal(t, workspace.Resolve("."), work.Top)
	_, err := work.ReadFile("file")
	require.NoError(t, err)
	assert.Empty(t, work.repositories)

	entries, err := work.ReadDir(".")
	require.NoError(t, err)
	assert.Contains(t, entries, workspace.DirEntry{Name: "ignored", Ignored: true})
	assert.Equal(t, []string{"https://example.com/a"}, work.Remotes())
}

func TestAWorkTreeOfOneFileHasWhatOnlyTheIndexHolds(t *testing.T) {
	inRepository(t, "echo one >file; echo two >absent")
	run(t, "git add .; git update-index --skip-worktree absent; rm absent")
	work := OpenWorkTree(t.Context(), "file")
	defer work.Close()
	data, err := work.ReadFile("absent")
	require.NoError(t, err)
	assert.Equal(t, "two\n", string(data))
}
