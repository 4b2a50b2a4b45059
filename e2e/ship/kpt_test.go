package ship_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

const neverPull = "--image-pull-policy=never"

func kptFn(t *testing.T, dir string, args ...string) tools.Command {
	t.Helper()
	return tools.Kpt.Command(t, append([]string{"fn"}, args...)...).In(dir).WithEnv(withImages(t).Env...)
}

func TestKptRendersTheRootPackage(t *testing.T) {
	// kpt runs in the checkout itself, so that .krmignore is tested against every file. With --output, kpt changes no file.
	root, out := testfile.Root(), filepath.Join(t.TempDir(), "out")

	kptFn(t, root, "render", neverPull, "--output", out).MustRun(t)

	got := objects.Read(t, out).Applied()
	objects.RequireEqual(t, render(t, root), got)
	assert.Equal(t, "storefront", teamOf(got.Find(t, "Deployment shop/cart")))
}

func TestKptRendersTheSetUpInPlace(t *testing.T) {
	dir, results := testfile.CopyOf(t, "pipelines", "kpt"), t.TempDir()
	want := render(t, dir)

	kptFn(t, dir, "render", neverPull, "--results-dir", results).MustRun(t)

	objects.RequireEqual(t, want, objects.Read(t, dir).Applied())
	report := objects.Decode[struct {
		Items []struct {
			Image   string
			Results []struct {
				Severity    string
				ResourceRef struct{ Kind string }
				File        struct{ Path string }
			}
		}
	}](t, testfile.Read(t, results, "results.yaml"))
	require.Len(t, report.Items, 1)
	assert.Equal(t, image("pipeline"), report.Items[0].Image)
	require.NotEmpty(t, report.Items[0].Results)
	first := report.Items[0].Results[0]
	assert.Equal(t, []string{"info", "Deployment", "web.yaml"}, []string{first.Severity, first.ResourceRef.Kind, first.File.Path})
}

func TestKptEval(t *testing.T) {
	dir := testfile.CopyOf(t, "pipelines", "kpt")
	eval := func(setting string) tools.Command {
		return kptFn(t, dir, "eval", neverPull, "--image", image("label-propagator"), "--", setting)
	}
	before := testfile.Read(t, dir, "web.yaml")

	refused := eval("label.team=blue").Run(t)
	assert.NotZero(t, refused.ExitCode)
	assert.Contains(t, refused.Stderr, `did you mean`)
	assert.Equal(t, before, testfile.Read(t, dir, "web.yaml"))

	config := filepath.Join(t.TempDir(), "config.yaml")
	testfile.Write(t, config, "apiVersion: fn.kascade.dev/v1alpha1\nkind: LabelPropagator\nspec: {labels: {team: 'yes'}}\n")
	want := render(t, dir, "--pipeline", config)
	eval("labels.team=yes").MustRun(t)
	got := objects.Read(t, dir).Applied()
	objects.RequireEqual(t, want, got)
	assert.Equal(t, "yes", teamOf(got.Find(t, "Deployment web/web")))
}

func TestKptDocShowsTheManual(t *testing.T) {
	result := kptFn(t, t.TempDir(), "doc", "--image", image("owner-linker")).MustRun(t)

	assert.Equal(t, testfile.Read(t, testfile.Root("functions", "owner-linker", "README.md"))+"\n", result.Stdout)
}
