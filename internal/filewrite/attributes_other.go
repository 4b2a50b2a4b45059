//go:build !unix

package filewrite

import (
	"io/fs"
	"os"
)

// mayWrite is always true, since on these systems the mode alone tells whether a file is read-only.
func mayWrite(string) bool { return true }

// keepAttributes does nothing, since on these systems a new file inherits its access rules from its folder.
func (*pendingFile) keepAttributes(*os.File, fs.FileInfo) error { return nil }
