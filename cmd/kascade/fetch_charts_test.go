package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/fixture/testgit"
	"github.com/kascade/kascade/internal/source/remote/remotetest"
)

func webChart(version string) remotetest.Files {
	return remotetest.Files{
		"web/Chart.yaml":         "{apiVersion: v2, name: web, version: " + version + "}",
		"web/values.yaml":        "tier: front\n",
		"web/values-broken.yaml": "tier: bad value!\n",
		"web/templates/web.yaml": strings.Replace(deploymentOf("web:{{ .Chart.Version }}"),
			"metadata: {name: web}", "metadata:\n  name: web\n  labels:\n    tier: {{ .Values.tier }}", 1),
	}
}

func webRepository(t *testing.T, versions ...string) remotetest.Files {
	t.Helper()
	return remotetest.ChartRepository("web", func(version string) string { return webChart(version).Archive(t) }, versions...)
}

func TestCachedChartsAreLintedAndPlanned(t *testing.T) {
	registry := remotetest.NewRegistry(t)
	for _, version := range []string{"1.0.0", "2.0.0"} {
		registry.Push(t, "charts/web", version, webChart(version).Archive(t))
	}
	ociHost, ociRequests := remotetest.ServeCounting(t, registry)
	httpHost, httpRequests := remotetest.ServeCounting(t, webRepository(t, "1.0.0", "2.0.0"))
	const (
		release   = "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: web, namespace: shop}\nspec:\n  interval: 1h\n  values: {tier: TIER}\n"
		source    = "apiVersion: source.toolkit.fluxcd.io/v1\nmetadata: {name: web, namespace: shop}\n"
		fromIndex = release + "  chart: {spec: {chart: web, version: VERSION, sourceRef: {kind: HelmRepository, name: web}}}\n"
	)
	for name, c := range map[string]struct{ file, text string }{
		"HelmRepository":     {"web.yaml", source + "kind: HelmRepository\nspec: {url: 'http://" + httpHost + "'}\n" + fromIndex},
		"OCI HelmRepository": {"web.yaml", source + "kind: HelmRepository\nspec: {type: oci, url: 'oci://" + ociHost + "/charts'}\n" + fromIndex},
		"OCIRepository": {"web.yaml", source + "kind: OCIRepository\nspec: {interval: 1h, url: 'oci://" + ociHost + "/charts/web', ref: {tag: VERSION}}\n" +
			release + "  chartRef: {kind: OCIRepository, name: web}\n"},
		"helmCharts":     {"kustomization.yaml", "helmCharts: [{name: web, version: VERSION, repo: 'http://" + httpHost + "', valuesInline: {tier: TIER}}]"},
		"OCI helmCharts": {"kustomization.yaml", "helmCharts: [{name: web, version: VERSION, repo: 'oci://" + ociHost + "/charts', valuesInline: {tier: TIER}}]"},
	} {
		t.Run(name, func(t *testing.T) {
			home := remotetest.Isolate(t)
			own := testgit.NewRepository(t, t.TempDir())
			use := func(version, tier string) remotetest.Files {
				return remotetest.Files{"app/" + c.file: strings.NewReplacer("VERSION", version, "TIER", tier).Replace(c.text)}
			}
			own.Commit(use("1.0.0", "back"))
			testfile.WriteAll(t, own.Dir, use("2.0.0", "back"))
			assert.Contains(t, run(t, 1, own.Dir, "plan", "--partial", "--base=HEAD", "--fail-on=unknown"), "(1.0.0 → 2.0.0)")
			assert.Contains(t, run(t, 0, own.Dir, "fetch", "--base=HEAD"), "2 fetched, 0 already in the cache, 0 failed")

			requests := ociRequests.Load() + httpRequests.Load()
			out := run(t, 0, own.Dir, "plan", "--base=HEAD", "--fail-on=unknown")
			assert.Contains(t, out, "restart Deployment")
			assert.Contains(t, out, `"web:1.0.0" → "web:2.0.0"`)
			assert.NotContains(t, out, home, "a path in the cache means nothing to the reader")
			assert.Contains(t, run(t, 0, own.Dir, "lint"), "0 errors and 0 warnings")

			testfile.WriteAll(t, own.Dir, use("1.0.0", "bad value!"))
			assert.Contains(t, run(t, 0, own.Dir, "plan", "--base=HEAD", "--fail-on=unknown"), `metadata.labels.tier: "back" → "bad value!"`)
			out = run(t, 1, own.Dir, "lint")
			assert.Contains(t, out, "[label-value]")
			assert.NotContains(t, out, home)
			assert.Equal(t, requests, ociRequests.Load()+httpRequests.Load())
		})
	}
}

func TestAKustomizationTakesValuesFromItsCachedChart(t *testing.T) {
	remotetest.Isolate(t)
	dir, host := t.TempDir(), remotetest.Serve(t, webRepository(t, "1.0.0"))
	testfile.WriteAll(t, dir, map[string]string{
		"kustomization.yaml": "helmCharts: [{name: web, version: 1.0.0, repo: 'http://" + host + "', valuesFile: charts/web-1.0.0/web/values-broken.yaml}]",
	})
	assert.Contains(t, run(t, 2, dir, "lint"), "run kascade fetch")
	run(t, 0, dir, "fetch")
	assert.Contains(t, run(t, 1, dir, "lint"), "values-broken.yaml:1")
	assert.NoDirExists(t, dir+"/charts")
}
