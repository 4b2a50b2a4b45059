// Package filewrite changes files: all of them or none, each atomically, never outside the folder
// that it was given, and without losing what another program saves meanwhile.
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
	// Name is the file as messages name it.
	Name string
	// Root is a folder, and Path the file's place in it. No link or ".." in Path can lead out of Root.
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

// Errorf returns an error that names the file. The format is as for [diag.Format].
func (c Change) Errorf(format string, args ...any) error {
	return diag.ErrorAt(diag.Position{File: c.Name}, format, args...)
}

// Unwritable turns a system error into one that names the file, and not the temporary file beside it.
func (c Change) Unwritable(err error) error {
	return c.Errorf("cannot be written (%v); check free space, permissions, and that no link leads out of the folder", diag.WithoutPath(err))
}
