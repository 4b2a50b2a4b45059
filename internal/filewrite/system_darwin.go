package filewrite

import (
	"os"

	"golang.org/x/sys/unix"
)

func renameAt(dir int, from, to string, mode renameMode) error {
	flags := [...]uint32{exchange: unix.RENAME_SWAP, noReplace: unix.RENAME_EXCL}[mode]
	return unix.RenameatxNp(dir, from, dir, to, flags)
}

// isOpenForWriting always returns false, because macOS has no system call that answers the question.
func isOpenForWriting(*os.Root, string) bool { return false }
