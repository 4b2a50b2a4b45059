package ship_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/manual"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/fixture/testgit"
)

const fluxWorkflow = ".github/workflows/render.yaml"

func clone(t *testing.T, origin string) string {
	t.Helper()
	dir := t.TempDir()
	testgit.Run(t, dir, "clone", origin, ".")
	return dir
}

// runWorkflow runs the workflow's scripts as a runner does, in a new clone, up to the first that fails.
func runWorkflow(t *testing.T, origin string) (last tools.Result) {
	t.Helper()
	dir := clone(t, origin)
	workflow := objects.Decode[struct {
		Env  map[string]string
		Jobs struct {
			Render struct{ Steps []struct{ Run string } }
		}
	}](t, testfile.Read(t, dir, fluxWorkflow))
	shell := tools.Command{Path: "bash", Dir: dir}.WithEnv(withImages(t).Env...).WithEnv(testgit.NoSettings...).WithEnv("RUNNER_TEMP=" + t.TempDir())
	for name, value := range workflow.Env {
		shell = shell.WithEnv(name + "=" + strings.Replace(value, exampleRegistry, localRegistry, 1))
	}
	for _, step := range workflow.Jobs.Render.Steps {
		shell.Args = []string{"-e", "-c", step.Run}
		if last = shell.Run(t); last.ExitCode != 0 {
			break
		}
	}
	return last
}

// appliedByFlux builds the folder that sync.yaml names with a generated kustomization, as Flux does.
func appliedByFlux(t *testing.T, origin string) objects.Set {
	t.Helper()
	dir := clone(t, origin)
	dir = filepath.Join(dir, objects.Read(t, filepath.Join(dir, "sync.yaml"))[0].Text("spec", "path"))
	tools.Kustomize.Command(t, "create", "--autodetect", "--recursive").In(dir).MustRun(t)
	return printed(t, tools.Kustomize.Command(t, "build").In(dir))
}

func TestFluxWorkflowIsValid(t *testing.T) {
	tools.Actionlint.Command(t, fluxWorkflow).In(testfile.Root("pipelines", "flux")).MustRun(t)
}

func TestFluxWorkflowCommitsTheResult(t *testing.T) {
	origin, work := t.TempDir(), testfile.CopyOf(t, "pipelines", "flux")
	testgit.Run(t, origin, "init", "--bare", "--initial-branch=main")
	testgit.Init(t, work)
	push := func() {
		testgit.Commit(t, work, "--all")
		testgit.Run(t, work, "push", origin, "main")
	}
	requireRendered := func(count int) {
		result := runWorkflow(t, origin)
		require.Zero(t, result.ExitCode, result.Stderr)
		got := appliedByFlux(t, origin)
		objects.RequireEqual(t, render(t, work, "source"), got)
		require.Len(t, got, count)
		require.Equal(t, "web", teamOf(got.Find(t, "Deployment web/web")))
		testgit.Run(t, work, "pull", "--ff-only", origin, "main")
	}
	head := func() string { return testgit.Run(t, origin, "rev-parse", "HEAD") }

	push()
	requireRendered(2)
	before := head()
	requireRendered(2)
	assert.Equal(t, before, head(), "a run that changes nothing should commit nothing")

	testfile.Edit(t, filepath.Join(work, "source", "kustomization.yaml"), "  - namespace.yaml\n", "")
	push()
	requireRendered(1)

	testfile.Edit(t, filepath.Join(work, "source", "kascade.yaml"), "labels:", "lables:")
	push()
	before = head()
	assert.Contains(t, runWorkflow(t, origin).Stderr, `did you mean "labels"`)
	assert.Equal(t, before, head(), "a run that fails should commit nothing")
}

func TestTheDocumentedStepRendersAChart(t *testing.T) {
	step := objects.First(t, manual.Blocks(t, "docs/flux.md"), func(b manual.Block) bool { return strings.HasPrefix(b.Text, "helm template ") })
	dir := testfile.CopyOf(t, "pipelines", "helm")
	require.NoError(t, os.CopyFS(filepath.Join(dir, "chart"), fstest.MapFS{
		"crds/door.yaml":      {Data: []byte("{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: doors.example.com}}")},
		"templates/test.yaml": {Data: []byte("{apiVersion: v1, kind: Pod, metadata: {name: test, annotations: {helm.sh/hook: test}}}")},
	}))

	tools.Command{Path: "bash", Args: []string{"-e", "-c", step.Text}}.In(dir).WithOnPath(t, tools.Helm).
		WithEnv("RUNNER_TEMP="+filepath.Dir(tools.Kascade.Path(t)), "RENDERED=rendered", "KUBECONFIG="+os.DevNull).MustRun(t)

	var applied []string
	for _, object := range objects.Read(t, filepath.Join(dir, "rendered")) {
		applied = append(applied, object.Text("kind"))
	}
	assert.ElementsMatch(t, []string{"CustomResourceDefinition", "ConfigMap", "Deployment"}, applied)
}
