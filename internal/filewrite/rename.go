package filewrite

import (
	"errors"
	"io/fs"
	"os"
)

// renameMode is a kind of rename that Linux and macOS do in one step, on most file systems.
type renameMode int

const (
	exchange renameMode = iota
	noReplace
)

// swap exchanges two files of one folder, and reports whether that took one step.
func swap(root *os.Root, temporary, path string) (inOneStep bool, err error) {
	if err := renameAtomically(root, temporary, path, exchange); !errors.Is(err, errors.ErrUnsupported) {
		return err == nil, err
	}
	return false, swapInSteps(root, temporary, path)
}

// swapInSteps keeps the old file under a hard link, so that there is a file at path at every moment.
func swapInSteps(root *os.Root, temporary, path string) error {
	aside := temporaryName(path)
	if root.Link(path, aside) != nil { // FAT has no hard links.
		if err := root.Rename(path, aside); err != nil {
			return err
		}
	}
	if err := root.Rename(temporary, path); err != nil {
		if back := renameNoReplace(root, aside, path); errors.Is(back, fs.ErrExist) {
			_ = root.Remove(aside)
		}
		return err
	}
	return root.Rename(aside, temporary)
}

// renameNoReplace renames a file within its folder, or returns [fs.ErrExist].
func renameNoReplace(root *os.Root, from, to string) error {
	if err := renameAtomically(root, from, to, noReplace); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if _, err := root.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return root.Rename(from, to)
}
