// Package crds gives the test API server other projects' real CRDs. They come from those projects'
// Go modules when the test runs, so the repository holds no copy and go.mod gains no dependency.
package crds

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/objects"
)

// Module is a Go module at a pinned version, as PATH@VERSION.
type Module string

// HyperShift is the module of HyperShift's API.
const HyperShift Module = "github.com/openshift/hypershift/api@v0.0.0-20251113182218-95835694eb99"

// HostedCluster returns the path of the HostedCluster CRD, in the variant without the fields that are behind feature gates.
func HostedCluster(t testing.TB) string {
	t.Helper()
	return HyperShift.File(t, "hypershift/v1beta1/zz_generated.featuregated-crd-manifests/hostedclusters.hypershift.openshift.io/AAA_ungated.yaml")
}

// Download returns the module's folder in Go's module cache. Only the first call on a machine needs the network.
func (m Module) Download() (string, error) {
	cmd := exec.Command("go", "mod", "download", "-json", string(m))
	cmd.Dir = os.TempDir() // Inside our module, the download would add a line to go.sum.
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("downloading %s: %w\n%s", m, err, text)
	}
	var module struct{ Dir string }
	err = json.Unmarshal(text, &module)
	return module.Dir, err
}

// File returns the path of a file or folder of the module.
func (m Module) File(t testing.TB, path string) string {
	t.Helper()
	dir, err := m.Download()
	require.NoError(t, err)
	return filepath.Join(dir, path)
}

// Install creates the CRDs in some files or folders, and returns once the server lists their kinds.
// Other objects are passed over, so a project's whole install manifest will do.
func Install(t testing.TB, server *apiserver.Server, paths ...string) {
	t.Helper()
	var created objects.Set
	for _, path := range paths {
		for _, object := range objects.Read(t, path) {
			if object.Text("kind") != "CustomResourceDefinition" {
				continue
			}
			// OpenShift's generator puts this annotation on a CRD that needs no feature gate. The server
			// refuses the key, since nothing follows the slash.
			object.Drop("annotations", "feature-gate.release.openshift.io/")
			server.MustCreate(t, objects.JSON(t, object))
			created = append(created, object)
		}
	}
	require.NotEmpty(t, created, "there are no CRDs in %q", paths)
	for _, crd := range created {
		for _, version := range crd.Get("spec", "versions").([]any) {
			if objects.Get(version, "served") == true {
				server.AwaitKind(t, crd.Text("spec", "group")+"/"+objects.Text(version, "name"), crd.Text("spec", "names", "kind"))
			}
		}
	}
}
