package filewrite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/kascade/kascade/internal/shutdown"
	"github.com/kascade/kascade/internal/workspace"
)

const (
	// writers is how many files are written at once. It exceeds the number of cores, since writers mostly wait for the
	// disk.
	writers = 32

	// The umask narrows these.
	newFileMode, newFolderMode = 0o666, 0o777

	privateMode, ownerWrite = 0o600, 0o200
	keptModeBits            = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky
)

// Apply makes all the changes or none. It first writes each file's new content to a temporary file beside it, and
// flushes that to disk. It then checks that no file has changed since it was read, and only then renames the temporary
// files into place. A run that is killed therefore leaves every file whole, with either its old or its new content.
func Apply(ctx context.Context, changes []Change, progress workspace.Progress) (err error) {
	defer shutdown.Hold()()
	t := newTransaction()
	defer func() { t.close(err != nil) }()
	if err := t.stage(ctx, changes, progress); err != nil {
		return err
	}
	// From here on a signal does not stop the work, since finishing is quicker and safer than undoing it.
	if err := shutdown.Commit(ctx); err != nil {
		return err
	}
	return t.commit()
}

type transaction struct {
	files []*pendingFile
	roots map[string]*os.Root
	// present holds the folders that are known to exist.
	present map[string]bool
	// unmake has, for each folder that the transaction made, a function that removes it.
	unmake []func() error
}

func newTransaction() *transaction {
	return &transaction{roots: map[string]*os.Root{}, present: map[string]bool{}}
}

// stage writes and checks the temporary files. It changes none of the user's files.
func (t *transaction) stage(ctx context.Context, changes []Change, progress workspace.Progress) error {
	if err := t.prepare(changes); err != nil {
		return err
	}
	progress.Start("writing", len(changes))
	if err := t.each(ctx, func(f *pendingFile) error {
		defer progress.Advance(1)
		return f.stage()
	}); err != nil {
		return err
	}
	return t.each(ctx, (*pendingFile).checkUntouched)
}

func (t *transaction) prepare(changes []Change) error {
	seen := make(map[string]bool, len(changes))
	for _, change := range changes {
		path := filepath.Join(change.Root, change.Path)
		if seen[path] {
			return change.Errorf("the file is reached by two paths, which would each write it; name only one of them")
		}
		seen[path] = true
		root, err := t.open(change.Root)
		if err == nil && change.Action == Create {
			err = t.makeFolder(root, root.Name(), filepath.Dir(change.Path))
		}
		if err != nil {
			return change.Unwritable(err)
		}
		t.files = append(t.files, &pendingFile{Change: change, root: root})
	}
	return nil
}

func (t *transaction) open(dir string) (root *os.Root, err error) {
	if root = t.roots[dir]; root != nil {
		return root, nil
	}
	if err := t.makeFolder(disk{}, "", dir); err != nil {
		return nil, err
	}
	if root, err = os.OpenRoot(dir); err == nil {
		t.roots[dir] = root
	}
	return root, err
}

// tree is an [os.Root], or the whole disk.
type tree interface {
	Stat(name string) (fs.FileInfo, error)
	Mkdir(name string, mode fs.FileMode) error
	Remove(name string) error
}

type disk struct{}

func (disk) Stat(name string) (fs.FileInfo, error)     { return os.Stat(name) }
func (disk) Mkdir(name string, mode fs.FileMode) error { return os.Mkdir(name, mode) }
func (disk) Remove(name string) error                  { return os.Remove(name) }

// makeFolder is like [os.MkdirAll], and notes in t.unmake how to remove each folder that it makes. base is the path of
// the tree, or "" for the disk.
func (t *transaction) makeFolder(in tree, base, dir string) error {
	key := filepath.Join(base, dir)
	if t.present[key] {
		return nil
	}
	_, err := in.Stat(dir)
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		if err = t.makeFolder(in, base, parent); err != nil {
			return err
		}
		if err = in.Mkdir(dir, newFolderMode); err == nil {
			t.unmake = append(t.unmake, func() error { return in.Remove(dir) })
		} else if errors.Is(err, fs.ErrExist) { // Another run may have just made it.
			_, err = in.Stat(dir)
		}
	}
	t.present[key] = err == nil
	return err
}

// each works on the files in parallel, and stops at the first failure.
func (t *transaction) each(ctx context.Context, work func(*pendingFile) error) error {
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(writers)
	for _, file := range t.files {
		if stopped.Err() == nil {
			group.Go(func() error { return work(file) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return context.Cause(ctx)
}

func (t *transaction) commit() error {
	for _, step := range []func(*pendingFile) error{(*pendingFile).commit, (*pendingFile).checkAbandoned} {
		for _, file := range t.files {
			if err := step(file); err != nil {
				return errors.Join(err, t.undo())
			}
		}
	}
	sweep(t.files)
	for _, file := range t.files {
		if dir := filepath.Dir(file.Path); file.Action == Remove && dir != "." {
			file.removeIfEmpty(dir)
		}
	}
	return nil
}

func (t *transaction) undo() error {
	var errs []error
	for _, file := range slices.Backward(t.files) {
		errs = append(errs, file.undo())
	}
	return errors.Join(errs...)
}

// close removes the temporary files and, after a failure, the folders that were made. It ignores errors, as there is
// nothing more to try.
func (t *transaction) close(failed bool) {
	for _, file := range t.files {
		file.discardTemporary()
	}
	for _, unmake := range slices.Backward(t.unmake) {
		if failed {
			_ = unmake()
		}
	}
	for _, root := range t.roots {
		_ = root.Close()
	}
}
