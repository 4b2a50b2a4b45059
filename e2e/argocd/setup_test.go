// Package argocd_test tests kascade against a real Argo CD. It syncs the set-ups in pipelines/argocd, and checks that
// kascade units and kascade plan predict what Argo CD deploys.
package argocd_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/argocd"
	"github.com/kascade/kascade/e2e/internal/crds"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// The shipped files name an example repository, and the program's path in the image. The tests replace both with their own.
const (
	exampleRepository = "https://git.example.com/platform/deploy.git"
	programInImage    = "/usr/local/bin/kascade"
)

func TestMain(m *testing.M) { argocd.Main(m, crds.HyperShift) }

// withSidecar returns options that run the plugin.yaml from the kustomize Component pipelines/argocd/sidecar.
// e2e/ship checks the rest of that Component: the image, the user and the mounts.
func withSidecar(t *testing.T) argocd.Options {
	t.Helper()
	i := argocd.WithComponent(t, argocd.StockInstall(t), "sidecar")
	volume := objects.First(t, i.RepoServer.Volumes, func(v corev1.Volume) bool { return v.Name == "kascade-plugin" })
	plugin := i.Find(t, "ConfigMap argocd/"+volume.ConfigMap.Name).Text("data", "plugin.yaml")
	return argocd.Options{Install: i.Text, Plugin: strings.ReplaceAll(plugin, programInImage, tools.Kascade.Path(t))}
}

// withKustomizePlugins returns options that give the repo-server kascade's kustomize plugins. To install the plugins, it
// runs the command of the init container in pipelines/argocd/kustomize-plugins, with a new folder in place of the volume.
func withKustomizePlugins(t *testing.T) argocd.Options {
	t.Helper()
	i := argocd.WithComponent(t, argocd.StockInstall(t), "kustomize-plugins")
	installer := objects.First(t, i.RepoServer.InitContainers, func(c corev1.Container) bool { return c.Name == "kascade" })
	mountPath, volume := installer.VolumeMounts[0].MountPath, t.TempDir()
	installer.Args[slices.Index(installer.Args, mountPath)] = volume
	tools.Kascade.Command(t, installer.Args...).MustRun(t)

	home := objects.First(t, i.RepoServer.Containers[0].Env, func(v corev1.EnvVar) bool { return v.Value == mountPath })
	return argocd.Options{Install: i.Text, RepoServerEnv: []string{home.Name + "=" + volume}}
}

// site is an Argo CD, and a user's repository that it deploys from.
type site struct {
	*argocd.Server
	argocd.Repository
}

// newSite starts a site whose repository is a copy of pipelines/argocd.
func newSite(t *testing.T, options argocd.Options) site {
	t.Helper()
	cluster := apiserver.Start(t, apiserver.Options{})
	crds.Install(t, cluster, crds.HostedCluster(t))
	cluster.Kubectl(t, "create", "namespace", "clusters").MustRun(t)
	return site{argocd.Start(t, cluster, options), argocd.NewRepository(t, testfile.CopyOf(t, "pipelines", "argocd"))}
}

// applyShipped applies one of the example files, pointed at the site's repository.
func (s site) applyShipped(t *testing.T, file string) {
	t.Helper()
	s.Apply(t, strings.ReplaceAll(testfile.Read(t, s.Dir, file), exampleRepository, s.URL()))
}

func (s site) edit(t *testing.T, file, from, to string) {
	t.Helper()
	testfile.Edit(t, filepath.Join(s.Dir, file), from, to)
}

// live returns the cluster's objects of some kinds, such as "deployments,services", from every namespace.
func (s site) live(t *testing.T, kinds string) objects.Set {
	t.Helper()
	text := s.Cluster.Kubectl(t, "get", kinds, "--all-namespaces", "--output=json").MustRun(t).Stdout
	return objects.Decode[struct{ Items objects.Set }](t, text).Items
}

// requireRendered checks that Argo CD gives an Application the objects that kascade render prints.
func (s site) requireRendered(t *testing.T, app string, renderArgs ...string) {
	t.Helper()
	got, err := s.Manifests(t, app)
	require.NoError(t, err)
	want := tools.Kascade.Command(t, append([]string{"render"}, renderArgs...)...).In(s.Dir).MustRun(t).Stdout
	objects.RequireEqual(t, objects.Parse(t, want), got)
}
