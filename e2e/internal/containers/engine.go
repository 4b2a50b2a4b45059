// Package containers finds a working container engine, and the environment
// in which kpt, kustomize and make use it.
package containers

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// podmanConfig lets podman work inside a CI sandbox, which may forbid raising
// limits and making network bridges. No function needs a network.
const podmanConfig = `[containers]
default_ulimits = []
netns = "none"
`

// runcConfig makes podman use runc, which is the runtime that CI tests with. It is used only where runc is installed.
const runcConfig = `[engine]
runtime = "runc"
`

// Engine is a working podman or docker.
type Engine struct {
	// Name is "podman" or "docker".
	Name string
	// Env must be passed to every program that starts containers.
	// It is valid until the test's clean-up.
	Env []string

	path string
}

// Find returns podman if it works, or else docker. With neither, the test fails.
// The engine uses this machine's usual image store, so an image outlives the test unless the test removes it, as
// [Engine.Build] does.
func Find(t testing.TB) Engine {
	t.Helper()
	engine, err := firstWorking(t)
	require.NoError(t, err)
	return engine
}

// Command prepares a run of the engine.
func (e Engine) Command(args ...string) tools.Command {
	return tools.Command{Path: e.path, Args: args, Env: e.Env}
}

// Build builds the Dockerfile in dir, and removes the image at the test's clean-up.
func (e Engine) Build(t testing.TB, image, dir string) {
	t.Helper()
	e.Command("build", "--tag", image, dir).MustRun(t)
	t.Cleanup(func() { e.Command("rmi", image).MustRun(t) })
}

func firstWorking(t testing.TB) (Engine, error) {
	t.Helper()
	var failures []error
	for _, name := range []string{"podman", "docker"} {
		engine, err := try(t, name)
		if err == nil {
			return engine, nil
		}
		failures = append(failures, err)
	}
	return Engine{}, fmt.Errorf("no container engine works: install podman (on Debian, `apt-get install podman runc`) or start docker\n%w",
		errors.Join(failures...))
}

func try(t testing.TB, name string) (Engine, error) {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		return Engine{}, err
	}
	// kpt reads KRM_FN_RUNTIME from v1.0.0-beta.59 on. Older versions read KPT_FN_RUNTIME.
	engine := Engine{Name: name, path: path, Env: []string{"KRM_FN_RUNTIME=" + name, "KPT_FN_RUNTIME=" + name}}
	if name == "podman" {
		engine.Env = append(engine.Env, podmanEnv(t, path)...)
	}
	if info := engine.Command("info").Run(t); info.ExitCode != 0 {
		return Engine{}, fmt.Errorf("%s info: %s", name, strings.TrimSpace(info.Stderr))
	}
	return engine, nil
}

func podmanEnv(t testing.TB, podman string) []string {
	t.Helper()
	dir := t.TempDir()
	config := podmanConfig
	if _, err := exec.LookPath("runc"); err == nil {
		config += runcConfig
	}
	configPath := filepath.Join(dir, "containers.conf")
	testfile.Write(t, configPath, config)
	// kustomize runs only a program named docker.
	require.NoError(t, os.Symlink(podman, filepath.Join(dir, "docker")))
	return []string{
		"CONTAINERS_CONF=" + configPath,
		"PATH=" + dir + string(os.PathListSeparator) + os.Getenv("PATH"),
	}
}
