package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/workspace"
)

// Tree is a [workspace.FS] for a work tree, or for a revision of one.
type Tree struct {
	// Top is the resolved top of the repository, or "" if there is none.
	Top string

	checkout
	// ctx is the context of every git command that the tree starts. Cancelling ctx stops those commands.
	ctx context.Context
	// work is the work tree, which may be the tree itself.
	work *Tree
	// here is the resolved working directory.
	here string
	// mounts maps the top folder of each repository to its entry. Each folder above a repository maps to nil.
	mounts map[string]*entry

	mutex        sync.Mutex
	repositories []*repository
	gaps         map[string]gap
	notes        map[Note]bool
}

var disk workspace.Disk

func newTree(ctx context.Context) *Tree {
	return &Tree{ctx: ctx, here: workspace.Resolve("."), mounts: map[string]*entry{}, gaps: map[string]gap{}, notes: map[Note]bool{}}
}

func (t *Tree) mount(path string, top *entry) {
	for t.mounts[path] = top; path != filepath.Dir(path); {
		if path = filepath.Dir(path); t.mounts[path] == nil {
			t.mounts[path] = nil
		}
	}
}

func (t *Tree) open(dir, gitDir string) (*repository, error) {
	r, err := openRepository(t.ctx, dir, gitDir)
	if err == nil {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.repositories = append(t.repositories, r)
	}
	return r, err
}

// Close ends the tree's git commands, and removes what Export wrote.
func (t *Tree) Close() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, r := range t.repositories {
		r.close()
	}
	if t.isExported() {
		_ = os.RemoveAll(t.Top)
	}
}

// needsIndex reports whether a file that the disk lacks may still be in Git's index, as in a sparse checkout.
func (t *Tree) needsIndex(err error) bool { return t.isPartial && errors.Is(err, fs.ErrNotExist) }

// Stat describes a path.
func (t *Tree) Stat(path string) (workspace.Info, error) {
	if t == t.work {
		if info, err := disk.Stat(path); !t.needsIndex(err) {
			return info, err
		}
	}
	switch p, err := t.walk(path); {
	case err != nil:
		return workspace.Info{}, pathError(path, err)
	case p.onDisk != "":
		return disk.Stat(p.onDisk)
	case p.fileType.IsDir():
		return workspace.Info{Type: fs.ModeDir}, nil
	default:
		return workspace.Info{Size: p.entry.measure()}, nil
	}
}

// ReadFile returns a file as a checkout would write it.
func (t *Tree) ReadFile(path string) ([]byte, error) {
	if t == t.work {
		if data, err := disk.ReadFile(path); err == nil {
			return t.unwrap(path, data, t.mainRepository), nil
		} else if !t.needsIndex(err) {
			return nil, err
		}
	}
	p, err := t.walk(path)
	switch {
	case err != nil:
		return nil, pathError(path, err)
	case p.onDisk != "":
		if root := t.ignored().rootOf(p.onDisk); root != "" {
			t.addNote(root, noteIgnored)
		}
		return disk.ReadFile(p.onDisk)
	case p.fileType.IsDir():
		return nil, pathError(path, syscall.EISDIR)
	}
	data, filter, err := p.entry.read()
	if errors.Is(err, errNoContent) {
		err = diag.UnavailableAt(diag.Position{}, "%s", err.Error()).OfVersion(p.entry.id)
	}
	if err != nil {
		return nil, pathError(path, err)
	}
	if filter != "" {
		t.addGap(p.path, gap{id: p.entry.id, reason: filterReason(filter)})
	}
	return t.unwrap(p.path, data, func() *repository { return p.entry.repository }), nil
}

// ReadDir lists a folder. A submodule that cannot be read is empty, and leaves a gap.
func (t *Tree) ReadDir(path string) ([]workspace.DirEntry, error) {
	if t == t.work && !t.isPartial && len(t.ignored()) == 0 {
		return disk.ReadDir(path)
	}
	p, err := t.walk(path)
	if err == nil && !p.fileType.IsDir() {
		err = syscall.ENOTDIR
	}
	if err != nil {
		return nil, pathError(path, err)
	}
	var stored []workspace.DirEntry
	if folder, _ := t.enter(p); folder != nil {
		for name, child := range folder.children {
			stored = append(stored, workspace.DirEntry{Name: name, Type: child.fileType()})
		}
	}
	found, err := t.listDisk(p)
	if t == t.work {
		return workspace.MergeListings(found, stored), err
	}
	return workspace.MergeListings(stored, found), err
}

// listDisk returns the part of a folder's listing that comes from the disk.
func (t *Tree) listDisk(p place) ([]workspace.DirEntry, error) {
	if p.onDisk != "" {
		entries, err := disk.ReadDir(p.onDisk)
		// Discovery never enters an ignored folder, so if this folder is ignored, the user has named it on purpose. Its
		// entries are then not marked as ignored.
		if t.ignored().rootOf(p.onDisk) == "" {
			for i, entry := range entries {
				entries[i].Ignored = t.ignored()[filepath.Join(p.onDisk, entry.Name)]
			}
		}
		return entries, err
	}
	dir := t.workPath(p.path)
	entries, _ := disk.ReadDir(dir) // the work tree need not have this folder
	for i, entry := range entries {
		entries[i].Ignored = t.ignored().rootOf(filepath.Join(dir, entry.Name)) != ""
	}
	return slices.DeleteFunc(entries, func(entry workspace.DirEntry) bool { return !entry.Ignored && entry.Name != ".git" }), nil
}

// Resolve returns the absolute path, with the links resolved in the part of it that exists.
func (t *Tree) Resolve(path string) string {
	if t == t.work && !t.isPartial {
		return disk.Resolve(path)
	}
	if p, err := t.walk(path); err == nil {
		return p.path
	}
	path = workspace.Absolute(path)
	if filepath.Dir(path) != path {
		return workspace.InResolvedFolder(t, path)
	}
	return path
}

func pathError(path string, err error) error { return &fs.PathError{Op: "read", Path: path, Err: err} }
