//go:build unix

package filewrite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/pkg/xattr"
	"golang.org/x/sys/unix"
)

// accessACL is the extended attribute in which Linux keeps a file's ACL.
const accessACL = "system.posix_acl_access"

// contentSignatures are the kernel's checksums of the old content, which would be wrong for the new.
var contentSignatures = []string{"security.ima", "security.evm"}

func mayWrite(path string) bool { return !errors.Is(unix.Access(path, unix.W_OK), unix.EACCES) }

// keepAttributes gives the new file the owner, ACL and extended attributes of the old one.
func (f *pendingFile) keepAttributes(file *os.File, old fs.FileInfo) error {
	// The owner matters when root edits a user's checkout, as happens in a container. Other users may not be allowed to
	// set the owner, so they try to keep only the group.
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
	source, err := f.root.Open(f.Path)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	names, err := xattr.FList(source)
	if err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	_ = xattr.FRemove(file, accessACL) // The new file may have inherited one from its folder.
	for _, name := range names {
		if slices.Contains(contentSignatures, name) {
			continue
		}
		value, err := xattr.FGet(source, name)
		if err == nil {
			err = xattr.FSet(file, name, value)
		}
		// The system gives a new file its own security labels, such as SELinux's, and may not let us copy the old ones.
		isLabel := strings.HasPrefix(name, "security.") || strings.HasPrefix(name, "com.apple.")
		if err != nil && !isLabel {
			return fmt.Errorf("its attribute %s cannot be kept: %w", name, errors.Unwrap(err))
		}
	}
	return nil
}
