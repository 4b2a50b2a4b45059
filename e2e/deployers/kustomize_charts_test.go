package deployers

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/scenario"
)

// kustomize needs --enable-helm and the helm program for these charts. kascade must give the same objects without that flag.
func TestChartsInKustomizationsEqualKustomizeBuild(t *testing.T) {
	dir := scenario.Unpack(t, "testdata/kustomize-charts.txtar")
	cases, err := os.ReadDir(filepath.Join(dir, "cases"))
	require.NoError(t, err)
	require.NotEmpty(t, cases)
	for _, c := range cases {
		t.Run(c.Name(), func(t *testing.T) {
			t.Parallel()
			unit := "cases/" + c.Name()
			kustomize := tools.Kustomize.Command(t, "build", "--enable-helm", "--load-restrictor=LoadRestrictionsNone", unit)
			want := objects.Parse(t, kustomize.In(dir).WithOnPath(t, tools.Helm).MustRun(t).Stdout)
			objects.RequireEqual(t, want, buildUnits(t, dir, "--load-restrictor=LoadRestrictionsNone", unit).objectsOf(t, unit))
		})
	}
}
