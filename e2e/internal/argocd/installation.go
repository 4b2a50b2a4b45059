package argocd

import (
	"path/filepath"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// remoteInstall is the address from which pipelines/argocd/install gets Argo CD. The tests may have no network, so they
// replace it with a local file.
const remoteInstall = "https://raw.githubusercontent.com/argoproj/argo-cd/stable/manifests/install.yaml"

// Installation is Argo CD's install manifests, patched by one of the kustomize Components in pipelines/argocd.
type Installation struct {
	objects.Set
	Text       string
	RepoServer corev1.PodSpec
}

// WithComponent builds the kustomization pipelines/argocd/install with the named Component, such as "sidecar".
// stock is the path of the file that holds Argo CD's unpatched manifests.
func WithComponent(t testing.TB, stock, component string) Installation {
	t.Helper()
	dir := filepath.Join(testfile.CopyOf(t, "pipelines", "argocd"), "install")
	testfile.Write(t, filepath.Join(dir, "stock.yaml"), testfile.Read(t, stock))
	kustomization := filepath.Join(dir, "kustomization.yaml")
	testfile.Edit(t, kustomization, remoteInstall, "stock.yaml")
	testfile.Edit(t, kustomization, "- ../sidecar", "- ../"+component)
	text := tools.Kustomize.Command(t, "build", dir).MustRun(t).Stdout
	set := objects.Parse(t, text)

	repoServer := objects.Decode[appsv1.Deployment](t, objects.JSON(t, set.Find(t, "Deployment argocd/argocd-repo-server")))
	return Installation{Set: set, Text: text, RepoServer: repoServer.Spec.Template.Spec}
}
