package containers

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/tools"
)

// BuildProgram compiles one Go file, and builds an image that runs it. The image has the user "nobody", since
// kpt and kustomize run functions as that user.
func (e Engine) BuildProgram(t testing.TB, image, goFile string) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{
		"Dockerfile": {Data: []byte("FROM scratch\nCOPY passwd /etc/passwd\nCOPY program /program\nENTRYPOINT [\"/program\"]\n")},
		"passwd":     {Data: []byte("nobody:x:65534:65534::/:\n")},
	}))
	compile := tools.Command{Path: "go", Args: []string{"build", "-o", filepath.Join(dir, "program"), goFile}}
	compile.WithEnv("CGO_ENABLED=0", "GOOS=linux").MustRun(t)
	e.Build(t, image, dir)
}
