package argocd_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/workspace"
)

const web = "-- web/map.yaml --\n{apiVersion: v1, kind: ConfigMap, metadata: {name: web}}\n"

func application(name, metadata, spec string) string {
	return "-- argocd/" + name + ".yaml --\napiVersion: argoproj.io/v1alpha1\nkind: Application\n" +
		"metadata: {name: " + name + ", " + metadata + "}\nspec: {" + spec + "}\n"
}

func TestPolicy(t *testing.T) {
	const finalizer = "finalizers: [resources-finalizer.argocd.argoproj.io/background]"
	for name, c := range map[string]struct {
		metadata, spec string
		want           syncpolicy.Policy
	}{
		"manual":       {want: syncpolicy.Policy{Manual: true}},
		"automated":    {spec: "syncPolicy: {automated: {}}", want: syncpolicy.Policy{KeepsWhenEmpty: true}},
		"switched off": {spec: "syncPolicy: {automated: {enabled: false, prune: true}}", want: syncpolicy.Policy{Manual: true}},
		"deletes all":  {finalizer, "syncPolicy: {automated: {prune: true, allowEmpty: true}}", syncpolicy.Policy{Prunes: true, Cascades: true}},
		"options": {
			finalizer, "syncPolicy: {automated: {prune: true}, syncOptions: [Prune=false, Delete=false, ServerSideApply=true]}",
			syncpolicy.Policy{KeepsWhenEmpty: true, ServerSide: true},
		},
		"replaces": {
			"", "syncPolicy: {syncOptions: [Replace=true, Force=true, ServerSideApply=true]}",
			syncpolicy.Policy{Manual: true, Replaces: true},
		},
		"skipped": {`annotations: {argocd.argoproj.io/skip-reconcile: "true"}`, "", syncpolicy.Policy{Manual: true, Suspended: true}},
		"ignores": {
			"", "ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}], syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}",
			syncpolicy.Policy{Manual: true, RespectsIgnored: true, Ignored: []syncpolicy.IgnoreRule{{Group: "apps", Kind: "Deployment", JSONPointers: []string{"/spec/replicas"}}}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.want.Tool = syncpolicy.ArgoCD
			units := deployed(t, web+application("web", c.metadata, "source: {repoURL: $REPO, path: web}, "+c.spec))
			assert.Equal(t, c.want, units[0].Deployment.Policy)
		})
	}
}

func TestAClusterHasOneName(t *testing.T) {
	const secret = "-- clusters.yaml --\napiVersion: v1\nkind: Secret\nmetadata: {name: s, labels: {argocd.argoproj.io/secret-type: cluster}}\n" +
		"data: {name: d2VzdA==, server: aHR0cHM6Ly93ZXN0LmV4YW1wbGUuY29t}\n"
	for destination, want := range map[string]string{
		"name: in-cluster": "", `server: "https://kubernetes.default.svc"`: "", "name: east": "east",
		`server: "https://east.example.com/"`: "east", `server: "https://west.example.com"`: "west",
		`server: "https://me:word@north.example.com:6443"`: "north.example.com", `server: "https://proxy.example.com/c/7"`: "proxy.example.com/c/7",
	} {
		archive := web + secret + application("web", "", "source: {repoURL: $REPO, path: web}, destination: {"+destination+"}")
		assert.Equal(t, want, deployed(t, archive, deploy.Cluster{Name: "east", Server: "https://east.example.com"})[0].Cluster, destination)
	}
}

func TestAFolderIsBuiltOnceUnlessTheNameCounts(t *testing.T) {
	archive := web + "-- chart/Chart.yaml --\n{apiVersion: v2, name: chart, version: 1.0.0}\n"
	for name, path := range map[string]string{"a": "web", "b": "web", "c": "chart", "d": "chart"} {
		archive += application(name, "", "source: {repoURL: $REPO, path: "+path+"}")
	}
	units := deployed(t, archive)
	assert.Same(t, units[0].Work, units[1].Work)
	assert.NotSame(t, units[2].Work, units[3].Work)
}

func TestAValuesFileOfHelmSecretsIsAnInput(t *testing.T) {
	for _, name := range []string{"secrets://../envs/prod.yaml", "secrets+age-import:///keys/age.txt?../envs/prod.yaml"} {
		t.Run(name, func(t *testing.T) {
			files := "-- chart/Chart.yaml --\n{apiVersion: v2, name: db, version: 1.0.0}\n-- envs/prod.yaml --\nsize: 1\n"
			unit := deployed(t, files+application("db", "", `source: {repoURL: $REPO, path: chart, helm: {valueFiles: ["`+name+`"]}}`))[0]
			assert.Contains(t, unit.Build().Reason(), "only the Helm plugin helm-secrets can decrypt the values in ../envs/prod.yaml")
			assert.Contains(t, unit.Survey().Inputs, workspace.Input{Aspect: workspace.Content, Path: workspace.Resolve("envs/prod.yaml")})
		})
	}
}

func TestAnOCIAddressNamesTheWholeArtifact(t *testing.T) {
	unit := deployed(t, application("db", "", `source: {repoURL: "oci://registry.example.com/charts/db", chart: db, targetRevision: 1.4.2}`))[0]
	assert.Equal(t, "the artifact oci://registry.example.com/charts/db is not in the cache; run kascade fetch", unit.Build().Reason())
}

func TestAChartOutOfReachLeavesOutOnlyItself(t *testing.T) {
	unit := deployed(t, web+"-- values/db.yaml --\nsize: 1\n"+application("db", "", `sources: [
  {repoURL: registry.example.com/charts, chart: db, targetRevision: 1.4.2, helm: {valueFiles: [$own/values/db.yaml]}},
  {repoURL: $REPO, ref: own}, {repoURL: $REPO, path: web}]`))[0]
	assert.Equal(t, "1.4.2", unit.Deployment.Version)
	assert.Len(t, unit.Build().Objects, 1)
	require.Len(t, unit.Build().Omitted, 1)
	assert.Equal(t, "the chart oci://registry.example.com/charts/db is not in the cache; run kascade fetch", unit.Build().Omitted[0].Text())
	assert.Contains(t, unit.Survey().Inputs, workspace.Input{Aspect: workspace.Content, Path: workspace.Resolve("values/db.yaml")})
}

func TestWhatCannotBeBuilt(t *testing.T) {
	const files = web + "-- chart/Chart.yaml --\n{apiVersion: v2, name: chart, version: 1.0.0}\n" +
		"-- leak/main.jsonnet --\nimport '../../outside.yaml'\n-- loop/main.jsonnet --\nlocal f(n) = f(n + 1) + 1;\nf(0)\n"
	for source, want := range map[string]string{
		"path: web, targetRevision: 1.2":                           "the field source.targetRevision has the wrong type (number)",
		"path: web, targetRevision: v1.2.0":                        "is not in the cache",
		"path: web, plugin: {name: vault}":                         "the plugin vault builds this folder",
		"path: web, kustomize: {namePrefix: a-}":                   "this folder has no kustomization",
		`path: web, directory: {include: "[a"}`:                    "directory.include is not a pattern",
		"path: chart, helm: {values: '[secret'}":                   "Helm values are not a map in YAML; correct",
		"path: chart, helm: {valueFiles: [$values/a.yaml]}":        "no source has that ref",
		"path: chart, helm: {valueFiles: [../../outside.yaml]}":    "leads outside the repository",
		"path: chart, helm: {fileParameters: [path: /../outside]}": "leads outside the repository",
		"path: leak": "the import ../../outside.yaml is not in the repository",
		"path: loop": "loop/main.jsonnet:1: the Jsonnet fails: max stack frames exceeded",
	} {
		assert.ErrorContains(t, deployed(t, files+application("web", "", "source: {repoURL: $REPO, "+source+"}"))[0].Build().Err, want, source)
	}
}

func TestAHydratorIsBuiltFromItsDrySource(t *testing.T) {
	unit := deployed(t, web+application("web", "", "sourceHydrator: {drySource: {repoURL: $REPO, path: web}, syncSource: {targetBranch: prod, path: out}}"))[0]
	require.Len(t, unit.Build().Objects, 1)
	assert.Equal(t, "web/map.yaml", unit.Build().Objects[0].File())
}

func TestTheSidecarClaimsAKptfileBesideAKustomization(t *testing.T) {
	const files = web + `-- web/kustomization.yaml --
resources: [map.yaml]
-- web/Kptfile --
apiVersion: kpt.dev/v1
kind: Kptfile
metadata: {name: web}
pipeline: {mutators: [{exec: kascade no-such-function}]}
`
	claimed := deployed(t, files+application("web", "", "source: {repoURL: $REPO, path: web}"))[0]
	require.ErrorContains(t, claimed.Build().Err, "no-such-function", "the Kptfile's pipeline must be read")

	named := deployed(t, files+application("web", "", "source: {repoURL: $REPO, path: web, kustomize: {namePrefix: a-}}"))[0]
	require.NoError(t, named.Build().Err)
	assert.Equal(t, "a-web", named.Build().Objects[0].Name())
}
