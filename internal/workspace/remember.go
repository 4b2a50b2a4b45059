package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/kascade/kascade/internal/memo"
)

// maxRememberedBytes bounds the content that one tree keeps in memory.
const maxRememberedBytes = 32 << 20

// Remember returns an [FS] that caches every answer of another. Use it only for files that do not change during the run.
func Remember(files FS) FS { return &remembered{FS: files} }

type remembered struct {
	FS
	infos    memo.Map[string, answer[Info]]
	listings memo.Map[string, answer[[]DirEntry]]
	contents memo.Map[string, answer[[]byte]]
	resolved memo.Map[string, string]
	bytes    atomic.Int64
}

type answer[T any] struct {
	value T
	err   error
}

func answerOf[T any](value T, err error) answer[T] { return answer[T]{value, err} }

// keyOf returns a path's key in the caches, which is the same for its relative and its absolute form. A path that is
// not clean or starts with ".." is its own key and is not plain, since "link/.." need not be the folder of the link.
func keyOf(path string) (key string, isPlain bool) {
	switch {
	case path != filepath.Clean(path):
		return path, false
	case filepath.IsAbs(path):
		return path, true
	case filepath.IsLocal(path):
		return Absolute(path), true
	}
	return path, false
}

// listedType returns a path's type if its folder has been listed, which saves a call to the system.
func (r *remembered) listedType(key string) (fileType fs.FileMode, isListed bool) {
	entries := r.listings.Known(filepath.Dir(key)).value
	at, found := slices.BinarySearchFunc(entries, filepath.Base(key), func(e DirEntry, name string) int { return cmp.Compare(e.Name, name) })
	if !found {
		return 0, false
	}
	return entries[at].Type, true
}

func (r *remembered) Stat(path string) (Info, error) {
	key, isPlain := keyOf(path)
	a := r.infos.Get(key, func() answer[Info] {
		if fileType, isListed := r.listedType(key); isPlain && isListed && fileType == fs.ModeDir {
			return answerOf(Info{Type: fs.ModeDir}, nil)
		}
		return answerOf(r.FS.Stat(path))
	})
	return a.value, a.err
}

func (r *remembered) ReadDir(path string) ([]DirEntry, error) {
	key, _ := keyOf(path)
	a := r.listings.Get(key, func() answer[[]DirEntry] { return answerOf(r.FS.ReadDir(path)) })
	return slices.Clone(a.value), a.err
}

func (r *remembered) ReadFile(path string) ([]byte, error) {
	key, _ := keyOf(path)
	if r.bytes.Load() > maxRememberedBytes && r.contents.Known(key).value == nil {
		return r.FS.ReadFile(path)
	}
	a := r.contents.Get(key, func() answer[[]byte] {
		data, err := r.FS.ReadFile(path)
		r.bytes.Add(int64(cap(data)))
		return answerOf(slices.Clip(data), err)
	})
	return a.value, a.err
}

func (r *remembered) Resolve(path string) string {
	key, isPlain := keyOf(path)
	return r.resolved.Get(key, func() string {
		if isPlain && r.isInItsFolder(key) {
			return InResolvedFolder(r, key)
		}
		return r.FS.Resolve(path)
	})
}

// isInItsFolder reports whether a path is known not to be a link, so that only its folder needs resolving.
func (r *remembered) isInItsFolder(key string) bool {
	if fileType, isListed := r.listedType(key); isListed {
		return fileType == fs.ModeDir || fileType.IsRegular()
	}
	_, err := r.Stat(key)
	return errors.Is(err, fs.ErrNotExist) && key != filepath.Dir(key)
}
