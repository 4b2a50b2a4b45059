package filewrite

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/pkg/xattr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
)

// exampleACL is u::rw, u:1234:rw, g::-, m::rw, o::- in the kernel's format.
const exampleACL = "\x02\x00\x00\x00" + "\x01\x00\x06\x00\xff\xff\xff\xff" + "\x02\x00\x06\x00\xd2\x04\x00\x00" +
	"\x04\x00\x00\x00\xff\xff\xff\xff" + "\x10\x00\x06\x00\xff\xff\xff\xff" + "\x20\x00\x00\x00\xff\xff\xff\xff"

func setAttribute(t *testing.T, path, name, value string) {
	t.Helper()
	err := xattr.Set(path, name, []byte(value))
	if errors.Is(err, errors.ErrUnsupported) {
		t.Skip("the file system of TMPDIR has no", name)
	}
	require.NoError(t, err)
}

func TestACLAndExtendedAttributesAreKept(t *testing.T) {
	root := oldFolder(t)
	path, want := filepath.Join(root, "edited"), map[string]string{accessACL: exampleACL, "user.origin": "shop"}
	for name, value := range want {
		setAttribute(t, path, name, value)
	}
	setAttribute(t, filepath.Join(root, "z"), "system.posix_acl_default", exampleACL)
	require.NoError(t, Apply(t.Context(), changesIn(root), &onceStaged{}))
	for name, value := range want {
		got, err := xattr.Get(path, name)
		require.NoError(t, err)
		assert.Equal(t, value, string(got))
	}
	_, err := xattr.Get(filepath.Join(root, "z", "last"), accessACL)
	assert.ErrorIs(t, err, xattr.ENOATTR, "a file that had no ACL does not get its folder's")
}

func TestASaveThatIsUnderWayStays(t *testing.T) {
	root := oldFolder(t)
	file, err := os.OpenFile(filepath.Join(root, "edited"), os.O_WRONLY, 0)
	require.NoError(t, err)
	require.ErrorContains(t, Apply(t.Context(), changesIn(root), &onceStaged{}), "edited: another program has the file open")
	_, err = file.WriteString("own")
	require.NoError(t, errors.Join(err, file.Close()))
	assert.Equal(t, with(oldFiles, "edited", "own"), testfile.ReadAll(t, root))
}
