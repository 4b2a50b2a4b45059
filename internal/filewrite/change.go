// Package filewrite changes a set of files, either all of them or none. Each file is replaced atomically, and nothing
// is written outside the given folder. If another program saves one of the files meanwhile, its content is not lost.
package filewrite

import (
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
)

// Action is what becomes of a file.
type Action int

// The things that can become of a file.
const (
	Modify Action = iota
	Create
	Remove
)

// Change is what is to become of one file.
type Change struct {
	Action Action
	// Name is the path that messages show for the file.
	Name string
	// Root is a folder, and Path is the file's path relative to it. No link or ".." in Path can lead out of Root.
	Root, Path string
	// Edit has the content that the file must still have, and the content that it is to get.
	Edit manifest.Edit
}

// Original returns the bytes that the file had when it was read.
func (c Change) Original() []byte {
	unedited := c.Edit
	unedited.After = unedited.Before
	return unedited.Bytes()
}

// Errorf returns an error that names the file. The format reads "cause; remedy", as in [diag.Format].
func (c Change) Errorf(format string, args ...any) error {
	return diag.ErrorAt(diag.Position{File: c.Name}, format, args...)
}

// Unwritable turns a system error into one that names the file, and not the temporary file beside it.
func (c Change) Unwritable(err error) error {
	return c.Errorf("cannot be written (%v); check free space, permissions, and that no link leads out of the folder", diag.WithoutPath(err))
}
