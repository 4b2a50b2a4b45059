package ship_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/argocd"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

const stockInstall = "testdata/argocd.yaml"

func containerNamed(t *testing.T, containers []corev1.Container, name string) corev1.Container {
	t.Helper()
	return objects.First(t, containers, func(c corev1.Container) bool { return c.Name == name })
}

func mountAt(t *testing.T, c corev1.Container, path string) corev1.VolumeMount {
	t.Helper()
	return objects.First(t, c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == path })
}

// runAs prepares a run of a container's image, as the user in the container's securityContext. flags go to the
// container engine, and args go to the image's entry point.
func runAs(t *testing.T, c corev1.Container, flags, args []string) tools.Command {
	t.Helper()
	require.EqualValues(t, 999, *c.SecurityContext.RunAsUser)
	name, isRenamed := strings.CutPrefix(c.Image, exampleRegistry)
	require.True(t, isRenamed, "install does not rename %s", c.Image)
	return confined(withImages(t), strconv.FormatInt(*c.SecurityContext.RunAsUser, 10), slices.Concat(flags, []string{localRegistry + name}, args)...)
}

// emptyDir returns a new folder that every user can write to, like a pod's emptyDir volume.
func emptyDir(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.Chmod(dir, 0o777))
	return dir
}

func TestTheAPIServerAcceptsThePatchedInstall(t *testing.T) {
	server := apiserver.Start(t, apiserver.Options{})
	server.Kubectl(t, "create", "namespace", "argocd").MustRun(t)
	for _, component := range []string{"sidecar", "kustomize-plugins"} {
		t.Run(component, func(t *testing.T) {
			argo := argocd.WithComponent(t, stockInstall, component)
			for _, object := range argo.Set {
				response := server.Judge(t, object)
				assert.True(t, response.OK(), response.Message())
			}
			assert.Equal(t, "argocd-repo-server", argo.RepoServer.Containers[0].Name)
			assert.Equal(t, "180s", argo.Find(t, "ConfigMap argocd/argocd-cm").Text("data", "timeout.reconciliation"))
		})
	}
}

func TestTheRepoServersKustomizeRunsThePlugins(t *testing.T) {
	argo, volume := argocd.WithComponent(t, stockInstall, "kustomize-plugins"), emptyDir(t)
	installer := containerNamed(t, argo.RepoServer.InitContainers, "kascade")
	require.Len(t, installer.VolumeMounts, 1)
	written := installer.VolumeMounts[0]
	// A pod's init containers can run again over the same volume.
	for range 2 {
		runAs(t, installer, []string{"--volume=" + volume + ":" + written.MountPath}, installer.Args).MustRun(t)
	}

	repoServer, repository := containerNamed(t, argo.RepoServer.Containers, "argocd-repo-server"), testfile.CopyOf(t, "pipelines", "argocd")
	flags := []string{
		"--volume=" + tools.Kustomize.Path(t) + ":/kustomize:ro", "--entrypoint=/kustomize",
		"--volume=" + repository + ":/repository:ro", "--volume=" + emptyDir(t) + ":/tmp",
	}
	for _, variable := range repoServer.Env {
		flags = append(flags, "--env="+variable.Name+"="+variable.Value)
	}
	for _, mount := range repoServer.VolumeMounts {
		if mount.Name == written.Name {
			flags = append(flags, "--volume="+volume+":"+mount.MountPath+":ro")
		}
	}
	options := strings.Fields(argo.Find(t, "ConfigMap argocd/argocd-cm").Text("data", "kustomize.buildOptions"))
	require.NotContains(t, options, "--enable-exec")

	for _, app := range fleetApps(t) {
		got := printed(t, runAs(t, installer, flags, append([]string{"build", "/repository/" + app.Source.Path}, options...)))
		objects.RequireEqual(t, render(t, repository, app.Source.Path), got)
		assert.Equal(t, "NodePort", got.Find(t, "Service "+app.Destination.Namespace+"/router").Text("spec", "type"))
	}
}
