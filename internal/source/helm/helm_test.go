package helm

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/remote/remotetest"
	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

var workers = worker.NewPool()

// workerDies names the environment variable that makes a new worker process exit at once.
const workerDies = "KASCADE_TEST_WORKER_DIES"

func TestMain(m *testing.M) {
	if os.Getenv(workerDies) != "" {
		os.Exit(7)
	}
	worker.ServeIfAsked(Handler())
	defer workers.Close()
	m.Run()
}

// repository is a folder with a chart in app/.
type repository struct {
	*Renderer
	t    *testing.T
	root string
}

// newRepository writes the files of a txtar archive into a new folder. It adds an app/Chart.yaml if the archive has none.
func newRepository(t *testing.T, files string) repository {
	t.Helper()
	root := workspace.Resolve(t.TempDir())
	r := repository{&Renderer{Workers: workers, Files: &workspace.Workspace{Confine: root, NamesFrom: root}}, t, root}
	written := remotetest.Files{"app/Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n"}
	for _, f := range txtar.Parse([]byte(files)).Files {
		written[f.Name] = string(f.Data)
	}
	testfile.WriteAll(t, root, written)
	return r
}

func (r repository) path(name string) string { return filepath.Join(r.root, name) }

func (r repository) try(release Release) (Rendered, error) {
	release.Dir = r.path("app")
	return r.Render(r.t.Context(), release)
}

func (r repository) render(release Release) []*manifest.Object {
	r.t.Helper()
	rendered, err := r.try(release)
	require.NoError(r.t, err)
	return rendered.Objects
}

// configMap returns a template for a ConfigMap with the lines as its data.
func configMap(name string, lines ...string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\ndata:\n  " + strings.Join(lines, "\n  ") + "\n"
}

func TestLaterValuesWin(t *testing.T) {
	r := newRepository(t, `
-- app/values.yaml --
{a: chart, b: chart, c: chart, d: chart, gone: chart}
-- prod.yaml --
{b: file, c: file, gone: null}
-- app/templates/map.yaml --
`+configMap("{{ .Release.Name }}", "all: {{ toJson .Values }}"))
	objects := r.render(Release{Name: "shop", Values: []Values{
		{File: r.path("prod.yaml")}, {Tree: manifest.NewMap().With("c", manifest.NewString("tree"))}, {Set: "d=1"}, {SetString: "e=2"},
	}})
	require.Equal(t, "shop", objects[0].Name())
	require.JSONEq(t, `{"a":"chart","b":"file","c":"tree","d":1,"e":"2"}`, string(objects[0].Get("data", "all").Node().JSON()))

	objects = r.render(Release{Values: []Values{{Read: &manifest.Input{Path: "elsewhere.yaml", Data: []byte("a: first\n---\na: read\n")}}}})
	require.Equal(t, "read", objects[0].Get("data", "all", "a").Text())

	objects = r.render(Release{DefaultValuesFiles: []string{r.path("prod.yaml")}})
	require.Nil(t, objects[0].Get("data", "all", "a").Node(), "the files take the place of values.yaml")
	require.Equal(t, "file", objects[0].Get("data", "all", "b").Text())
}

func TestALiteralReachesTheChartAsItIs(t *testing.T) {
	r := newRepository(t, "-- app/templates/map.yaml --\n"+configMap("a", "b: {{ toJson .Values.a.b }}"))
	for _, text := range []string{"1", "null", "{x,y}", `[0]=a\,b\`, "two\nlines"} {
		require.Equal(t, text, r.render(Release{Values: []Values{Literal("a.b", text)}})[0].Get("data", "b").Text())
	}
}

func TestCapabilitiesAreThoseOfACluster(t *testing.T) {
	r := newRepository(t, "-- app/templates/map.yaml --\n"+configMap("a", "has: {{ .Capabilities.APIVersions.Has .Values.api }}"))
	for _, c := range []struct {
		release Release
		api     string
		want    bool
	}{
		{Release{}, "apps/v1/Deployment", true},
		{Release{}, "v1/Pod", true},
		{Release{}, "apiextensions.k8s.io/v1", true},
		{Release{}, "policy/v1beta1", false},
		{Release{KubeVersion: "1.20"}, "policy/v1beta1/PodDisruptionBudget", true},
		{Release{KubeVersion: "1.20"}, "autoscaling/v2", false},
		{Release{KubeVersion: "1.25"}, "autoscaling/v2beta2", true},
		{Release{KubeVersion: "1.26"}, "autoscaling/v2beta2", false},
		{Release{KubeVersion: "1.24"}, "policy/v1beta1/PodSecurityPolicy", true},
		{Release{KubeVersion: "1.28"}, "flowcontrol.apiserver.k8s.io/v1beta3", true},
		{Release{KubeVersion: "1.32"}, "resource.k8s.io/v1beta1", false}, // Beta APIs added since 1.24 are off by default.
		{Release{}, "example.com/v1", false},
		{Release{APIVersions: []string{"example.com/v1"}}, "example.com/v1", true},
	} {
		c.release.Values = []Values{{Set: "api=" + c.api}}
		require.Equal(t, c.want, r.render(c.release)[0].Get("data", "has").Node().IsTrue(), "%s in %q", c.api, c.release.KubeVersion)
	}
}

func TestRandomNamesStayApartAndStill(t *testing.T) {
	r := newRepository(t, "-- app/templates/maps.yaml --\n{{ range until 3 }}\n---\n"+configMap("job-{{ randAlphaNum 8 | lower | trunc 5 }}", "a: b")+"{{ end }}")
	names := func() (names []string) {
		for _, object := range r.render(Release{}) {
			names = append(names, object.Name())
		}
		return names
	}
	first := names()
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(first))), 3)
	require.Equal(t, first, names())
}

func TestAnEmptyRequirementsFileOutranksTheChartFile(t *testing.T) {
	files := `
-- app/Chart.yaml --
{apiVersion: v2, name: app, version: 1.0.0, dependencies: [{name: sub, version: 1.0.0, repository: "file://sub"}]}
-- app/sub/Chart.yaml --
{apiVersion: v2, name: sub, version: 1.0.0}
-- app/sub/templates/map.yaml --
` + configMap("sub", "a: b") + "-- app/requirements.yaml --\n"
	for requirements, objects := range map[string]int{"dependencies: []": 0, "dependencies:\n# - name: sub": 0, "# dependencies:": 1} {
		require.Len(t, newRepository(t, files+requirements).render(Release{}), objects, requirements)
	}
}
