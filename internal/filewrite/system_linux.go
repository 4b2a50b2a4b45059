package filewrite

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func renameAt(dir int, from, to string, mode renameMode) error {
	flags := [...]uint{exchange: unix.RENAME_EXCHANGE, noReplace: unix.RENAME_NOREPLACE}[mode]
	err := unix.Renameat2(dir, from, dir, to, flags)
	if errors.Is(err, unix.EINVAL) { // A file system such as NFS does not know these flags.
		return errors.ErrUnsupported
	}
	return err
}

// isOpenForWriting reports whether any process has the file open for writing. It asks for a read lease, which the
// kernel refuses in that case.
func isOpenForWriting(root *os.Root, name string) bool {
	file, err := root.OpenFile(name, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // This gives the lease up.
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
