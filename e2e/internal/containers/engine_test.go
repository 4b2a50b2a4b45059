package containers

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

const painterImage = "localhost/kascade-test/painter:v0.1.0"

func TestHostsRunAScratchImage(t *testing.T) {
	engine := Find(t)
	engine.BuildProgram(t, painterImage, "testdata/painter/main.go")
	door := testfile.Read(t, "testdata/kustomization/door.yaml")

	for name, command := range map[string]tools.Command{
		"engine":    engine.Command("run", "--rm", "-i", "--network=none", "--user=nobody", "--read-only", painterImage),
		"kpt":       tools.Kpt.Command(t, "fn", "eval", "-", "--image", painterImage, "--image-pull-policy=never"),
		"kustomize": tools.Kustomize.Command(t, "build", "--enable-alpha-plugins", "testdata/kustomization"),
	} {
		t.Run(name, func(t *testing.T) {
			result := command.WithEnv(engine.Env...).WithStdin(door).MustRun(t)
			assert.Contains(t, result.Stdout, "colour: blue")
		})
	}
}

func TestMissingEngineSaysHowToInstallOne(t *testing.T) {
	t.Setenv("PATH", t.TempDir())

	_, err := firstWorking(t)

	require.ErrorContains(t, err, "apt-get install podman runc")
}
