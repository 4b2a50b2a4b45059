package ship_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/containers"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/fixture/testgit"
)

const (
	module = "github.com/kascade/kascade"
	tag    = "v0.9.8"
)

// publish tags the files of this checkout in a new Git repository, and returns the environment
// in which Go fetches the module from there, as docs/install.md describes.
func publish(t *testing.T) []string {
	t.Helper()
	repository := t.TempDir()
	git := func(args ...string) {
		testgit.Run(t, testfile.Root(), append([]string{"--git-dir", repository}, args...)...)
	}
	git("init", "--bare")
	git("--work-tree=.", "add", "--all")
	git("--work-tree=.", "commit", "--message=Release")
	git("tag", tag)

	setting := func(name string) string {
		return strings.TrimSpace(tools.Command{Path: "go", Args: []string{"env", name}}.MustRun(t).Stdout)
	}
	return []string{
		"GOPRIVATE=" + module, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		// A temporary module cache keeps the made-up tag out of this machine's cache. The machine's cache acts as a proxy,
		// so the other modules are not downloaded again.
		"GOMODCACHE=" + t.TempDir(), "GOSUMDB=off",
		"GOPROXY=file://" + filepath.Join(setting("GOMODCACHE"), "cache", "download") + "," + setting("GOPROXY"),
		// With -trimpath, Go can reuse its build cache although the modules are unpacked in another folder.
		"GOFLAGS=" + setting("GOFLAGS") + " -trimpath -modcacherw", "CGO_ENABLED=0",
	}
}

// TestGoInstall unpacks every module and compiles all of kascade again, so it has a make target of its own.
func TestGoInstall(t *testing.T) {
	bin := t.TempDir()

	tools.Command{Path: "go", Args: []string{"install", module + "/cmd/...@" + tag}, Env: publish(t)}.In(bin).WithEnv("GOBIN=" + bin).MustRun(t)

	for name, requireWorks := range programs {
		requireWorks(t, filepath.Join(bin, name), tag)
	}
}

func TestANewModuleGetsTheSDKFromAGitURL(t *testing.T) {
	env, dir := publish(t), testfile.CopyOf(t, "examples", "pool-placer")
	goCommand := func(args ...string) tools.Command { return tools.Command{Path: "go", Args: args, Env: env, Dir: dir} }

	goCommand("mod", "init", "example.com/pool-placer").MustRun(t)
	goCommand("get", module+"@"+tag).MustRun(t)
	goCommand("mod", "tidy").MustRun(t)

	// Editors run "go list -m all". It fails if one of Kubernetes' modules is required only at v0.0.0, which does not exist.
	assert.Contains(t, goCommand("list", "-m", "all").MustRun(t).Stdout, module+" "+tag+"\n")
	assert.NotRegexp(t, `k8s\.io/kubernetes|helm\.sh`, testfile.Read(t, dir, "go.mod"))
	goCommand("build", "-o", "pool-placer").WithEnv("GOOS=linux").MustRun(t)
	requirePlacesPodsFromAnImage(t, dir)
}

// requirePlacesPodsFromAnImage builds the example's Dockerfile, and runs the image under kpt, kustomize and kascade render.
func requirePlacesPodsFromAnImage(t *testing.T, dir string) {
	t.Helper()
	const name = "localhost/example/pool-placer:v1"
	engine := containers.Find(t)
	engine.Build(t, name, dir)
	testfile.Edit(t, filepath.Join(dir, "placer.yaml"), "exec: {path: ./pool-placer}", "container: {image: '"+name+"'}")

	for _, command := range []tools.Command{
		tools.Kpt.Command(t, "fn", "eval", "shop", "--image", name, neverPull, "--output", "unwrap"),
		tools.Kustomize.Command(t, "build", "--enable-alpha-plugins"),
		tools.Kascade.Command(t, "render", "--allow-exec"),
	} {
		cart := printed(t, command.In(dir).WithEnv(engine.Env...)).Find(t, "Deployment shop/cart")
		require.Equal(t, "fast", cart.Text("spec", "template", "spec", "nodeSelector", "example.com/pool"), "%s", command)
	}
}
