package git

import (
	"errors"
	"fmt"
	"os"
	"path"

	"github.com/kascade/kascade/internal/workspace"
)

// maxTextBytes bounds the files that an export holds in memory. A larger one is copied as it is stored.
const maxTextBytes = 32 << 20

// Export writes the revision's files to a temporary folder, for programs that need real files. It sets Top to that folder.
// Call it before anything is read.
func (t *Tree) Export() error {
	dir, err := os.MkdirTemp("", "kascade-base-")
	if err != nil {
		return fmt.Errorf("cannot make a folder for its files: %w; set TMPDIR to a place that can be written", err)
	}
	top := t.mounts[t.Top]
	clear(t.mounts)
	t.Top = workspace.Resolve(dir)
	t.mount(t.Top, top)
	// A Root keeps every write inside the folder, whatever names and links the commit has.
	root, err := os.OpenRoot(t.Top)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	// An empty .git folder makes a search for the top of the repository stop here, as it would in the work tree.
	if err := root.Mkdir(".git", 0o700); err != nil {
		return err
	}
	return top.export(root, ".")
}

func (t *Tree) isExported() bool { return t.Top != t.work.Top }

func (e *entry) export(root *os.Root, at string) error {
	switch fileType := e.fileType(); {
	case fileType.IsRegular():
		return e.exportFile(root, at)
	case !fileType.IsDir():
		target, err := e.readLink()
		if err != nil {
			return err
		}
		return root.Symlink(target, at)
	}
	if err := root.MkdirAll(at, 0o700); err != nil {
		return err
	}
	if e.submodule != nil {
		if e = e.submodule(); e == nil {
			return nil
		}
	}
	for name, child := range e.children {
		if err := child.export(root, path.Join(at, name)); err != nil {
			return err
		}
	}
	return nil
}

func (e *entry) exportFile(root *os.Root, at string) error {
	permissions := os.FileMode(0o600)
	if e.mode == modeExecutable {
		permissions = 0o700
	}
	out, err := root.OpenFile(at, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, permissions)
	if err != nil {
		return err
	}
	if e.measure() > maxTextBytes {
		return errors.Join(e.repository.copyBlob(out, e.id), out.Close())
	}
	data, _, err := e.read()
	// The cached bytes are dropped, or the whole commit would stay in memory.
	e.unchanged = nil
	if err == nil {
		data, _ = fromLFS(data, e.workPath(), e.repository)
		_, err = out.Write(data)
	}
	return errors.Join(err, out.Close())
}
