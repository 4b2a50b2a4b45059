package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/fixture/testgit"
	"github.com/kascade/kascade/internal/source/remote/remotetest"
)

func TestCIFormatsShowAFetchedFaultInTheFileThatAsksForIt(t *testing.T) {
	remotetest.Isolate(t)
	broken := func(name string) string { return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}\n" }
	registry, own := remotetest.NewRegistry(t), testgit.NewRepository(t, t.TempDir())
	registry.Push(t, "charts/web", "1.0.0", remotetest.Files{
		"web/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}", "web/templates/web.yaml": broken("Chart"),
	}.Archive(t))
	site := remotetest.Serve(t, remotetest.Files{"base.yaml": broken("Base")})
	own.Commit(remotetest.Files{
		"application.yaml": "# The shop.\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: web, namespace: argocd}\n" +
			"spec: {destination: {name: in-cluster, namespace: shop}, source: {repoURL: '" + registry.Host + "/charts', chart: web, targetRevision: 1.0.0}}\n",
		"overlay/kustomization.yaml": "resources: [http://" + site + "/base.yaml]",
		"umbrella/values.yaml":       "",
		"umbrella/Chart.yaml":        "{apiVersion: v2, name: app, version: 1.0.0, dependencies: [{name: web, repository: 'oci://" + registry.Host + "/charts', version: 1.0.0}]}",
	})
	for _, cache := range []string{t.TempDir(), ".cache"} {
		run(t, 0, own.Dir, "fetch", "--cache", cache)
		annotations, sarif := run(t, 1, own.Dir, "lint", "--cache", cache, "--format=github"), run(t, 1, own.Dir, "lint", "--cache", cache, "--format=sarif")
		junit := run(t, 1, own.Dir, "lint", "--cache", cache, "--format=junit")
		for _, file := range []string{"application.yaml", "overlay/kustomization.yaml", "umbrella/Chart.yaml"} {
			assert.Contains(t, annotations, "::error file="+file+",")
			assert.Contains(t, junit, ` file="`+file+`"`)
			assert.Contains(t, sarif, `"uri": "`+file+`"`)
		}
		assert.Contains(t, annotations, "file=application.yaml,line=2,")
		assert.Contains(t, annotations, "(at line 1 of base.yaml)")
		assert.NotContains(t, annotations+sarif, cache)
		assert.NotContains(t, annotations+sarif, site)
	}
}
