package deployers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/scenario"
)

func TestKustomizationsEqualFluxBuild(t *testing.T) {
	dir := scenario.Unpack(t, "testdata/flux.txtar")
	built := buildUnits(t, dir)
	cases, err := os.ReadDir(filepath.Join(dir, "cluster"))
	require.NoError(t, err)
	require.NotEmpty(t, cases)
	// flux edits the folder while it builds, so the cases run one at a time.
	for _, file := range cases {
		name := strings.TrimSuffix(file.Name(), ".yaml")
		t.Run(name, func(t *testing.T) {
			got := built.objectsOf(t, "Kustomization flux-system/"+name)
			want := fluxBuild(t, dir, name)
			if strings.HasSuffix(name, "-empty") {
				require.Empty(t, want)
				require.Empty(t, got)
				return
			}
			objects.RequireEqual(t, want, got)
		})
	}
}

// fluxBuild returns a case's objects without the labels that name their Kustomization, which kascade does not add.
func fluxBuild(t *testing.T, dir, name string) objects.Set {
	t.Helper()
	file := filepath.Join(dir, "cluster", name+".yaml")
	path := filepath.Join(dir, objects.Read(t, file)[0].Text("spec", "path"))
	build := tools.Flux.Command(t, "build", "kustomization", name, "--dry-run", "--kustomization-file", file, "--path", path)
	built := objects.Parse(t, build.In(dir).WithEnv("KUBECONFIG="+os.DevNull).MustRun(t).Stdout)
	for _, object := range built {
		object.Drop("labels", "kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace")
	}
	return built
}
