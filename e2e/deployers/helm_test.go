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
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// Each txtar archive has a chart in app/, and also holds the chart's dependencies, so helm needs no network.
func TestChartsEqualHelmTemplate(t *testing.T) {
	for _, archive := range testfile.Glob(t, "testdata/helm/*.txtar") {
		t.Run(strings.TrimSuffix(filepath.Base(archive), ".txtar"), func(t *testing.T) {
			t.Parallel()
			compareChart(t, scenario.Unpack(t, archive))
		})
	}
}

func TestChartSavedOnWindowsEqualsHelmTemplate(t *testing.T) {
	dir := scenario.Unpack(t, "testdata/helm/workload.txtar")
	for _, name := range []string{"Chart.yaml", "values.yaml", "templates/web.yaml", "templates/_helpers.tpl"} {
		text := "\uFEFF" + strings.ReplaceAll(testfile.Read(t, dir, "app", name), "\n", "\r\n")
		testfile.Write(t, filepath.Join(dir, "app", name), text)
	}
	compareChart(t, dir)
}

func TestLinkedChartEqualsHelmTemplate(t *testing.T) {
	dir := scenario.Unpack(t, "testdata/helm/subchart.txtar")
	require.NoError(t, os.Rename(filepath.Join(dir, "app/charts/folder"), filepath.Join(dir, "db")))
	require.NoError(t, os.Symlink("../../db", filepath.Join(dir, "app/charts/link")))
	compareChart(t, dir)
}

// compareChart checks that kascade gives the objects that helm template gives. If the chart has file:// dependencies,
// kascade runs twice: before and after helm packs them into charts/.
func compareChart(t *testing.T, dir string) {
	t.Helper()
	home := t.TempDir()
	helm := func(args ...string) string {
		return tools.Helm.Command(t, args...).In(dir).WithHelmHome(home).MustRun(t).Stdout
	}
	unit, template := "app", []string{"template", "app", "app", "--namespace", "default", "--include-crds", "--kube-version", "1.37.0"}
	if _, err := os.Stat(filepath.Join(dir, "app/values-prod.yaml")); err == nil {
		unit, template = "app/values-prod.yaml", append(template, "--values", "app/values-prod.yaml")
	}
	got := []objects.Set{buildUnits(t, dir).objectsOf(t, unit)}
	if strings.Contains(helm("dependency", "list", "app"), "file://") {
		helm("dependency", "build", "--skip-refresh", "app")
		got = append(got, buildUnits(t, dir).objectsOf(t, unit))
	}
	want := objects.Parse(t, helm(template...))
	for _, set := range got {
		objects.RequireEqual(t, want, set)
	}
}
