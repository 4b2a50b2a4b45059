package ship_test

import (
	"encoding/json"
	"io"
	"log"
	"net/http/httptest"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/containers"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// These are the size limits for an image that holds kascade, and for an image that holds the smaller kascade-fn.
const maxFullImageBytes, maxMutatorImageBytes = 130_000_000, 15_000_000

type imageFacts struct {
	Size   int64
	RootFS struct{ Layers []string }
	Config struct {
		User   string
		Labels map[string]string
	}
}

func inspect(t *testing.T, engine containers.Engine, name string) imageFacts {
	t.Helper()
	return objects.Decode[[]imageFacts](t, engine.Command("image", "inspect", name).MustRun(t).Stdout)[0]
}

// confined runs an image with no network, no capabilities and a read-only root.
func confined(engine containers.Engine, user string, args ...string) tools.Command {
	flags := []string{"run", "--rm", "-i", "--pull=never", "--network=none", "--read-only", "--cap-drop=ALL", "--user=" + user}
	return engine.Command(append(flags, args...)...)
}

func TestEachFunctionHasAnImage(t *testing.T) {
	engine := withImages(t)
	fullLayers := inspect(t, engine, image("kascade")).RootFS.Layers
	mutatorLayers := inspect(t, engine, image("label-propagator")).RootFS.Layers
	require.Len(t, fullLayers, 1)
	require.Len(t, mutatorLayers, 1)

	for _, name := range append(functionNames(t), "kascade") {
		t.Run(name, func(t *testing.T) {
			layers, maxBytes := mutatorLayers, int64(maxMutatorImageBytes)
			if slices.Contains([]string{"kascade", "pipeline", "manifest-linter"}, name) {
				layers, maxBytes = fullLayers, maxFullImageBytes
			}
			facts := inspect(t, engine, image(name))
			assert.Equal(t, layers, facts.RootFS.Layers)
			assert.Less(t, facts.Size, maxBytes)
			assert.Equal(t, "65534:65534", facts.Config.User)
			assert.Equal(t, name, facts.Config.Labels["org.opencontainers.image.title"])
			assert.Equal(t, version, facts.Config.Labels["org.opencontainers.image.version"])
			assert.NotEmpty(t, facts.Config.Labels["org.opencontainers.image.description"])

			help := []string{"fn", name, "--help"}
			if name == "kascade" {
				help = []string{"--help"}
			}
			assert.Equal(t, tools.Kascade.Command(t, help...).MustRun(t).Stdout,
				confined(engine, "nobody", image(name), "--help").MustRun(t).Stdout)
		})
	}
}

func TestTheWholeProgramRendersInItsImage(t *testing.T) {
	dir := testfile.CopyOf(t, "pipelines", "kustomize")

	got := printed(t, confined(withImages(t), "nobody", "--volume="+dir+":/work:ro", image("kascade"), "render", "/work/container"))

	objects.RequireEqual(t, render(t, dir, "container"), got)
}

func TestPush(t *testing.T) {
	engine := containers.Find(t)
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	prefix, names := server.Listener.Addr().String()+"/platform", append(functionNames(t), "kascade")
	t.Cleanup(func() {
		for _, name := range names {
			tag := prefix + "/kascade/" + name + ":" + version
			engine.Command("rmi", tag, tag+"-"+runtime.GOARCH).Run(t)
		}
	})

	runMake(t, "push", "REGISTRY="+prefix, "INSECURE=1", "ENGINE="+engine.Name).WithEnv(engine.Env...).MustRun(t)

	for _, name := range names {
		response, err := server.Client().Get(server.URL + "/v2/platform/kascade/" + name + "/manifests/" + version)
		require.NoError(t, err)
		var index struct {
			Manifests []struct {
				Platform struct{ OS, Architecture string }
			}
		}
		require.NoError(t, json.NewDecoder(response.Body).Decode(&index))
		require.NoError(t, response.Body.Close())
		require.Len(t, index.Manifests, 1, name)
		assert.Equal(t, "linux/"+runtime.GOARCH, index.Manifests[0].Platform.OS+"/"+index.Manifests[0].Platform.Architecture)
	}
}

func TestMakeSaysWhatIsMissing(t *testing.T) {
	for message, args := range map[string][]string{
		"make push REGISTRY=":    {"push", "REGISTRY=localhost"},
		"apt-get install podman": {"images", "ARCHES=", "ENGINE=no-such-engine"},
	} {
		result := runMake(t, args...).Run(t)
		assert.NotZero(t, result.ExitCode)
		assert.Contains(t, result.Stderr, message)
	}
}
