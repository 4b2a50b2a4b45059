package remotetest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Files maps paths to contents.
type Files map[string]string

// Archive returns the files as a .tar.gz. more adds entries that have no content, such as symbolic links.
func (f Files) Archive(t *testing.T, more ...*tar.Header) string {
	t.Helper()
	var buffer bytes.Buffer
	zipped := gzip.NewWriter(&buffer)
	archive := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(f[name]))}))
		_, err := io.WriteString(archive, f[name])
		require.NoError(t, err)
	}
	for _, header := range more {
		require.NoError(t, archive.WriteHeader(header))
	}
	require.NoError(t, archive.Close())
	require.NoError(t, zipped.Close())
	return buffer.String()
}

// ServeHTTP serves each file at its path.
func (f Files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if text, found := f[strings.TrimPrefix(r.URL.Path, "/")]; found {
		_, _ = io.WriteString(w, text)
	} else {
		http.NotFound(w, r)
	}
}
