package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRememberedFilesAnswerAsTheDiskDoes(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, errors.Join(
		os.MkdirAll("real/deep", 0o700), os.WriteFile("real/file", []byte("inner"), 0o600), os.WriteFile("file", []byte("outer"), 0o600),
		os.Symlink("real/deep", "link"), os.Symlink("../file", "real/deep/up"), os.Symlink("nowhere", "real/broken"),
	))
	paths := []string{".", "..", "real", "real/deep", "link", "link/..", "file", "link/../file", "link/up", "link/missing/deeper", "real/broken", "file/below"}
	for _, isListed := range []bool{false, true} {
		files := Remember(Disk{})
		for _, path := range paths {
			if isListed {
				_, _ = files.ReadDir(path) // This fails for the paths that are not folders.
			}
		}
		for _, path := range paths {
			for _, spelled := range []string{path, Absolute(".") + string(filepath.Separator) + path} {
				assert.Equal(t, Disk{}.Resolve(spelled), files.Resolve(spelled), spelled)
				wantInfo, wantErr := Disk{}.Stat(spelled)
				info, err := files.Stat(spelled)
				assert.Equal(t, wantInfo.Type, info.Type, spelled)
				assert.Equal(t, errors.Unwrap(wantErr), errors.Unwrap(err), spelled)
				want, _ := Disk{}.ReadFile(spelled)
				data, _ := files.ReadFile(spelled)
				assert.Equal(t, string(want), string(data), spelled)
			}
		}
	}
}
