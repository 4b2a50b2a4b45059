package workspace

import "github.com/kascade/kascade/internal/manifest"

// OutputMark starts the first line of every file that kascade render --output writes. The line ends in the file's own
// path, so that a user's copy under another name is not taken for output.
const OutputMark = "# Written by kascade render --output, which may replace or remove it: "

// SourceFile is a file of the input, with the objects that belong in it after the functions have run.
type SourceFile struct {
	// Path is the file as it was found, or [Stdin].
	Path string
	// Resolved is the path with its links followed. Root is the folder in which Resolved must lie, or an edit is
	// refused.
	Resolved, Root string
	// File is the content that was read, and Objects are what the file is to hold.
	File    *manifest.File
	Objects []*manifest.Object
	// IsNew is set if the file does not exist yet, and a function has assigned an object to its path.
	IsNew bool
}
