package argocd_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/argocd"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/reports"
	"github.com/kascade/kascade/internal/fixture/scenario"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// Each file in the test repository's argocd folder is one case. For each, kascade units must list the
// Applications that Argo CD generates, and give the case's last Application the same objects as Argo CD does.
func TestUnitsAreWhatArgoCDDeploys(t *testing.T) {
	cluster := apiserver.Start(t, apiserver.Options{})
	server := argocd.Start(t, cluster, argocd.Options{})
	repository := argocd.NewRepository(t, scenario.Unpack(t, testfile.Root("internal", "source", "argocd", "testdata", "repository.txtar")))
	replaceIn(t, repository.Dir, "https://git.example.com/shop/deploy.git", repository.URL(), "https://clusters.example.com", cluster.URL)
	repository.Commit(t)

	cases := map[string][]reports.Unit{}
	for _, folder := range reports.Units(t, repository.Dir) {
		for _, u := range folder.Units {
			cases[u.File] = append(cases[u.File], u)
		}
	}

	files, err := fs.Glob(os.DirFS(repository.Dir), "argocd/*.yaml")
	require.NoError(t, err)
	require.Len(t, cases, len(files))
	for _, folder := range []string{"clusters", "argocd"} {
		cluster.Kubectl(t, "apply", "--server-side", "--filename="+filepath.Join(repository.Dir, folder)).MustRun(t)
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".yaml")
		t.Run(name, func(t *testing.T) {
			if strings.Contains(testfile.Read(t, repository.Dir, file), "kind: ApplicationSet") {
				requireSameApplications(t, server.Generated(t, name), cases[file])
			}
			requireSameObjects(t, server, cases[file][len(cases[file])-1])
		})
	}
}

func requireSameApplications(t *testing.T, generated objects.Set, units []reports.Unit) {
	t.Helper()
	var ours objects.Set
	for _, u := range units {
		ours = append(ours, u.Owner)
	}
	for _, app := range generated {
		delete(app, "status")
		for _, key := range []string{"creationTimestamp", "generation", "managedFields", "ownerReferences", "resourceVersion", "uid"} {
			delete(app.Get("metadata").(map[string]any), key)
		}
	}
	objects.RequireEqual(t, generated, ours)
}

func requireSameObjects(t *testing.T, server *argocd.Server, u reports.Unit) {
	t.Helper()
	served, err := server.Manifests(t, u.Owner.Text("metadata", "name"))
	if u.Problem != "" {
		require.Error(t, err, "kascade says: %s", u.Problem)
		return
	}
	require.NoError(t, err)
	// The application controller does not apply all that the repo-server gives. It skips Helm's test hooks,
	// and of several objects with the same kind and name it keeps the last.
	var applied objects.Set
	for _, object := range served {
		applied = slices.DeleteFunc(applied, func(earlier objects.Object) bool { return earlier.ID() == object.ID() })
		if object.Text("metadata", "annotations", "helm.sh/hook") != "test" {
			applied = append(applied, object)
		}
	}
	objects.RequireEqual(t, applied, u.Objects)
}

// replaceIn replaces pairs of texts in the manifests of a folder's subfolders.
func replaceIn(t *testing.T, dir string, pairs ...string) {
	t.Helper()
	for _, path := range testfile.Glob(t, filepath.Join(dir, "*", "*.yaml")) {
		testfile.Write(t, path, strings.NewReplacer(pairs...).Replace(testfile.Read(t, path)))
	}
}
