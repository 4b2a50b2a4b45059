package diag

import (
	"errors"
	"io/fs"
	"os"
)

// WithoutPath strips the operation and the path from an error of the file system, for a message that names the file
// in its own way. For example, "open /tmp/a: permission denied" becomes "permission denied".
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
