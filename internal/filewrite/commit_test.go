//go:build unix

package filewrite

import (
	"maps"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
)

// staged returns a transaction that has passed every check, and has only the renames left to do.
func staged(t *testing.T, changes []Change) *transaction {
	t.Helper()
	pending := newTransaction()
	require.NoError(t, pending.stage(t.Context(), changes, &onceStaged{}))
	return pending
}

func finish(pending *transaction) error {
	err := pending.commit()
	pending.close(err != nil)
	return err
}

func with(files map[string]string, path, content string) map[string]string {
	files = maps.Clone(files)
	files[path] = content
	return files
}

// waysToSave are the two ways in which editors save. One writes into the file, and the other renames a new file over
// it.
var waysToSave = map[string]func(t *testing.T, path, content string){
	"into the file": func(t *testing.T, path, content string) {
		t.Helper()
		require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	},
	"by a rename": func(t *testing.T, path, content string) {
		t.Helper()
		require.NoError(t, os.WriteFile(path+"~", []byte(content), 0o644))
		require.NoError(t, os.Rename(path+"~", path))
	},
}

func TestASaveAfterTheLastCheckStays(t *testing.T) {
	for way, save := range waysToSave {
		for _, path := range []string{"edited", "old/removed", "new/deep/created", "z/last"} {
			t.Run(way+"/"+path, func(t *testing.T) {
				root := oldFolder(t)
				pending := staged(t, changesIn(root))
				save(t, filepath.Join(root, path), "own")
				require.ErrorContains(t, finish(pending), path+": ")
				assert.Equal(t, with(oldFiles, path, "own"), testfile.ReadAll(t, root))
			})
		}
	}
}

func TestAnUndoLeavesALaterSave(t *testing.T) {
	for way, save := range waysToSave {
		for i, path := range []string{"edited", "old/removed", "new/deep/created"} {
			t.Run(way+"/"+path, func(t *testing.T) {
				root := oldFolder(t)
				pending := staged(t, changesIn(root))
				require.NoError(t, pending.files[i].commit())
				save(t, filepath.Join(root, path), "own")
				require.ErrorContains(t, pending.undo(), path+": another program changed the file")
				pending.close(true)
				assert.Equal(t, with(oldFiles, path, "own"), testfile.ReadAll(t, root))
			})
		}
	}
}

func TestSavesOnBothSidesOfARenameAreBothKept(t *testing.T) {
	for way, save := range waysToSave {
		t.Run(way, func(t *testing.T) {
			root := oldFolder(t)
			path, pending := filepath.Join(root, "edited"), staged(t, changesIn(root))
			save(t, path, "first")
			require.Error(t, pending.files[0].commit())
			save(t, path, "second")
			err := pending.undo()
			pending.close(true)

			kept, _ := filepath.Glob(path + ".kascade-saved-*")
			require.Len(t, kept, 1)
			require.ErrorContains(t, err, "kept in "+kept[0])
			assert.Equal(t, with(with(oldFiles, "edited", "second"), filepath.Base(kept[0]), "first"), testfile.ReadAll(t, root))
		})
	}
}

func TestASecondRunRevertsNothing(t *testing.T) {
	t.Run("with the same edits", func(t *testing.T) {
		root := oldFolder(t)
		first, second := staged(t, changesIn(root)), staged(t, changesIn(root))
		require.NoError(t, finish(first))
		require.NoError(t, finish(second))
		assert.Equal(t, newFiles, testfile.ReadAll(t, root))
	})
	t.Run("with other edits", func(t *testing.T) {
		root := oldFolder(t)
		other := changesIn(root)
		other[3].Edit.After = "other"
		first, second := staged(t, changesIn(root)), staged(t, other)
		require.NoError(t, second.files[0].commit())
		require.NoError(t, finish(first))
		require.Error(t, second.files[3].commit())
		require.ErrorContains(t, second.undo(), "edited: another program changed the file")
		second.close(true)
		assert.Equal(t, newFiles, testfile.ReadAll(t, root))
	})
}

func TestRunsAtTheSameTimeLeaveTheNewTree(t *testing.T) {
	for range 20 {
		root := oldFolder(t)
		var runs sync.WaitGroup
		for _, pending := range []*transaction{staged(t, changesIn(root)), staged(t, changesIn(root))} {
			runs.Go(func() { assert.NoError(t, finish(pending)) })
		}
		runs.Wait()
		require.Equal(t, newFiles, testfile.ReadAll(t, root))
	}
}

func TestASwapInStepsExchangesTheFilesOrChangesNothing(t *testing.T) {
	dir := t.TempDir()
	root, err := os.OpenRoot(dir)
	require.NoError(t, err)
	defer func() { _ = root.Close() }()
	require.NoError(t, root.WriteFile("a", []byte("1"), 0o644))
	require.NoError(t, root.WriteFile("b", []byte("2"), 0o644))
	require.NoError(t, swapInSteps(root, "a", "b"))
	require.Error(t, swapInSteps(root, "missing", "b"))
	assert.Equal(t, map[string]string{"a": "2", "b": "1"}, testfile.ReadAll(t, dir))
}
