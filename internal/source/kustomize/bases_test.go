package kustomize

import (
	"cmp"
	"log"
	"maps"
	"net/http"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/source/remote/remotetest"
	"github.com/kascade/kascade/internal/step"
	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

const readsSettings = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers: [{name: web, image: web, args: [$(MODE)], envFrom: [{configMapRef: {name: settings}}]}]
`

// twoOverlays has two overlays, first and second, on one base. The base generates a ConfigMap, and adds a prefix to every
// name.
var twoOverlays = remotetest.Files{
	"leaf/kustomization.yaml":   "resources: [web.yaml]",
	"leaf/web.yaml":             readsSettings,
	"base/kustomization.yaml":   "{resources: [../leaf], namePrefix: base-, configMapGenerator: [{name: settings, literals: [mode=fast]}]}",
	"first/kustomization.yaml":  "{resources: [../base], namespace: first, images: [{name: web, newTag: '1'}]}",
	"second/kustomization.yaml": "{resources: [../base], nameSuffix: -second, configMapGenerator: [{name: settings, behavior: merge, literals: [a=b]}]}",
}

// outcome is all that a user can see of a build.
type outcome struct {
	Objects, Notes []string
	Inputs         []workspace.Input
	Err            error
}

func outcomeOf(t *testing.T, workers *worker.Pool, dir string, options Options) (o outcome) {
	t.Helper()
	// Each call uses a new file system value. Workers cache what they read from one, and would miss the test's edits.
	built, err := (&Index{Files: &workspace.Workspace{FS: workspace.Remember(workspace.Disk{})}}).Build(t.Context(), workers, dir, options)
	for _, object := range built.Objects {
		o.Objects = append(o.Objects, object.Root().Position().String()+" "+string(object.Node().JSON()))
	}
	for _, note := range built.Notes {
		o.Notes = append(o.Notes, note.Error())
	}
	o.Inputs, o.Err = built.Inputs, err
	return o
}

// twoBuilds describes two builds that follow each other in one worker.
type twoBuilds struct {
	// files are added to twoOverlays before the first build. edits are written after that build.
	files, edits remotetest.Files
	first        Options
	// second is the folder of the second build, if that is not the overlay "second".
	second            string
	firstFails, fails bool
}

// casesOfReuse returns pairs of builds in which the second may reuse a base from the first. cache is a folder that holds a
// fetched remote patch.
func casesOfReuse(cache string) map[string]twoBuilds {
	return map[string]twoBuilds{
		"the same base":              {},
		"an edited file":             {edits: remotetest.Files{"leaf/web.yaml": readsSettings + "      hostNetwork: true\n"}},
		"an edited base":             {edits: remotetest.Files{"base/kustomization.yaml": "{resources: [../leaf], configMapGenerator: [{name: settings}]}"}},
		"a second kustomization":     {edits: remotetest.Files{"leaf/Kustomization": "resources: [web.yaml]"}, fails: true},
		"an overlay that was a base": {files: remotetest.Files{"first/kustomization.yaml": "resources: [../second]"}},
		"a repeated key":             {files: remotetest.Files{"leaf/kustomization.yaml": "resources: []\nresources: [web.yaml]"}},
		"origins":                    {files: remotetest.Files{"second/kustomization.yaml": "{resources: [../base], buildMetadata: [originAnnotations]}"}},
		"a var": {files: remotetest.Files{
			"leaf/kustomization.yaml": "{resources: [web.yaml], vars: [{name: MODE, objref: {apiVersion: apps/v1, kind: Deployment, name: web}}]}",
		}},
		"a configuration": {files: remotetest.Files{
			"leaf/kustomization.yaml": "{resources: [web.yaml], configurations: [suffix.yaml]}",
			"leaf/suffix.yaml":        "nameSuffix: [{kind: Deployment, path: spec/template/spec/containers/name}]",
		}},
		"a file that only the first may load": {
			files: remotetest.Files{"leaf/kustomization.yaml": "resources: [../web.yaml]", "web.yaml": readsSettings},
			first: Options{LoadRestrictor: Unrestricted}, fails: true,
		},
		"a base that holds its overlay": {
			files: remotetest.Files{
				"leaf/second/kustomization.yaml": "resources: [../../base]", "second/kustomization.yaml": "resources: [../leaf/second]",
			},
			fails: true,
		},
		"a base that merges into its own file": {files: remotetest.Files{
			"base/kustomization.yaml": "{resources: [map.yaml], configMapGenerator: [{name: settings, behavior: merge, literals: [c=d]}]}",
			"base/map.yaml":           settings,
		}},
		"a base that gives two objects one name": {
			files: remotetest.Files{
				"base/kustomization.yaml": `{resources: [maps.yaml], patches: [{target: {name: a}, patch: '[{"op": "replace", "path": "/metadata/name", "value": "b"}]'}]}`,
				"base/maps.yaml":          shorthand.ConfigMap("a") + "---\n" + shorthand.ConfigMap("b"),
			},
			firstFails: true, fails: true,
		},
		"a base that fails only when it is built by itself": {
			files:  remotetest.Files{"leaf/kustomization.yaml": "{resources: [web.yaml], sortOptions: {order: random}}"},
			second: "leaf", fails: true,
		},
		"a patch that only the first has in its cache": {
			files: remotetest.Files{"leaf/kustomization.yaml": "{resources: [web.yaml], patches: [{path: 'https://example.invalid/patch.yaml'}]}"},
			first: Options{Open: func(remote.Ref) (string, error) { return cache, nil }}, fails: true,
		},
		"a Secret in an error": {
			files: remotetest.Files{
				"leaf/web.yaml":             "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: open-sesame}}",
				"second/kustomization.yaml": "{resources: [../base], replicas: [{name: open-sesame, count: 1}]}",
			},
			fails: true,
		},
	}
}

func TestAWorkerThatHasBuiltABaseGivesWhatANewOneWould(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that a pool has one worker
	cache := t.TempDir()
	testfile.Write(t, filepath.Join(cache, remote.FileName), readsSettings)
	for name, c := range casesOfReuse(cache) {
		t.Run(name, func(t *testing.T) {
			files := maps.Clone(twoOverlays)
			maps.Copy(files, c.files)
			indexOf(t, files)
			used, fresh := worker.NewPool(), worker.NewPool()
			defer used.Close()
			defer fresh.Close()
			err := outcomeOf(t, used, "first", c.first).Err
			require.Equal(t, c.firstFails, err != nil, err)
			testfile.WriteAll(t, ".", c.edits)

			second := cmp.Or(c.second, "second")
			want := outcomeOf(t, fresh, second, Options{})
			require.Equal(t, c.fails, want.Err != nil, want.Err)
			assert.Equal(t, want, outcomeOf(t, used, second, Options{}))
		})
	}
}

// restoreGlobals restores the log and the HTTP transport when the test ends. A test needs it if it builds in its own
// process instead of a worker, since a build replaces both.
func restoreGlobals(t *testing.T) {
	t.Helper()
	output, flags := log.Writer(), log.Flags()
	t.Cleanup(func() {
		http.DefaultTransport = realTransport
		log.SetOutput(output)
		log.SetFlags(flags)
	})
}

func TestASecondOverlayDoesNotEnterABaseThatIsKept(t *testing.T) {
	restoreGlobals(t)
	indexOf(t, twoOverlays)
	bases := newBuiltBases()
	foldersEntered := func(dir string) []string {
		b := newBuild(t.Context(), request{Dir: dir}, workspace.Disk{}, &step.Runner{Session: &krm.Session{}}, bases)
		objects, err := b.run()
		require.NoError(t, err)
		require.Len(t, objects, 2)
		return slices.Collect(maps.Keys(b.visits))
	}
	assert.Len(t, foldersEntered("first"), 3)
	assert.Equal(t, []string{workspace.Resolve("second")}, foldersEntered("second"))
}

func TestKeptBasesStayWithinTheirLimit(t *testing.T) {
	bases := newBuiltBases()
	for _, dir := range []string{"a", "b", "b", "c", "d"} {
		bases.add(baseKey{dir: dir}, &builtBase{bytes: maxKeptBaseBytes / 3})
	}
	assert.Len(t, bases.byKey, 3)
	assert.Contains(t, bases.byKey, baseKey{dir: "d"})
}
