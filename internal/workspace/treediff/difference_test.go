//go:build unix

package treediff

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/workspace"
)

func TestASubtreeIncludesTheFoldersThatItLinksTo(t *testing.T) {
	newTree := func() string {
		top := workspace.Resolve(t.TempDir())
		testfile.WriteAll(t, top, map[string]string{"app/own/a": "old", "shared/a": "old", "other/a": "old"})
		for link, target := range map[string]string{"app/alias": "own", "app/lib": "../shared", "shared/back": "../app"} {
			require.NoError(t, os.Symlink(target, filepath.Join(top, link)))
		}
		return top
	}
	for edited, want := range map[string]string{"shared/a": "lib/a", "shared/new": "lib/new", "app/own/a": "own/a", "other/a": ""} {
		t.Run(edited, func(t *testing.T) {
			from, to := newTree(), newTree()
			testfile.Write(t, filepath.Join(to, edited), "new")
			difference := &Difference{From: workspace.Disk{}, To: workspace.Disk{}, Folders: []Counterparts{{from, to}}}
			app := workspace.Input{Aspect: workspace.Subtree, Path: filepath.Join(from, "app")}
			require.Equal(t, want != "", difference.Differs(app))
			if want != "" {
				assert.Equal(t, []string{filepath.Join(app.Path, want)}, difference.ChangedFiles(app))
			}
		})
	}
}
