// Package workspace reads input files. It gives them the names that messages show, and enforces the limit on their
// size. It can also keep all reads inside one folder, and record which files were read.
package workspace

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"sync/atomic"
	"syscall"

	"github.com/kascade/kascade/internal/diag"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Workspace reads the input of one build, such as a run of kustomize or Helm. The zero value reads any file on disk,
// and has no standard input.
type Workspace struct {
	// FS holds the files. The default is [Disk].
	FS FS
	// Confine, if set, is the folder outside which Stat, Read and Load refuse a path. Open, Enter and Has do not
	// check it, so call Stat before you list a folder that may lie outside.
	Confine string
	// NamesFrom, if set, is a folder. Messages show each file's path relative to it.
	NamesFrom string
	Stdin     io.Reader

	bytesRead atomic.Int64
}

// Over returns a workspace with the same settings that reads from files. Its count towards the size limit starts at
// zero.
func (w *Workspace) Over(files FS) *Workspace {
	return &Workspace{FS: files, Confine: w.Confine, NamesFrom: w.NamesFrom, Stdin: w.Stdin}
}

// Files returns the [FS] that the workspace reads. Direct calls to it bypass Confine and the size limit.
func (w *Workspace) Files() FS {
	if w.FS == nil {
		return Disk{}
	}
	return w.FS
}

// Resolve returns the canonical form of a path: absolute, and free of links as far as it exists.
func (w *Workspace) Resolve(path string) string { return w.Files().Resolve(path) }

// Name returns the name by which messages call a path.
func (w *Workspace) Name(path string) string {
	if path == Stdin {
		return "<stdin>"
	}
	path = OriginOf(w.FS, path)
	if w.NamesFrom != "" {
		return Relative(Absolute(w.NamesFrom), Absolute(path))
	}
	return filepath.ToSlash(path)
}

// Errorf returns an error about a path. The format reads "cause; remedy", as in [diag.Format].
func (w *Workspace) Errorf(path, format string, args ...any) *diag.Diagnostic {
	return diag.ErrorAt(diag.Position{File: w.Name(path)}, format, args...)
}

// PathOf is the reverse of Name.
func (w *Workspace) PathOf(name string) string { return From(w.NamesFrom, name) }

// Unreadable turns an error that an [FS] gave for a path into a message with a remedy.
func (w *Workspace) Unreadable(path string, err error) *diag.Diagnostic {
	err = diag.WithoutPath(err)
	if absent, ok := errors.AsType[*diag.Unavailable](err); ok {
		return w.Errorf(path, "%s", absent.Text())
	}
	switch explained, isExplained := errors.AsType[*diag.Diagnostic](err); {
	case isExplained:
		placed := *explained
		placed.Position = diag.Position{File: w.Name(path)}
		return &placed
	case errors.Is(err, ErrBrokenLink):
		return w.Errorf(path, "%v; mend or remove it", ErrBrokenLink)
	case errors.Is(err, fs.ErrNotExist):
		return w.Errorf(path, "there is no such file or folder; check the path")
	}
	return w.Errorf(path, "cannot be read (%v); check the path and its permissions", err)
}

// Allows reports whether a path, with its links followed, lies inside Confine. If Confine is not set, every path is allowed.
func (w *Workspace) Allows(path string) bool {
	return w.Confine == "" || Contains(w.Resolve(w.Confine), w.Resolve(path))
}

// Stat follows links to describe a path, and refuses one that leads outside Confine.
func (w *Workspace) Stat(path string) (Info, *diag.Diagnostic) {
	if !w.Allows(path) {
		return Info{}, w.Errorf(path, "the path leads outside the repository, where nothing may be read; keep a copy of it inside")
	}
	info, err := w.Files().Stat(path)
	if err != nil {
		return Info{}, w.Unreadable(path, err)
	}
	return info, nil
}

// Has reports whether a path exists. A link that leads nowhere counts.
func (w *Workspace) Has(path string) bool {
	_, err := w.Files().Stat(path)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) || errors.Is(err, ErrBrokenLink)
}
