package remote

import (
	"path/filepath"
	"sync"

	"github.com/kascade/kascade/internal/workspace"
)

// Folders is a set of folders that [Cache.Open] has returned. The zero value is ready to use, and several goroutines may
// use it at once.
type Folders struct{ dirs sync.Map }

// Add adds a folder by its absolute path.
func (f *Folders) Add(dir string) { f.dirs.Store(dir, true) }

// Hold reports whether a path is one of the folders, or lies in one.
func (f *Folders) Hold(path string) bool {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, found := f.dirs.Load(path); found {
			return true
		}
	}
	return false
}

// Beside returns a file system that reads the folders in the set from the disk. It reads every other path from files, which
// may be a Git revision.
func (f *Folders) Beside(files workspace.FS) workspace.FS { return withCache{files, f} }

type withCache struct {
	others workspace.FS
	cached *Folders
}

func (w withCache) holder(path string) workspace.FS {
	if w.cached.Hold(path) {
		return workspace.Disk{}
	}
	return w.others
}

func (w withCache) Stat(path string) (workspace.Info, error) { return w.holder(path).Stat(path) }
func (w withCache) ReadFile(path string) ([]byte, error)     { return w.holder(path).ReadFile(path) }
func (w withCache) Resolve(path string) string               { return w.holder(path).Resolve(path) }

func (w withCache) ReadDir(path string) ([]workspace.DirEntry, error) {
	return w.holder(path).ReadDir(path)
}
