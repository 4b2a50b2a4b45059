package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/fixture/testgit"
	"github.com/kascade/kascade/internal/source/remote/remotetest"
)

// run runs kascade in a folder, requires the given exit code, and returns stdout and stderr together.
func run(t *testing.T, code int, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "kascade", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	require.Equal(t, code, cmd.ProcessState.ExitCode(), "%v: %s", err, out)
	return string(out)
}

func deploymentOf(image string) string {
	return `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "` + image + `"}]}
`
}

func TestFetchLetsAPlanSeeIntoRemoteBases(t *testing.T) {
	remotetest.Isolate(t)
	server := remotetest.NewGitServer(t)
	gitHost, requests := remotetest.ServeCounting(t, server)
	site := remotetest.Serve(t, remotetest.Files{"1.yaml": deploymentOf("web:1"), "2.yaml": deploymentOf("web:2")})
	vendor, own := server.Repository(t, "vendor/web"), testgit.NewRepository(t, t.TempDir())
	use := func(version int) remotetest.Files {
		vendor.Commit(remotetest.Files{"deploy/kustomization.yaml": fmt.Sprintf("resources: [http://%s/%d.yaml]", site, version)})
		vendor.Git("tag", fmt.Sprintf("v%d.0.0", version))
		return remotetest.Files{"web/kustomization.yaml": fmt.Sprintf("resources: ['http://%s/vendor/web//deploy?ref=v%d.0.0']", gitHost, version)}
	}
	own.Commit(use(1))
	testfile.WriteAll(t, own.Dir, use(2))
	const cache = "--cache=cache" // GitLab CI can cache only a folder inside the repository.
	assert.Contains(t, run(t, 2, own.Dir, "plan", cache, "--base=HEAD"), "run kascade fetch")
	assert.Zero(t, requests.Load())

	out := run(t, 1, own.Dir, "fetch", cache, "--base=HEAD", "--allow-host", gitHost)
	assert.Contains(t, out, "the host "+site+" is not allowed")
	assert.Contains(t, out, "2 fetched, 0 already in the cache, 2 failed")
	assert.Contains(t, run(t, 0, own.Dir, "fetch", cache, "--base=HEAD"), "2 fetched, 2 already in the cache, 0 failed")

	requests.Store(0)
	assert.Contains(t, run(t, 0, own.Dir, "plan", cache, "--base=HEAD", "--fail-on=unknown", "--format=json"), `"effect": "restart"`)
	assert.Contains(t, run(t, 0, own.Dir, "lint", cache), "1 object")
	assert.Contains(t, run(t, 0, own.Dir, "render", cache, "web"), "web:2")
	assert.Zero(t, requests.Load())

	assert.Contains(t, run(t, 2, own.Dir, "render", "--allow-remote", "--allow-host", gitHost, "web"), "the host "+site+" is not allowed")
	assert.Contains(t, run(t, 0, own.Dir, "render", "--allow-remote", "--allow-host", gitHost, "--allow-host", site, "web"), "web:2")
}

func TestAPlanSeesAWorkloadInAnUnchangedRemoteBase(t *testing.T) {
	remotetest.Isolate(t)
	vendor, own := remotetest.NewGitServer(t).Repository(t, "vendor/web"), testgit.NewRepository(t, t.TempDir())
	vendor.Commit(remotetest.Files{
		"deploy/kustomization.yaml": "resources: [web.yaml]",
		"deploy/web.yaml":           strings.Replace(deploymentOf("web:1"), "image:", "envFrom: [{configMapRef: {name: settings}}], image:", 1),
	})
	settings := func(colour string) string {
		return "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: " + colour + "}}"
	}
	own.Commit(remotetest.Files{"web/kustomization.yaml": "resources: ['" + vendor.URL + "//deploy?ref=main']", "settings.yaml": settings("red")})
	testfile.Write(t, filepath.Join(own.Dir, "settings.yaml"), settings("blue"))
	run(t, 0, own.Dir, "fetch")
	assert.Contains(t, run(t, 0, own.Dir, "plan", "--base=HEAD"), "Deployment web will not restart for this")
}

func TestFetchResolvesAChartsRangeAgain(t *testing.T) {
	remotetest.Isolate(t)
	registry, own := remotetest.NewRegistry(t), testgit.NewRepository(t, t.TempDir())
	host, requests := remotetest.ServeCounting(t, registry)
	push := func(version string) {
		registry.Push(t, "charts/web", version, webChart(version).Archive(t))
	}
	use := func(version string) remotetest.Files {
		return remotetest.Files{"app/values.yaml": "", "app/Chart.yaml": fmt.Sprintf(
			"{apiVersion: v2, name: app, version: 1.0.0, dependencies: [{name: web, repository: 'oci://%s/charts', version: %s}]}", host, version)}
	}
	push("1.0.0")
	push("1.1.0")
	own.Commit(use("1.0.0"))
	testfile.WriteAll(t, own.Dir, use("1.x"))
	assert.Contains(t, run(t, 1, own.Dir, "plan", "--base=HEAD", "--fail-on=unknown"), "run kascade fetch")
	assert.Contains(t, run(t, 0, own.Dir, "fetch", "--base=HEAD"), "fetched oci://"+host+"/charts/web 1.x (1.1.0)")

	push("1.2.0")
	requests.Store(0)
	assert.Contains(t, run(t, 0, own.Dir, "plan", "--base=HEAD", "--fail-on=unknown"), "web:1.1.0")
	assert.Zero(t, requests.Load())
	assert.Contains(t, run(t, 0, own.Dir, "fetch", "--base=HEAD"), "1 fetched, 1 already in the cache, 0 failed")
	assert.Contains(t, run(t, 0, own.Dir, "plan", "--base=HEAD", "--fail-on=unknown"), "web:1.2.0")
}

func TestFetchFollowsApplicationsIntoOtherRepositories(t *testing.T) {
	remotetest.Isolate(t)
	registry, own := remotetest.NewRegistry(t), testgit.NewRepository(t, t.TempDir())
	vendor := remotetest.NewGitServer(t).Repository(t, "vendor/apps")
	application := func(name, source string) string {
		return "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: " + name + ", namespace: argocd}\n" +
			"spec: {project: default, destination: {name: in-cluster, namespace: shop}, source: {" + source + "}}\n"
	}
	release := func(version string) remotetest.Files {
		registry.Push(t, "charts/web", version, webChart(version).Archive(t))
		vendor.Commit(remotetest.Files{"deploy/web.yaml": application("web", "repoURL: '"+registry.Host+"/charts', chart: web, targetRevision: "+version)})
		vendor.Git("tag", "v"+version)
		return remotetest.Files{"root.yaml": application("root", "repoURL: '"+vendor.URL+"', path: deploy, targetRevision: v"+version)}
	}
	own.Commit(release("1.0.0"))
	testfile.WriteAll(t, own.Dir, release("2.0.0"))
	const cache = "--cache=.cache"
	assert.Contains(t, run(t, 1, own.Dir, "plan", cache, "--base=HEAD", "--fail-on=unknown"), "run kascade fetch")
	assert.Contains(t, run(t, 0, own.Dir, "fetch", cache, "--base=HEAD"), "4 fetched, 0 already in the cache, 0 failed")
	assert.Contains(t, run(t, 0, own.Dir, "plan", cache, "--base=HEAD", "--fail-on=unknown"), "web:2.0.0")
}

func TestFetchTakesTheLayerThatAnOCIRepositorySelects(t *testing.T) {
	remotetest.Isolate(t)
	registry, own := remotetest.NewRegistry(t), testgit.NewRepository(t, t.TempDir())
	layer := func(stage string) remotetest.Layer {
		return remotetest.Layer{MediaType: "application/x." + stage, Archive: remotetest.Files{"deploy/web.yaml": deploymentOf("web:" + stage)}.Archive(t)}
	}
	registry.PushLayers(t, "web", "1.0.0", layer("dev"), layer("prod"))
	use := func(settings string) remotetest.Files {
		return remotetest.Files{"flux.yaml": `apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: web, namespace: shop}
spec: {interval: 1m, url: "oci://` + registry.Host + `/web", ref: {tag: 1.0.0}, ` + settings + `}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: web, namespace: shop}
spec: {interval: 1m, prune: true, path: ./deploy, sourceRef: {kind: OCIRepository, name: web}}
`}
	}
	own.Commit(use(""))
	testfile.WriteAll(t, own.Dir, use("layerSelector: {mediaType: application/x.prod}"))
	assert.Contains(t, run(t, 1, own.Dir, "plan", "--base=HEAD", "--fail-on=unknown"), "run kascade fetch")
	assert.Contains(t, run(t, 0, own.Dir, "fetch", "--base=HEAD"), "2 fetched")
	assert.Contains(t, run(t, 0, own.Dir, "plan", "--base=HEAD", "--fail-on=unknown"), `"web:dev" → "web:prod"`)

	testfile.WriteAll(t, own.Dir, use("ignore: web.yaml, layerSelector: {operation: extract}"))
	assert.NotContains(t, run(t, 0, own.Dir, "units", "--objects", "--format=json"), "web:dev")
	testfile.WriteAll(t, own.Dir, use("ignore: web.yaml, layerSelector: {operation: copy}"))
	assert.Contains(t, run(t, 0, own.Dir, "units", "--objects", "--format=json"), "web:dev")

	testfile.WriteAll(t, own.Dir, use("layerSelector: {mediaType: application/x.test}"))
	assert.Contains(t, run(t, 1, own.Dir, "fetch"), `no layer of the media type "application/x.test"`)
}
