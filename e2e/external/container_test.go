// Package external_test runs what kascade starts only when a flag allows it: other people's
// container functions, through a real engine, and helm.
package external_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/containers"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/scenario"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

const foreignImage = "localhost/kascade-test/foreign:v1"

func TestAForeignContainer(t *testing.T) {
	engine := containers.Find(t)
	engine.BuildProgram(t, foreignImage, "testdata/foreign/main.go")
	dir := scenario.Unpack(t, "testdata/containers.txtar")
	// The folders are made writable for every user, so only a read-only mount can stop the function from writing to them.
	for _, folder := range []string{"build", "hangs"} {
		require.NoError(t, os.Chmod(filepath.Join(dir, folder, "files"), 0o777))
	}
	render := func(t *testing.T, args ...string) tools.Command {
		t.Helper()
		return tools.Kascade.Command(t, append([]string{"render", "--allow-exec"}, args...)...).In(dir).WithEnv(engine.Env...)
	}

	t.Run("edits a package in place, before one of ours", func(t *testing.T) {
		render(t, "--in-place", "package").MustRun(t)
		text := testfile.Read(t, dir, "package", "web.yaml")
		assert.Contains(t, text, "# The comment stays.\napiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n\n  annotations:\n    user: uid-65534\n")
		assert.Contains(t, text, "team: blue")
	})

	t.Run("sees only what it declares, as under kustomize", func(t *testing.T) {
		env := []string{"DECLARED=given", "UNDECLARED=leaked"}
		got := objects.Parse(t, render(t, "build").WithEnv(env...).MustRun(t).Stdout)
		assert.Equal(t, map[string]any{"user": "uid-65534", "env": "env-given", "note": "note-hello", "write": "wrote-false"},
			got.Find(t, "ConfigMap prod-seen").Get("data"))

		kustomize := tools.Kustomize.Command(t, "build", "--enable-alpha-plugins", "build").In(dir).WithEnv(engine.Env...)
		objects.RequireEqual(t, objects.Parse(t, kustomize.WithEnv(env...).MustRun(t).Stdout), got)
	})

	t.Run("fails the run without showing a Secret", func(t *testing.T) {
		result := render(t, "fails").Run(t)
		assert.Equal(t, 1, result.ExitCode)
		assert.Empty(t, result.Stdout)
		assert.Contains(t, result.Stderr, "fails/Kptfile:6: "+foreignImage+" failed with exit status 1")
		assert.Contains(t, result.Stderr, "cannot use this")
		assert.NotContains(t, result.Stderr, "hunter2")
	})

	t.Run("is removed at the time limit", func(t *testing.T) {
		result := render(t, "--exec-timeout=20s", "hangs").Run(t)
		assert.FileExists(t, filepath.Join(dir, "hangs", "files", "started"))
		assert.Equal(t, 2, result.ExitCode)
		assert.Empty(t, result.Stdout)
		assert.Contains(t, result.Stderr, "hangs/step.yaml:6: "+foreignImage+": it was stopped at the time limit of 20s")
		assert.Empty(t, engine.Command("ps", "--all", "--quiet", "--filter=ancestor="+foreignImage).MustRun(t).Stdout)
	})
}
