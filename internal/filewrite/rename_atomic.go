//go:build linux || darwin

package filewrite

import (
	"os"
	"path/filepath"
)

// renameAtomically renames a file within its folder by one system call. It returns [errors.ErrUnsupported] if the
// file system cannot do that.
func renameAtomically(root *os.Root, from, to string, mode renameMode) error {
	dir, err := root.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	return renameAt(int(dir.Fd()), filepath.Base(from), filepath.Base(to), mode)
}
