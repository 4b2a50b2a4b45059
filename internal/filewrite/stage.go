package filewrite

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	changedMeanwhile = "the file changed on disk after it was read, so the run was called off; run the command again"
	inTheWay         = "a file that kascade did not write is in the way; move it"
	readOnly         = "the file is read-only, so no file was written; make it writable, or leave it out of the input"
)

// pendingFile is a [Change] that is being applied. Its new content is first staged in a temporary file, and then
// committed by a rename.
type pendingFile struct {
	Change
	root *os.Root
	// temporary is the path of a file beside the real one. Before the commit it holds the new content. After the commit
	// it holds the old file.
	temporary string
	// written identifies the file with the new content for [os.SameFile], both before and after it is renamed.
	written fs.FileInfo
	// placed is set once the commit has changed what is at Path. displaced is set if the commit moved an existing file
	// from there to the temporary name.
	placed, displaced bool
	// exchanged is set if the file system swapped the two files in one step.
	exchanged bool
}

// stage writes the new content to the temporary file.
func (f *pendingFile) stage() error {
	f.temporary = temporaryName(f.Path)
	if f.Action == Create {
		return f.writeTemporary(nil)
	}
	old, err := f.root.Lstat(f.Path)
	switch {
	case f.Action == Remove && errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil || !old.Mode().IsRegular():
		return f.Errorf(changedMeanwhile)
	// A rename would replace a read-only file too, so check first. The mode is checked as well as mayWrite, which is
	// always true for the root user.
	case old.Mode()&ownerWrite == 0 || !mayWrite(filepath.Join(f.Root, f.Path)):
		return f.Errorf(readOnly)
	case f.Action == Remove:
		return nil
	}
	return f.writeTemporary(old)
}

// writeTemporary makes the temporary file. old is the file that it is to replace, or nil.
func (f *pendingFile) writeTemporary(old fs.FileInfo) error {
	mode := fs.FileMode(newFileMode)
	if old != nil {
		mode = privateMode // The file stays private until it has the access rules of the old file.
	}
	file, err := f.root.OpenFile(f.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return f.Unwritable(err)
	}
	err = f.fill(file, old)
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return f.Unwritable(err)
	}
	return nil
}

func (f *pendingFile) fill(file *os.File, old fs.FileInfo) (err error) {
	if _, err := file.Write(f.Edit.Bytes()); err != nil {
		return err
	}
	if old != nil {
		if err := f.keepAttributes(file, old); err != nil {
			return err
		}
		if err := file.Chmod(old.Mode() & keptModeBits); err != nil {
			return err
		}
	}
	if f.written, err = file.Stat(); err != nil {
		return err
	}
	return file.Sync()
}

// checkUntouched returns an error if another program has changed or created the file since it was read. It runs before
// any file is replaced. checkDisplaced catches a save that comes later.
func (f *pendingFile) checkUntouched() error {
	if f.isExpected(f.Path) || f.Action != Modify && f.isAbsent(f.Path) {
		return nil
	}
	return f.conflict()
}

func (f *pendingFile) conflict() error {
	if f.Action == Create {
		return f.Errorf(inTheWay)
	}
	return f.Errorf(changedMeanwhile)
}

// isExpected reports whether the named file can be replaced or removed without loss. That is so if it still has the
// content that was read, or if another run has already made the same edit.
func (f *pendingFile) isExpected(name string) bool {
	return f.Action != Create && f.holds(name, f.Original()) || f.Action != Remove && f.holds(name, f.Edit.Bytes())
}

// holds reports whether the named file has the wanted content. It compares the bytes, since a quick edit can leave the
// size and the modification time as they were.
func (f *pendingFile) holds(name string, want []byte) bool {
	if info, err := f.root.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(want)) {
		return false
	}
	content, err := f.root.ReadFile(name)
	return err == nil && bytes.Equal(content, want)
}

func (f *pendingFile) isAbsent(name string) bool {
	_, err := f.root.Lstat(name)
	return errors.Is(err, fs.ErrNotExist)
}
