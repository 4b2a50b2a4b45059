package step

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/subprocess"
	"github.com/kascade/kascade/internal/workspace"
)

// runtimeVariable chooses the container engine, as it does for kpt.
const runtimeVariable = "KRM_FN_RUNTIME"

// Mount is a folder or file that a container asks to see.
type Mount struct {
	Type, Source, Target string
	Writable             bool
}

// imageName matches a text that is safe to pass as an image. It allows no leading dash, which docker or podman would read
// as a flag.
var imageName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:/@-]*$`)

// containerProcess returns the engine's command for a step.
func containerProcess(d Declaration) (subprocess.Program, error) {
	name := "kascade-" + strings.ToLower(rand.Text())
	arguments, err := containerArguments(d, name)
	if err != nil {
		return subprocess.Program{}, err
	}
	engine, err := findEngine()
	if err != nil {
		return subprocess.Program{}, d.errorf("%s cannot run: %v", d, err)
	}
	return subprocess.Program{Path: engine, Arguments: arguments, Abandon: func() { removeContainer(engine, name) }}, nil
}

func findEngine() (string, error) {
	engines := []string{"docker", "podman"}
	if chosen := strings.ToLower(os.Getenv(runtimeVariable)); chosen != "" {
		if !slices.Contains(engines, chosen) {
			return "", diag.Errorf("%s is %q; set it to docker or podman", runtimeVariable, chosen)
		}
		engines = []string{chosen}
	}
	for _, engine := range engines {
		if path, err := exec.LookPath(engine); err == nil {
			return path, nil
		}
	}
	return "", diag.Errorf("no %s is on PATH; install it", strings.Join(engines, " or "))
}

func containerArguments(d Declaration, name string) ([]string, error) {
	if !imageName.MatchString(d.Image) {
		return nil, d.errorf("%q is not an image name; write it as registry/path:tag", d.Image)
	}
	if d.Network {
		return nil, d.errorf("%s asks for the network, which kascade never gives a container; remove network, or declare the function as exec", d)
	}
	arguments := []string{
		"run", "--rm", "--interactive", "--name=" + name,
		"--network=none", "--user=nobody", "--security-opt=no-new-privileges",
	}
	for _, variable := range d.Env {
		arguments = append(arguments, "--env="+variable)
	}
	for _, mount := range d.Mounts {
		option, err := mount.option(d.Dir)
		if err != nil {
			return nil, d.errorf("%s cannot mount %q: %v", d, mount.Source, err)
		}
		arguments = append(arguments, option)
	}
	return append(arguments, d.Image), nil
}

func (m Mount) option(dir string) (string, error) {
	if m.Type != "bind" {
		return "", diag.Errorf("only bind mounts are supported; set type to bind")
	}
	source := workspace.Resolve(filepath.Join(dir, m.Source))
	if filepath.IsAbs(m.Source) || !workspace.Contains(workspace.Resolve(dir), source) {
		return "", diag.Errorf("it is outside the folder that declares the function; give a relative path inside it")
	}
	if _, err := os.Stat(source); err != nil {
		return "", diag.Errorf("it cannot be found; correct the path, which starts at the folder that declares the function")
	}
	// These characters would end the path within --mount, and let the rest be read as another mount option.
	if strings.ContainsAny(source+m.Target, ",\"\n") {
		return "", diag.Errorf("a path has a comma, a quote or a line break; rename it")
	}
	option := "--mount=type=bind,source=" + source + ",target=" + m.Target
	if !m.Writable {
		option += ",readonly"
	}
	return option, nil
}

// removeContainer kills and removes a container. Killing the docker or podman client is not enough, since the container
// would keep running.
func removeContainer(engine, name string) {
	const limit = 30 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	// The errors are ignored, since both commands fail if the container is already gone. kill comes first because
	// Podman's rm would wait ten seconds for the container to stop.
	_ = exec.CommandContext(ctx, engine, "kill", name).Run()
	_ = exec.CommandContext(ctx, engine, "rm", "--force", name).Run()
}
