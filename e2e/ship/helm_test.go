package ship_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// helmUser runs Helm in a copy of pipelines/helm, with none of this machine's Helm settings.
type helmUser struct {
	program           tools.Program
	postRenderer      string
	dir, home, server string
}

func (h helmUser) helm(t *testing.T, args ...string) tools.Command {
	t.Helper()
	return h.program.Command(t, args...).WithOnPath(t, tools.Kascade).In(h.dir).WithHelmHome(h.home).WithEnv("KUBECONFIG=" + h.server)
}

func (h helmUser) postRendered(t *testing.T, args ...string) tools.Command {
	t.Helper()
	namespace := "--namespace=" + string(h.program)
	return h.helm(t, slices.Concat(args, []string{
		"web", "./chart", namespace, "--post-renderer", h.postRenderer,
		"--post-renderer-args=--pipeline=kascade.yaml", "--post-renderer-args=" + namespace,
	})...)
}

var postRenderers = map[tools.Program]string{tools.Helm: "kascade", tools.Helm3: "./post-renderer.sh"}

func newHelmUser(t *testing.T, program tools.Program, kubeconfig string) helmUser {
	t.Helper()
	h := helmUser{program: program, postRenderer: postRenderers[program], dir: testfile.CopyOf(t, "pipelines", "helm"), home: t.TempDir(), server: kubeconfig}
	if program == tools.Helm {
		h.helm(t, "plugin", "install", "./helm-kascade").MustRun(t)
	}
	return h
}

func TestUnderHelmStepsNeedNoID(t *testing.T) {
	const steps = `{apiVersion: fn.kascade.dev/v1alpha1, kind: Pipeline, metadata: {name: web}, spec: {steps: [
  {kind: LabelPropagator, spec: {labels: {team: web}}}, {kind: LabelPropagator, spec: {labels: {stage: prod}}}]}}`
	for program := range postRenderers {
		t.Run(string(program), func(t *testing.T) {
			h := newHelmUser(t, program, os.DevNull)
			testfile.Write(t, filepath.Join(h.dir, "kascade.yaml"), steps)
			web := printed(t, h.postRendered(t, "template")).Find(t, "Deployment web")
			assert.Equal(t, "web", teamOf(web))
			assert.Equal(t, "prod", web.Text("metadata", "labels", "stage"))
			assert.Nil(t, web.Get("metadata", "annotations", "kascade.dev/label-propagator"))
		})
	}
}

func TestHelm(t *testing.T) {
	server := apiserver.Start(t, apiserver.Options{})
	for program := range postRenderers {
		t.Run(string(program), func(t *testing.T) {
			h, namespace := newHelmUser(t, program, server.Kubeconfig), "--namespace="+string(program)

			plain := h.helm(t, "template", "web", "./chart", namespace).MustRun(t).Stdout
			want := printed(t, tools.Kascade.Command(t, "render", "-", "--pipeline=kascade.yaml", namespace).In(h.dir).WithStdin(plain))
			got := printed(t, h.postRendered(t, "template"))
			objects.RequireEqual(t, want, got)
			assert.Equal(t, "web", teamOf(got.Find(t, "Deployment web")))

			// Helm 4 marks each object with an annotation that names its template. --show-only works only if
			// kascade keeps that annotation.
			assert.Len(t, printed(t, h.postRendered(t, "template", "--show-only=templates/config.yaml")), 1)

			generationAfter := func(greeting string) string {
				h.postRendered(t, "upgrade", "--install", "--create-namespace", "--set=greeting="+greeting).MustRun(t)
				return server.Kubectl(t, "get", "deployment/web", namespace, "--output=jsonpath={.metadata.generation}").MustRun(t).Stdout
			}
			assert.Equal(t, []string{"1", "1", "2"}, []string{generationAfter("hello"), generationAfter("hello"), generationAfter("hi")},
				"only a change of config should change the Deployment")

			require.NoError(t, os.Remove(filepath.Join(h.dir, "kascade.yaml")))
			assert.NotZero(t, h.postRendered(t, "template").Run(t).ExitCode)
		})
	}
}
