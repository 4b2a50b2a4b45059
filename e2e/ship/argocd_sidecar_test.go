package ship_test

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"text/template"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/e2e/internal/argocd"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// unpacked is where argocd-cmp-server puts a repository, under /tmp.
const unpacked = "_cmp_server/6f1c0f0e-8d55-4a4e-9f6b-0c9a1d2b3e4f"

// application is an Application's spec.
type application struct {
	Source struct {
		Path   string
		Plugin struct {
			Name       string
			Parameters []parameter
		}
	}
	Destination struct{ Namespace string }
}

type parameter struct {
	Name   string `json:"name"`
	String string `json:"string"`
}

func appAt(path string, parameters ...parameter) (app application) {
	app.Source.Path, app.Source.Plugin.Parameters, app.Destination.Namespace = path, parameters, "web"
	return app
}

// fleetApps expands the ApplicationSet as its Git directory generator does.
func fleetApps(t *testing.T) (apps []application) {
	t.Helper()
	type applicationSet struct {
		Spec struct {
			Generators []struct {
				Git struct{ Directories []struct{ Path string } }
			}
			Template struct{ Spec application }
		}
	}
	root := testfile.Root("pipelines", "argocd")
	text := testfile.Read(t, root, "applicationset.yaml")
	for _, dir := range testfile.Glob(t, filepath.Join(root, objects.Decode[applicationSet](t, text).Spec.Generators[0].Git.Directories[0].Path)) {
		var expanded strings.Builder
		values := map[string]map[string]string{"path": {"path": strings.TrimPrefix(dir, root+"/"), "basename": filepath.Base(dir)}}
		require.NoError(t, template.Must(template.New("").Option("missingkey=error").Parse(text)).Execute(&expanded, values))
		apps = append(apps, objects.Decode[applicationSet](t, expanded.String()).Spec.Template.Spec)
	}
	return apps
}

// sidecar stands in for argocd-cmp-server. It runs the commands of the mounted plugin.yaml in the sidecar's image.
type sidecar struct {
	container       corev1.Container
	tmp, repository string
	plugin          struct {
		Metadata struct{ Name string }
		Spec     struct {
			Discover   struct{ Find struct{ Command []string } }
			Generate   struct{ Command []string }
			Parameters struct{ Static []parameter }
		}
	}
}

func startSidecar(t *testing.T) *sidecar {
	t.Helper()
	argo := argocd.WithComponent(t, stockInstall, "sidecar")
	s := &sidecar{container: containerNamed(t, argo.RepoServer.Containers, "kascade"), tmp: emptyDir(t)}
	require.Equal(t, "var-files", mountAt(t, s.container, path.Dir(s.container.Command[0])).Name)
	require.Equal(t, "plugins", mountAt(t, s.container, "/home/argocd/cmp-server/plugins").Name)
	require.NotEqual(t, "tmp", mountAt(t, s.container, "/tmp").Name)

	mount := mountAt(t, s.container, "/home/argocd/cmp-server/config/plugin.yaml")
	volume := objects.First(t, argo.RepoServer.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })
	require.NoError(t, yaml.Unmarshal([]byte(argo.Find(t, "ConfigMap argocd/"+volume.ConfigMap.Name).Text("data", mount.SubPath)), &s.plugin))

	s.repository = filepath.Join(s.tmp, unpacked)
	for from, to := range map[string]string{"argocd": ".", "kpt": "kpt", "kustomize": "kustomize", "helm": "helm"} {
		require.NoError(t, os.CopyFS(filepath.Join(s.repository, to), os.DirFS(testfile.Root("pipelines", from))))
	}
	return s
}

func (s *sidecar) run(t *testing.T, app application, command []string) tools.Command {
	t.Helper()
	return runAs(t, s.container, []string{
		"--volume=" + s.tmp + ":/tmp", "--workdir=" + path.Join("/tmp", unpacked, app.Source.Path), "--entrypoint=" + command[0],
		"--env=ARGOCD_APP_NAME=example", "--env=ARGOCD_APP_NAMESPACE=" + app.Destination.Namespace,
		"--env=ARGOCD_APP_SOURCE_PATH=" + app.Source.Path, "--env=ARGOCD_APP_PARAMETERS=" + objects.JSON(t, app.Source.Plugin.Parameters),
	}, command[1:])
}

func (s *sidecar) claims(t *testing.T, app application) bool {
	t.Helper()
	return s.run(t, app, s.plugin.Spec.Discover.Find.Command).MustRun(t).Stdout != ""
}

func (s *sidecar) generate(t *testing.T, app application) tools.Command {
	t.Helper()
	require.True(t, s.claims(t, app), "the plugin does not claim %s", app.Source.Path)
	return s.run(t, app, s.plugin.Spec.Generate.Command)
}

func TestSidecar(t *testing.T) {
	s := startSidecar(t)
	announced := s.plugin.Spec.Parameters.Static[0].Name

	t.Run("renders the Application", func(t *testing.T) {
		app := objects.Decode[struct{ Spec application }](t, testfile.Read(t, s.repository, "application.yaml")).Spec
		assert.Equal(t, s.plugin.Metadata.Name, app.Source.Plugin.Name)
		got := printed(t, s.generate(t, app))
		objects.RequireEqual(t, render(t, s.repository, "web", "--pipeline=web/kascade.yaml", "--namespace=web"), got)
		assert.Equal(t, "web", teamOf(got.Find(t, "Deployment web")))
	})

	for _, app := range append(fleetApps(t), appAt("kpt"), appAt("kustomize/container"), appAt("kustomize/exec"), appAt("kustomize/with-component")) {
		t.Run("renders "+app.Source.Path, func(t *testing.T) {
			objects.RequireEqual(t, render(t, s.repository, app.Source.Path, "--no-records"), printed(t, s.generate(t, app)))
		})
	}

	for _, path := range []string{"kustomize/app", "helm/chart", "install", "web"} {
		t.Run("leaves "+path+" to Argo CD", func(t *testing.T) { assert.False(t, s.claims(t, appAt(path))) })
	}

	require.NoError(t, os.Mkdir(filepath.Join(s.repository, "empty"), 0o755))
	require.NoError(t, os.CopyFS(filepath.Join(s.tmp, "_cmp_server", "tenant"), os.DirFS(filepath.Join(s.repository, "web"))))
	for message, app := range map[string]application{
		"no Kubernetes objects":  appAt("empty", parameter{announced, "default"}),
		"outside the repository": appAt("web", parameter{announced, "../../tenant/kascade.yaml"}),
		"unknown parameter":      appAt("kpt", parameter{"allow-exec", "true"}),
	} {
		t.Run("refuses: "+message, func(t *testing.T) {
			result := s.generate(t, app).Run(t)
			assert.Equal(t, 2, result.ExitCode)
			assert.Empty(t, result.Stdout)
			assert.Contains(t, result.Stderr, message)
		})
	}
}
