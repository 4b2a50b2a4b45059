package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kascade/kascade/internal/memo"
)

// maxRememberedBytes bounds the content that one tree keeps in memory.
const maxRememberedBytes = 32 << 20

// Remember returns an [FS] that caches the answers of another. It keeps no further file contents once they have passed
// maxRememberedBytes. Use it only for files that do not change during the run.
func Remember(files FS) FS { return &remembered{FS: files} }

type remembered struct {
	FS
	// paths has an entry for each spelling of a path that was asked for. The relative and the absolute spelling of a
	// clean path point to the same knownPath.
	paths memo.Map[string, *knownPath]
	bytes atomic.Int64
}

// knownPath has the answers about one path.
type knownPath struct {
	// folder is the path's parent. It is nil for the root. It is also nil for a path with ".." in it, since "link/.."
	// need not be the folder that holds the link.
	folder *knownPath
	name   string

	info     answer[Info]
	listing  answer[[]DirEntry]
	content  answer[[]byte]
	resolved answer[string]
}

// answer is the result of a call that is made at most once.
type answer[T any] struct {
	once    sync.Once
	isKnown atomic.Bool
	value   T
	err     error
}

func (a *answer[T]) get(call func() (T, error)) (T, error) {
	a.once.Do(func() {
		a.value, a.err = call()
		a.isKnown.Store(true)
	})
	return a.value, a.err
}

func (r *remembered) at(path string) *knownPath {
	return r.paths.Get(path, func() *knownPath {
		switch isClean := path == filepath.Clean(path); {
		case isClean && filepath.IsAbs(path) && path != filepath.Dir(path):
			return &knownPath{folder: r.at(filepath.Dir(path)), name: filepath.Base(path)}
		case isClean && filepath.IsLocal(path) && Absolute(path) != path:
			return r.at(Absolute(path))
		}
		return &knownPath{}
	})
}

// listedType returns the path's type if its folder has been listed, which saves a call to the system.
func (p *knownPath) listedType() (fileType fs.FileMode, isListed bool) {
	if p.folder == nil || !p.folder.listing.isKnown.Load() {
		return 0, false
	}
	entries := p.folder.listing.value
	at, found := slices.BinarySearchFunc(entries, p.name, func(e DirEntry, name string) int { return cmp.Compare(e.Name, name) })
	if !found {
		return 0, false
	}
	return entries[at].Type, true
}

func (r *remembered) Stat(path string) (Info, error) {
	p := r.at(path)
	return p.info.get(func() (Info, error) {
		if fileType, isListed := p.listedType(); isListed && fileType == fs.ModeDir {
			return Info{Type: fs.ModeDir}, nil
		}
		return r.FS.Stat(path)
	})
}

func (r *remembered) ReadDir(path string) ([]DirEntry, error) {
	entries, err := r.at(path).listing.get(func() ([]DirEntry, error) { return r.FS.ReadDir(path) })
	return slices.Clone(entries), err
}

func (r *remembered) ReadFile(path string) ([]byte, error) {
	content := &r.at(path).content
	if r.bytes.Load() > maxRememberedBytes && !content.isKnown.Load() {
		return r.FS.ReadFile(path)
	}
	return content.get(func() ([]byte, error) {
		data, err := r.FS.ReadFile(path)
		r.bytes.Add(int64(cap(data)))
		return slices.Clip(data), err
	})
}

func (r *remembered) Resolve(path string) string {
	p := r.at(path)
	resolved, _ := p.resolved.get(func() (string, error) {
		if p.folder == nil || r.mayBeLink(p, path) {
			return r.FS.Resolve(path), nil
		}
		return InResolvedFolder(r, Absolute(path)), nil
	})
	return resolved
}

// mayBeLink reports whether a path could be a symbolic link. It is false if the listing of the path's folder shows a
// plain file or folder, or if the path does not exist.
func (r *remembered) mayBeLink(p *knownPath, path string) bool {
	if fileType, isListed := p.listedType(); isListed {
		return fileType != fs.ModeDir && !fileType.IsRegular()
	}
	_, err := r.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
