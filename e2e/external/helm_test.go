package external_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/scenario"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

func renderWithHelm(t *testing.T, dir string) tools.Command {
	t.Helper()
	return tools.Kascade.Command(t, "render", "--enable-helm", dir).WithOnPath(t, tools.Helm)
}

func TestALocalChartGivesWhatKustomizeGives(t *testing.T) {
	dir := filepath.Join(scenario.Unpack(t, "testdata/helm.txtar"), "local")
	kustomize := tools.Kustomize.Command(t, "build", "--enable-helm", "--enable-alpha-plugins", "--enable-exec", dir)
	want := objects.Parse(t, kustomize.WithOnPath(t, tools.Helm, tools.Kascade).MustRun(t).Stdout)

	got := objects.Parse(t, renderWithHelm(t, dir).MustRun(t).Stdout)

	objects.RequireEqual(t, want, got)
	web := got.Find(t, "Deployment prod-shop")
	assert.EqualValues(t, 3, web.Get("spec", "replicas"))
	assert.NotEmpty(t, web.OnPods("annotations", "kascade.dev/config-checksum"))
}

func TestAChartIsPulledIntoTheKustomizationsFolder(t *testing.T) {
	dir, site := scenario.Unpack(t, "testdata/helm.txtar"), t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(site)))
	defer server.Close()
	tools.Helm.Command(t, "package", "--destination", site, "local/charts/web").In(dir).MustRun(t)
	tools.Helm.Command(t, "repo", "index", "--url", server.URL, site).MustRun(t)
	testfile.Write(t, filepath.Join(dir, "kustomization.yaml"),
		"helmCharts: [{name: web, version: 1.0.0, repo: '"+server.URL+"', releaseName: shop, valuesInline: {greeting: pulled}}]")

	got := objects.Parse(t, renderWithHelm(t, dir).MustRun(t).Stdout)

	assert.Equal(t, "pulled", got.Find(t, "ConfigMap shop").Text("data", "greeting"))
	assert.DirExists(t, filepath.Join(dir, "charts", "web-1.0.0", "web"))
}

func TestHelmsFailuresAreExplained(t *testing.T) {
	dir := scenario.Unpack(t, "testdata/helm.txtar")
	failing := renderWithHelm(t, "no-greeting")
	failing.Args = append(failing.Args, "--load-restrictor=LoadRestrictionsNone")
	for want, command := range map[string]tools.Command{
		`^error: no-greeting/kustomization.yaml: helm failed: .*web/templates/web.yaml:6.*set a greeting\n$`: failing,
		`^error: local/kustomization.yaml: .*helm is not on PATH; install`:                                   renderWithHelm(t, "local").WithEnv("PATH="),
	} {
		result := command.In(dir).Run(t)
		assert.Equal(t, 2, result.ExitCode)
		assert.Empty(t, result.Stdout)
		assert.Regexp(t, want, result.Stderr)
	}
}

func TestHelmGetsTheVersionsThatAnApplicationGives(t *testing.T) {
	dir := scenario.Unpack(t, "testdata/application.txtar")

	units := tools.Kascade.Command(t, "units", "--enable-helm", "--objects", "--format=json").WithOnPath(t, tools.Helm).In(dir).MustRun(t)

	assert.Contains(t, units.Stdout, `"sees": "v1.27.0 true"`)
}
