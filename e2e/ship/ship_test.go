// Package ship_test tests what users get: the images, the release archives, and the example set-ups in
// pipelines/. It runs them with real kpt, kustomize and Helm, which must give the same objects as kascade render.
package ship_test

import (
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/containers"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

const (
	version = "v0.1.0"
	// exampleRegistry is the placeholder in pipelines/ that users replace with their own registry.
	exampleRegistry = "registry.example.com/kascade/"
	localRegistry   = "localhost/kascade/"
)

func image(name string) string { return localRegistry + name + ":" + version }

// runMake prepares a run of make that builds for this machine only. It uses the same Go flags as the other
// tests, so that Go can use its build cache.
func runMake(t *testing.T, args ...string) tools.Command {
	t.Helper()
	defaults := []string{
		"RELEASE_FLAGS=", "ARCHES=" + runtime.GOARCH, "PLATFORMS=" + runtime.GOOS + "_" + runtime.GOARCH,
		// The tests share one output folder, so that Go finds the programs up to date and does not link them again.
		"DIST=dist/test",
		// If make took these from the environment, it would tag the images with names that the tests do not look for.
		"VERSION=" + version, "REGISTRY=localhost",
	}
	command := tools.Command{Path: "make", Args: append(defaults, args...)}
	return command.In(testfile.Root()).WithEnv("MAKEFLAGS=")
}

var built struct {
	sync.Once
	tools.Result
}

// withImages returns a container engine that has the images of this checkout. The first call runs `make
// images`, and the images stay after the tests end.
func withImages(t *testing.T) containers.Engine {
	t.Helper()
	engine := containers.Find(t)
	built.Do(func() {
		built.ExitCode = -1
		built.Result = runMake(t, "images", "ENGINE="+engine.Name).WithEnv(engine.Env...).Run(t)
	})
	require.Zero(t, built.ExitCode, "make images failed:\n%s%s", built.Stdout, built.Stderr)
	return engine
}

func functionNames(t *testing.T) []string {
	t.Helper()
	var names []string
	for line := range strings.Lines(tools.Kascade.Command(t, "fn", "--list").MustRun(t).Stdout) {
		names = append(names, strings.Fields(line)[0])
	}
	require.Contains(t, names, "label-propagator")
	return names
}

func render(t *testing.T, dir string, args ...string) objects.Set {
	t.Helper()
	return printed(t, tools.Kascade.Command(t, append([]string{"render"}, args...)...).In(dir))
}

func printed(t *testing.T, command tools.Command) objects.Set {
	t.Helper()
	return objects.Parse(t, command.MustRun(t).Stdout)
}

func teamOf(workload objects.Object) string {
	return workload.OnPods("labels", "team")
}
