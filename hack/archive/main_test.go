package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
)

var platforms = []string{"linux_amd64", "windows_amd64"}

func enterCheckout(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	files := fstest.MapFS{"docs/install.md": {Data: []byte("# Install")}}
	for _, program := range []string{"/kascade", "/kascade-fn"} {
		files["dist/linux_amd64"+program] = &fstest.MapFile{Data: []byte("ELF")}
		files["dist/windows_amd64"+program+".exe"] = &fstest.MapFile{Data: []byte("MZ")}
		for _, platform := range platforms {
			files["dist/"+platform+program+".licenses.txt"] = &fstest.MapFile{Data: []byte("MIT")}
			files["dist/"+platform+program+".cdx.json"] = &fstest.MapFile{Data: []byte(platform)}
		}
	}
	require.NoError(t, os.CopyFS(".", files))
}

func TestWindowsGetsAZip(t *testing.T) {
	enterCheckout(t)

	require.NoError(t, release("dist", "v1.2.3", platforms, []string{"docs"}))

	archive, err := zip.OpenReader("dist/kascade_v1.2.3_windows_amd64.zip")
	require.NoError(t, err)
	defer func() { require.NoError(t, archive.Close()) }()
	for name, want := range map[string]string{
		"kascade.exe": "MZ", "kascade-fn.exe": "MZ", "kascade.licenses.txt": "MIT", "kascade-fn.cdx.json": "windows_amd64",
		"docs/install.md": "# Install",
	} {
		got, err := fs.ReadFile(archive, "kascade_v1.2.3_windows_amd64/"+name)
		require.NoError(t, err)
		require.Equal(t, want, string(got))
	}
}

func TestTimesAndUmaskDoNotMoveTheChecksums(t *testing.T) {
	enterCheckout(t)
	checksums := func() string {
		require.NoError(t, release("dist", "v1.2.3", platforms, []string{"docs"}))
		return testfile.Read(t, "dist/kascade_v1.2.3_checksums.txt")
	}
	first := checksums()
	require.Regexp(t, `^[0-9a-f]{64}  kascade_v1.2.3_linux_amd64.tar.gz\n[0-9a-f]{64}  kascade_v1.2.3_windows_amd64.zip\n$`, first)

	require.NoError(t, os.Chtimes("docs/install.md", time.Time{}, time.Unix(1e9, 0)))
	require.NoError(t, os.Chmod("docs/install.md", 0o600))

	require.Equal(t, first, checksums())
}
