package filewrite

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// No operating system can replace a file on condition that the file is unchanged. A commit or an undo therefore first
// moves the file that it replaces to the temporary name. The file's content is checked there before it is deleted.

// commit puts the change into effect. After an error, undo must still be called.
func (f *pendingFile) commit() error {
	var err error
	switch f.Action {
	case Remove:
		if err = f.root.Rename(f.Path, f.temporary); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	case Create:
		if err = renameNoReplace(f.root, f.temporary, f.Path); err == nil {
			f.placed = true
			return nil
		}
		if errors.Is(err, fs.ErrExist) {
			if !f.isExpected(f.Path) {
				return f.conflict()
			}
			f.exchanged, err = swap(f.root, f.temporary, f.Path)
		}
	case Modify:
		f.exchanged, err = swap(f.root, f.temporary, f.Path)
	}
	switch {
	case err == nil:
		f.placed, f.displaced = true, true
		return f.checkDisplaced()
	case f.Action != Remove && f.holds(f.Path, f.Edit.Bytes()):
		return nil // Another run made the same edit, and then cleared our temporary file away.
	case f.Action == Modify && f.isAbsent(f.Path):
		return f.conflict()
	default:
		return f.Unwritable(err)
	}
}

// checkDisplaced returns an error if the file that the commit moved away has unexpected content. That happens when
// another program saved the file after checkUntouched.
func (f *pendingFile) checkDisplaced() error {
	if f.displaced && !f.isExpected(f.temporary) && !f.isAbsent(f.temporary) {
		return f.conflict()
	}
	return nil
}

// checkAbandoned checks, just before the old file is deleted, that no other program still uses it. A program that
// opened the file before the commit may have written to it since, or may be about to.
func (f *pendingFile) checkAbandoned() error {
	if f.exchanged && isOpenForWriting(f.root, f.temporary) {
		return f.Errorf("another program has the file open for writing, so the run was called off; run the command again when it is done")
	}
	return f.checkDisplaced()
}

// undo reverses the commit, unless another program has saved the file since. If the file cannot be restored, the error
// tells the user so, and names any copy that was kept.
func (f *pendingFile) undo() error {
	if !f.placed {
		return nil
	}
	var err error
	switch {
	case f.Action == Remove:
		if err = renameNoReplace(f.root, f.temporary, f.Path); err == nil {
			return nil
		}
	case !f.isOurs(f.Path):
		err = fs.ErrExist
	case f.displaced:
		_, err = swap(f.root, f.temporary, f.Path)
	default:
		err = f.root.Rename(f.Path, f.temporary)
	}
	if err == nil {
		if f.isOurs(f.temporary) {
			return nil
		}
		return f.keepTemporary()
	}
	left := f.Errorf("the file was changed and could not be put back; restore it from version control")
	if errors.Is(err, fs.ErrExist) {
		left = f.Errorf("another program changed the file after kascade had, so it was not put back; check its content")
	}
	if f.checkDisplaced() != nil {
		return errors.Join(left, f.keepTemporary())
	}
	return left
}

// isOurs reports whether the named file is the very one that this run wrote, and is as it was written.
func (f *pendingFile) isOurs(name string) bool {
	info, err := f.root.Lstat(name)
	return err == nil && os.SameFile(info, f.written) && f.holds(name, f.Edit.Bytes())
}

// keepTemporary is called when the temporary file holds what another program saved. It renames that file so that no
// later run reads or removes it, and returns an error that gives the new name.
func (f *pendingFile) keepTemporary() error {
	const randomLetters = 8
	kept := f.Path + ".kascade-saved-" + rand.Text()[:randomLetters]
	if f.root.Rename(f.temporary, kept) != nil {
		kept = f.temporary
	}
	f.temporary = ""
	return f.Errorf("another program saved the file while kascade was writing it; that version is kept in %s, so compare the two and delete it",
		filepath.Join(f.Root, kept))
}

// discardTemporary ignores errors, as a file that stays does no harm.
func (f *pendingFile) discardTemporary() {
	if f.temporary != "" {
		_ = f.root.Remove(f.temporary)
	}
}

func (f *pendingFile) removeIfEmpty(dir string) {
	if info, err := f.root.Lstat(dir); err == nil && info.IsDir() {
		_ = f.root.Remove(dir) // This fails unless the folder is empty.
	}
}
