package workspace

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// FS is a tree of files: the disk, or the files of a Git revision. It takes the operating system's
// paths, and follows symbolic links. Several goroutines may use it at once.
type FS interface {
	Stat(path string) (Info, error)
	// ReadDir lists a folder in name order.
	ReadDir(path string) ([]DirEntry, error)
	// ReadFile returns the bytes of a regular file. The caller must not change them.
	ReadFile(path string) ([]byte, error)
	// Resolve returns the canonical form of a path: absolute, and free of links as far as it exists.
	Resolve(path string) string
}

// Info describes a file or folder.
type Info struct {
	// Type has only the type bits of a mode.
	Type fs.FileMode
	Size int64
}

// IsDir reports whether the Info describes a folder.
func (i Info) IsDir() bool { return i.Type.IsDir() }

// IsFolder reports whether a path is a folder. It returns false if Stat fails.
func IsFolder(files FS, path string) bool {
	info, _ := files.Stat(path)
	return info.IsDir()
}

// InResolvedFolder resolves the links in the folder of a path, but not in its last element. If the path is itself a
// link, the result still names the link.
func InResolvedFolder(files FS, path string) string {
	return filepath.Join(files.Resolve(filepath.Dir(path)), filepath.Base(path))
}

// DirEntry is one name in a folder. For a symbolic link, Type describes the link and not its target.
type DirEntry struct {
	Name string
	Type fs.FileMode
	// Ignored is set if Git ignores the entry. A search of the folder leaves it out, but it can still be read by name.
	Ignored bool
}

// MergeListings returns the entries of two listings in name order. If both have a name, the first listing's entry is kept.
func MergeListings(first, second []DirEntry) []DirEntry {
	entries := slices.Concat(first, second)
	slices.SortStableFunc(entries, func(a, b DirEntry) int { return cmp.Compare(a.Name, b.Name) })
	return slices.CompactFunc(entries, func(a, b DirEntry) bool { return a.Name == b.Name })
}

// ErrBrokenLink is the error for a symbolic link that leads nowhere.
var ErrBrokenLink error = brokenLink{}

type brokenLink struct{}

func (brokenLink) Error() string { return "the symbolic link leads nowhere" }
func (brokenLink) Unwrap() error { return fs.ErrNotExist }

// Disk is the operating system's own files.
type Disk struct{}

// Stat describes a path.
func (Disk) Stat(path string) (Info, error) {
	info, err := os.Stat(path)
	if err == nil {
		return Info{Type: info.Mode().Type(), Size: info.Size()}, nil
	}
	if _, notLink := os.Readlink(path); notLink == nil && !errors.Is(err, fs.ErrPermission) {
		err = &fs.PathError{Op: "stat", Path: path, Err: ErrBrokenLink}
	}
	return Info{}, err
}

// ReadDir lists a folder.
func (Disk) ReadDir(path string) ([]DirEntry, error) {
	found, err := os.ReadDir(path)
	entries := make([]DirEntry, len(found))
	for i, entry := range found {
		entries[i] = DirEntry{Name: entry.Name(), Type: entry.Type()}
	}
	return entries, err
}

// ReadFile reads at most one byte more than the limit on input, since a file may hold more than its size says.
func (Disk) ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	buffer := bytes.NewBuffer(make([]byte, 0, min(info.Size(), manifest.MaxInputBytes)+bytes.MinRead))
	_, err = buffer.ReadFrom(io.LimitReader(file, manifest.MaxInputBytes+1))
	return buffer.Bytes(), err
}

// Resolve returns the canonical form of a path.
func (Disk) Resolve(path string) string { return Resolve(path) }

// Resolve returns the canonical form of a path on disk: absolute, and free of links as far as it exists.
func Resolve(path string) string {
	// Follow the links first, since making a path absolute would shorten "link/.." without looking where the link leads.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		if filepath.IsAbs(resolved) {
			return resolved
		}
		if here, err := filepath.EvalSymlinks(Absolute(".")); err == nil {
			return filepath.Join(here, resolved)
		}
	}
	path = Absolute(path)
	if filepath.Dir(path) != path {
		return InResolvedFolder(Disk{}, path)
	}
	return path
}
