package ship_test

import (
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// requireWorksAlone checks that a build of kascade works outside the checkout, with nothing on PATH.
func requireWorksAlone(t *testing.T, program, wantVersion string) {
	t.Helper()
	dir := testfile.CopyOf(t, "fixtures", "demo")
	run := func(args ...string) tools.Command {
		return tools.Command{Path: program, Args: args}.In(dir).WithEnv("PATH=")
	}

	assert.Equal(t, "kascade "+wantVersion+"\n", run("version").MustRun(t).Stdout)
	assert.Contains(t, run("explain", "owner-linker").MustRun(t).Stdout, "# owner-linker")
	got := printed(t, run("render"))
	objects.RequireEqual(t, render(t, dir), got)
	assert.Equal(t, "NodePort", got.Find(t, "Service clusters-edge/router").Text("spec", "type"))
}

// requireMutatesAlone checks that a build of kascade-fn works outside the checkout, with nothing on PATH.
// kascade-fn has no render command, so it gets a ResourceList on standard input.
func requireMutatesAlone(t *testing.T, program, wantVersion string) {
	t.Helper()
	command := tools.Command{Path: program}.In(t.TempDir()).WithEnv("PATH=")

	output := command.WithStdin(`{apiVersion: config.kubernetes.io/v1, kind: ResourceList,
  functionConfig: {apiVersion: fn.kascade.dev/v1alpha1, kind: LabelPropagator, spec: {labels: {team: blue}}},
  items: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: cart}, spec: {template: {}}}]}`).MustRun(t).Stdout
	items := objects.Decode[struct{ Items []objects.Object }](t, output).Items
	require.Len(t, items, 1)
	assert.Equal(t, "blue", teamOf(items[0]))

	command.Args = []string{"version"}
	assert.Equal(t, "kascade "+wantVersion+"\n", command.MustRun(t).Stdout)
}

// requireNotices checks that the licences and the bill of materials list every module that the program links.
// notices is the path of those two files, without their endings.
func requireNotices(t *testing.T, program, notices, wantVersion string) {
	t.Helper()
	build, err := buildinfo.ReadFile(program)
	require.NoError(t, err)
	require.NotEmpty(t, build.Deps)
	linked := []string{"stdlib@v" + strings.TrimPrefix(build.GoVersion, "go")}
	for _, module := range build.Deps {
		linked = append(linked, module.Path+"@"+module.Version)
	}

	type component struct{ Name, Version string }
	bom := objects.Decode[struct {
		Metadata   struct{ Component component }
		Components []component
	}](t, testfile.Read(t, notices+".cdx.json"))
	assert.Equal(t, component{filepath.Base(notices), wantVersion}, bom.Metadata.Component)
	var listed []string
	for _, module := range bom.Components {
		listed = append(listed, module.Name+"@"+module.Version)
	}
	assert.ElementsMatch(t, linked, listed)

	licences := testfile.Read(t, notices+".licenses.txt")
	for _, module := range linked {
		hasLicence := strings.Contains(licences, "\n"+module+"/") // On failure, assert.Contains would print megabytes.
		assert.True(t, hasLicence, "%s has no licence of %s", notices, module)
	}
}

// programs maps each program's name to the check that it works.
var programs = map[string]func(t *testing.T, program, wantVersion string){"kascade": requireWorksAlone, "kascade-fn": requireMutatesAlone}

func TestArchive(t *testing.T) {
	const release = "v9.8.7"
	dist, folder := t.TempDir(), "kascade_"+release+"_"+runtime.GOOS+"_"+runtime.GOARCH
	archive := folder + ".tar.gz"

	runMake(t, "dist", "VERSION="+release, "DIST="+dist).MustRun(t)

	assert.Equal(t, fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(testfile.Read(t, dist, archive))), archive),
		testfile.Read(t, dist, "kascade_"+release+"_checksums.txt"))
	tools.Command{Path: "tar", Args: []string{"-xzf", archive}}.In(dist).MustRun(t)
	for name, requireWorks := range programs {
		program := filepath.Join(dist, folder, name)
		requireWorks(t, program, release)
		requireNotices(t, program, program, release)
	}
	assert.FileExists(t, filepath.Join(dist, folder, "LICENSE"))
	assert.FileExists(t, filepath.Join(dist, folder, "pipelines", "helm", "helm-kascade", "plugin.yaml"))
}

func TestProgramsCopiedFromImages(t *testing.T) {
	engine := withImages(t)
	for name, imageName := range map[string]string{"kascade": "kascade", "kascade-fn": "label-propagator"} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			container := strings.TrimSpace(engine.Command("create", "--pull=never", image(imageName)).MustRun(t).Stdout)
			t.Cleanup(func() { engine.Command("rm", container).MustRun(t) })

			engine.Command("cp", container+":/usr", dir).MustRun(t)

			program := filepath.Join(dir, "usr", "local", "bin", "kascade")
			programs[name](t, program, version)
			requireNotices(t, program, filepath.Join(dir, "usr", "share", "doc", "kascade", name), version)
		})
	}
}
