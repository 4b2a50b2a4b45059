package step

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/mutators"
	"github.com/kascade/kascade/internal/workspace"
)

func newRunner() *Runner { return &Runner{Catalog: mutators.All(), Session: &krm.Session{}} }

func readObjects(t *testing.T) *manifest.File {
	t.Helper()
	path := filepath.Join("testdata", "objects.yaml")
	file, err := manifest.ParseFile(path, []byte(testfile.Read(t, path)))
	require.NoError(t, err)
	return file
}

func TestWhoseFunctionAStepIs(t *testing.T) {
	const theirs, byKind = "", "pipeline"
	images := map[string]string{
		"localhost/kascade/owner-linker:v0.1.0":              "owner-linker",
		"kascade/owner-linker":                               "owner-linker",
		"example.com:5000/a/kascade/owner-linker@sha256:abc": "owner-linker",
		"example.com/kascade/owner-linker:v1@sha256:abc":     "owner-linker",
		"localhost/kascade/kascade:v0.1.0":                   byKind,
		"example.com/notkascade/owner-linker":                theirs,
		"example.com/kascade/sub/owner-linker":               theirs,
		"kascade:5000/owner-linker":                          theirs,
		"owner-linker":                                       theirs,
	}
	commands := map[string]string{
		"kascade fn owner-linker":           "owner-linker",
		"./bin/kascade fn":                  byKind,
		"kascade-fn fn owner-linker":        "owner-linker",
		"/opt/kascade":                      byKind,
		`C:\tools\kascade.exe fn pipeline`:  "pipeline",
		`links\owner-linker.EXE`:            "owner-linker",
		"./links/owner-linker":              "owner-linker",
		"./links/OwnerLinker":               "owner-linker",
		"./links/OwnerLinker fn pipeline":   "pipeline",
		"./kascade-wrapper fn owner-linker": theirs,
		"sh -c kascade":                     theirs,
	}
	check := func(d Declaration, want string) {
		d.Config = fixture.Parse(t, "{apiVersion: fn.kascade.dev/v1alpha1, kind: Pipeline}")[0]
		function, err := newRunner().Function(d)
		require.NoError(t, err, d)
		if want == theirs {
			assert.Nil(t, function, d)
		} else if assert.NotNil(t, function, d) {
			assert.Equal(t, want, function.Name(), d)
		}
	}
	for image, want := range images {
		check(Declaration{Image: image}, want)
	}
	for command, want := range commands {
		check(Declaration{Exec: strings.Fields(command)}, want)
	}
	check(Declaration{}, byKind)
}

func TestAnotherFunctionMayShareOurImagesFolder(t *testing.T) {
	d := Declaration{Image: "example.com/kascade/pool-placer:v1", Config: fixture.Parse(t, "{apiVersion: fn.example.com/v1, kind: PoolPlacer}")[0]}
	function, err := newRunner().Function(d)
	require.NoError(t, err)
	assert.Nil(t, function)
}

func TestWrongDeclarations(t *testing.T) {
	for want, d := range map[string]Declaration{
		`unknown function "owner-linkr"; did you mean "owner-linker"?`: {Image: "localhost/kascade/owner-linkr:v0.1.0"},
		`did you mean "pipeline"?`:                                     {Exec: []string{"kascade", "fn", "pipelin"}},
		`"kascade render" is not a function`:                           {Exec: []string{"kascade", "render"}},
		"nothing says which function to run":                           {Image: "kascade/kascade"},
		"both an image and an exec command":                            {Image: "kascade/pipeline", Exec: []string{"cat"}},
		"pass --allow-exec":                                            {Image: "example.com/set-labels:v1"},
	} {
		d.Where = diag.Position{File: "Kptfile", Line: 7}
		_, err := newRunner().Run(t.Context(), d, nil)
		require.ErrorContains(t, err, want)
		assert.True(t, strings.HasPrefix(err.Error(), "Kptfile:7: "), err)
	}
}

func TestOurFunctionRunsWithNothingInstalled(t *testing.T) {
	t.Setenv("PATH", "")
	runner, objects := newRunner(), readObjects(t).Objects
	d := Declaration{
		Exec:   []string{"./missing/kascade", "fn", "affinity-label-sanitizer"},
		Config: fixture.Parse(t, "{apiVersion: v1, kind: ConfigMap, data: {keys: tier}}")[0],
	}
	after, err := runner.Run(t.Context(), d, objects)
	require.NoError(t, err)
	assert.Same(t, objects[1], after[1])
	assert.Regexp(t, "^hash_.*_z$", after[1].Label("tier"))
}

func TestContainerArguments(t *testing.T) {
	dir := workspace.Resolve("testdata")
	arguments, err := containerArguments(Declaration{
		Image: "example.com/f:v1", Dir: ".", Env: []string{"--privileged", "A=b"},
		Mounts: []Mount{{Type: "bind", Source: "testdata", Target: "/in"}},
	}, "n")
	require.NoError(t, err)
	assert.Equal(t, []string{
		"run", "--rm", "--interactive", "--name=n", "--network=none", "--user=nobody", "--security-opt=no-new-privileges",
		"--env=--privileged", "--env=A=b", "--mount=type=bind,source=" + dir + ",target=/in,readonly", "example.com/f:v1",
	}, arguments)
}

func TestContainerRefusals(t *testing.T) {
	mounting := func(m Mount) Declaration { return Declaration{Image: "f", Dir: "testdata", Mounts: []Mount{m}} }
	for want, d := range map[string]Declaration{
		"is not an image name": {Image: "--privileged"},
		"asks for the network": {Image: "f", Network: true},
		"only bind mounts":     mounting(Mount{Type: "volume", Source: "v", Target: "/v"}),
		"is outside":           mounting(Mount{Type: "bind", Source: "..", Target: "/v"}),
		"cannot be found":      mounting(Mount{Type: "bind", Source: "missing", Target: "/v"}),
		"has a comma":          mounting(Mount{Type: "bind", Source: ".", Target: "/v,source=/"}),
	} {
		runner := newRunner()
		runner.AllowExec = true
		assert.ErrorContains(t, runner.Check(d), want)
	}
}

func TestEngineChoice(t *testing.T) {
	t.Setenv("PATH", "")
	for setting, want := range map[string]string{
		"":       "no docker or podman is on PATH",
		"podman": "no podman is on PATH",
		"sh":     "set it to docker or podman",
	} {
		t.Setenv(runtimeVariable, setting)
		_, err := findEngine()
		assert.ErrorContains(t, err, want)
	}
}
