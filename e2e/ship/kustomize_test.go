package ship_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

func TestKustomizeRunsContainers(t *testing.T) {
	engine, dir := withImages(t), testfile.CopyOf(t, "pipelines", "kustomize")
	for overlay, workload := range map[string]string{"container": "Deployment web/prod-web", "with-component": "Deployment web/web"} {
		t.Run(overlay, func(t *testing.T) {
			got := printed(t, tools.Kustomize.Command(t, "build", "--enable-alpha-plugins", overlay).In(dir).WithEnv(engine.Env...))

			objects.RequireEqual(t, render(t, dir, overlay), got)
			assert.Regexp(t, "^hash_", got.Find(t, workload).OnPods("labels", "branch"))
		})
	}
}

func TestKustomizeRunsLegacyPlugins(t *testing.T) {
	build := tools.BuildWithPlugins(t)

	// The test reuses the exec overlay, which has a name prefix and a generated ConfigMap. With the function annotation
	// removed from its config, kustomize looks for a legacy plugin.
	dir := filepath.Join(testfile.CopyOf(t, "pipelines", "kustomize"), "exec")
	want, config := render(t, dir), filepath.Join(dir, "kascade.yaml")
	steps := objects.Read(t, config)[0]
	steps["metadata"] = map[string]string{"name": "web"}
	testfile.Write(t, config, objects.JSON(t, steps))

	got := printed(t, build.In(dir))
	objects.RequireEqual(t, want, got)
	assert.Equal(t, "web", teamOf(got.Find(t, "Deployment web/prod-web")))

	testfile.Edit(t, config, `"team":"web"`, `"team":"not a value"`)
	refused := build.In(dir).Run(t)
	assert.NotZero(t, refused.ExitCode)
	assert.Contains(t, refused.Stderr, `"not a value" is not a label value`)
}
