//go:build unix

package filewrite

import (
	"context"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/child"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/shutdown"
)

// onceStaged is a workspace.Progress that calls act once every temporary file has been written, before any is renamed.
type onceStaged struct {
	act  func()
	left atomic.Int64
}

func (o *onceStaged) Start(_ string, parts int) { o.left.Store(int64(parts)) }

func (o *onceStaged) Advance(parts int) {
	if o.left.Add(-int64(parts)) == 0 && o.act != nil {
		o.act()
	}
}

var (
	oldFiles = map[string]string{"edited": "old", "old/removed": "old", "z/last": "old"}
	newFiles = map[string]string{"edited": "new", "new/deep/created": "new", "z/last": "new"}
)

func changesIn(root string) []Change {
	change := func(action Action, path string) Change {
		return Change{Action: action, Name: path, Root: root, Path: path, Edit: manifest.Edit{Before: oldFiles[path], After: newFiles[path]}}
	}
	return []Change{change(Modify, "edited"), change(Remove, "old/removed"), change(Create, "new/deep/created"), change(Modify, "z/last")}
}

func oldFolder(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	testfile.WriteAll(t, root, oldFiles)
	return root
}

func TestApplyMakesEveryChange(t *testing.T) {
	root := oldFolder(t)
	require.NoError(t, Apply(t.Context(), changesIn(root), &onceStaged{}))
	assert.Equal(t, newFiles, testfile.ReadAll(t, root))
	assert.NoDirExists(t, filepath.Join(root, "old"))
}

func TestAFileIsReplacedAndNeverWrittenInto(t *testing.T) {
	root := oldFolder(t)
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Link(filepath.Join(root, "edited"), link))
	require.NoError(t, Apply(t.Context(), changesIn(root), &onceStaged{}))
	assert.Equal(t, map[string]string{"link": "old"}, testfile.ReadAll(t, filepath.Dir(link)))
}

func TestModeAndOwnerAreKept(t *testing.T) {
	for _, mode := range []fs.FileMode{0o600, 0o640, 0o775, 0o666} {
		root := oldFolder(t)
		path, owner := filepath.Join(root, "edited"), os.Getuid()
		if owner == 0 {
			owner = 1234
		}
		require.NoError(t, os.Chown(path, owner, -1))
		require.NoError(t, os.Chmod(path, mode))
		require.NoError(t, Apply(t.Context(), changesIn(root), &onceStaged{}))
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode())
		assert.EqualValues(t, owner, info.Sys().(*syscall.Stat_t).Uid)
	}
}

func TestAReadOnlyFileStopsTheRun(t *testing.T) {
	for _, path := range []string{"z/last", "old/removed"} {
		root := oldFolder(t)
		require.NoError(t, os.Chmod(filepath.Join(root, path), 0o444))
		require.ErrorContains(t, Apply(t.Context(), changesIn(root), &onceStaged{}), path+": the file is read-only")
		assert.Equal(t, oldFiles, testfile.ReadAll(t, root))
	}
}

func TestAnInterruptLeavesNoTrace(t *testing.T) {
	root := oldFolder(t)
	ctx, interrupt := context.WithCancel(t.Context())
	require.ErrorIs(t, Apply(ctx, changesIn(root), &onceStaged{act: interrupt}), context.Canceled)
	assert.Equal(t, oldFiles, testfile.ReadAll(t, root))
	assert.NoDirExists(t, filepath.Join(root, "new"))
}

func TestAFailedRenameUndoesTheOthers(t *testing.T) {
	root := oldFolder(t)
	loseLast := func() {
		staged, _ := filepath.Glob(filepath.Join(root, "z", ".kascade-*"))
		assert.NoError(t, os.Remove(staged[0]))
	}
	require.ErrorContains(t, Apply(t.Context(), changesIn(root), &onceStaged{act: loseLast}), "z/last: cannot be written")
	assert.Equal(t, oldFiles, testfile.ReadAll(t, root))
	assert.NoDirExists(t, filepath.Join(root, "new"))
}

func TestAKilledRunLeavesEveryFileWhole(t *testing.T) {
	if root, isChild := child.Argument(); isChild {
		die := func() {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		}
		t.Fatal(Apply(t.Context(), changesIn(root), &onceStaged{act: die}))
	}
	root := oldFolder(t)
	require.EqualError(t, child.Command(t, root).Run(), "signal: killed")
	files := testfile.ReadAll(t, root)
	for path := range files {
		if strings.HasPrefix(filepath.Base(path), ".kascade-") && strings.HasSuffix(path, ".tmp") {
			delete(files, path)
		}
	}
	assert.Equal(t, oldFiles, files)

	require.NoError(t, Apply(t.Context(), changesIn(root), &onceStaged{}))
	assert.Equal(t, newFiles, testfile.ReadAll(t, root), "the next run clears up")
}

func TestNoSignalLeavesHalfATree(t *testing.T) {
	const signalVariable = "KASCADE_TEST_SIGNAL"
	if root, isChild := child.Argument(); isChild {
		number, _ := strconv.Atoi(os.Getenv(signalVariable))
		os.Exit(shutdown.Run(func(ctx context.Context) int {
			interrupt := func() {
				_, _ = os.Stdout.WriteString("to a closed pipe")
				_ = syscall.Kill(os.Getpid(), syscall.Signal(number))
				<-ctx.Done()
				_ = syscall.Kill(os.Getpid(), syscall.Signal(number))
				time.Sleep(300 * time.Millisecond) // This stands for a slow disk, and outlasts the wait that follows a signal.
			}
			_ = Apply(ctx, changesIn(root), &onceStaged{act: interrupt})
			return 2
		}, func(error) {}))
	}
	for _, sent := range []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM} {
		if signal.Ignored(sent) { // The child would ignore the signal too, as happens under nohup.
			continue
		}
		root := oldFolder(t)
		reader, closedPipe, err := os.Pipe()
		require.NoError(t, err)
		require.NoError(t, reader.Close())
		run := child.Command(t, root)
		run.Env = append(run.Env, signalVariable+"="+strconv.Itoa(int(sent)))
		run.Stdout = closedPipe
		require.EqualError(t, run.Run(), "signal: "+sent.String())
		require.NoError(t, closedPipe.Close())
		assert.Equal(t, oldFiles, testfile.ReadAll(t, root))
	}
}

func TestAnotherRunsTemporaryFileStays(t *testing.T) {
	root := oldFolder(t)
	theirs := temporaryName(filepath.Join(root, "neighbour"))
	require.NoError(t, os.WriteFile(theirs, nil, 0o644))
	require.NoError(t, Apply(t.Context(), changesIn(root), &onceStaged{}))
	assert.FileExists(t, theirs)
}

func TestNoPathLeadsOutOfTheRoot(t *testing.T) {
	outside := t.TempDir()
	root := filepath.Join(outside, "root")
	require.NoError(t, os.Mkdir(root, 0o755))
	require.NoError(t, os.Symlink("..", filepath.Join(root, "up")))
	require.NoError(t, os.Symlink("../escaped", filepath.Join(root, "dangling")))
	for _, path := range []string{"../escaped", "up/escaped", "up/escaped/deeper", "dangling", filepath.Join(outside, "escaped")} {
		change := Change{Action: Create, Name: path, Root: root, Path: path, Edit: manifest.Edit{After: "new"}}
		require.ErrorContains(t, Apply(t.Context(), []Change{change}, &onceStaged{}), path+": ")
		entries, err := os.ReadDir(outside)
		require.NoError(t, err)
		assert.Len(t, entries, 1, path)
	}
}
