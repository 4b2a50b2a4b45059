package workspace

import (
	"cmp"
	"io/fs"
	"path/filepath"
)

// Overlay holds files that exist only in memory, by path. Each of them hides any real file at the same path.
type Overlay map[string]VirtualFile

// VirtualFile is a file of an [Overlay].
type VirtualFile struct {
	Data []byte
	// Origin, if set, is the path by which messages name the file.
	Origin string
}

// Over returns the files with the overlay on top.
func (o Overlay) Over(files FS) FS {
	if len(o) == 0 {
		return files
	}
	over := &overlaid{FS: files, files: o.Resolved(files), folders: map[string][]DirEntry{}}
	for path := range over.files {
		for entry := (DirEntry{Name: filepath.Base(path)}); path != filepath.Dir(path); entry = (DirEntry{Name: filepath.Base(path), Type: fs.ModeDir}) {
			path = filepath.Dir(path)
			known := over.folders[path] != nil
			if over.folders[path] = append(over.folders[path], entry); known {
				break
			}
		}
	}
	return over
}

// Resolved returns a copy of the overlay in which each path has gone through [InResolvedFolder].
func (o Overlay) Resolved(files FS) Overlay {
	resolved := make(Overlay, len(o))
	for path, file := range o {
		resolved[InResolvedFolder(files, path)] = file
	}
	return resolved
}

type overlaid struct {
	FS
	files   Overlay
	folders map[string][]DirEntry
}

func (o *overlaid) find(path string) (VirtualFile, bool) {
	file, found := o.files[InResolvedFolder(o.FS, path)]
	return file, found
}

// OriginOf returns the [VirtualFile.Origin] of a path, or else the path itself. If another [FS] wraps the overlay, the
// origin is found only if that FS has an OriginOf method that calls this function. [Recorder] and [Remember] have none.
func OriginOf(files FS, path string) string {
	if virtual, ok := files.(interface{ OriginOf(path string) string }); ok {
		return virtual.OriginOf(path)
	}
	return path
}

func (o *overlaid) OriginOf(path string) string {
	file, _ := o.find(path)
	return cmp.Or(file.Origin, path)
}

func (o *overlaid) Stat(path string) (Info, error) {
	if file, found := o.find(path); found {
		return Info{Size: int64(len(file.Data))}, nil
	}
	if o.folders[o.FS.Resolve(path)] != nil {
		return Info{Type: fs.ModeDir}, nil
	}
	return o.FS.Stat(path)
}

func (o *overlaid) ReadDir(path string) ([]DirEntry, error) {
	entries, err := o.FS.ReadDir(path)
	added := o.folders[o.FS.Resolve(path)]
	if added == nil {
		return entries, err
	}
	return MergeListings(added, entries), nil
}

func (o *overlaid) ReadFile(path string) ([]byte, error) {
	if file, found := o.find(path); found {
		return file.Data, nil
	}
	return o.FS.ReadFile(path)
}

func (o *overlaid) Resolve(path string) string {
	if _, found := o.find(path); found {
		return InResolvedFolder(o.FS, path)
	}
	return o.FS.Resolve(path)
}
