// Package kinds_test checks what kascade knows of other projects' custom resources, which docs/kinds.md lists.
// It renders the objects in fixtures/kinds, and gives them to an API server that has those projects' real CRDs.
package kinds_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/crds"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// projects maps each project's Go module to its folder of CRDs. The versions are those that docs/kinds.md cites.
var projects = map[crds.Module]string{
	"github.com/cloudnative-pg/cloudnative-pg@v1.30.0":           "config/crd/bases",
	"github.com/kedacore/keda/v2@v2.20.2":                        "config/crd/bases",
	"github.com/kubeflow/spark-operator/v2@v2.5.2":               "config/crd/bases",
	"github.com/kubeflow/training-operator@v1.9.4":               "manifests/base/crds",
	"github.com/openkruise/kruise@v1.9.0":                        "config/crd/bases",
	"github.com/prometheus-operator/prometheus-operator@v0.93.0": "example/prometheus-operator-crd",
	"github.com/ray-project/kuberay/ray-operator@v1.7.0":         "config/crd/bases",
	"knative.dev/serving@v0.50.0":                                "config/core/300-resources",
	"sigs.k8s.io/jobset@v0.12.0":                                 "config/components/crd/bases",
	"sigs.k8s.io/lws@v0.10.0":                                    "config/crd/bases",
}

func TestCustomKinds(t *testing.T) {
	server := apiserver.Start(t, apiserver.Options{})
	server.MustCreate(t, "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")
	for module, folder := range projects {
		t.Run(string(module), func(t *testing.T) {
			files := testfile.Glob(t, module.File(t, folder+"/*.yaml"))
			require.NotZero(t, checkAgainst(t, server, files), "no fixture is of this project's kinds")
		})
	}
}

// checkAgainst installs each CRD in files that has a fixture, and checks that the server accepts the rendered
// fixture. It returns the number of fixtures that it checked.
func checkAgainst(t *testing.T, server *apiserver.Server, files []string) (count int) {
	t.Helper()
	for _, file := range files {
		for _, crd := range objects.Read(t, file) {
			name := crd.Text("spec", "names", "kind") + "." + crd.Text("spec", "group")
			// A CRD that lacks the fixture's API version is skipped. The training operator's MPIJob is such a CRD.
			if object := render(t, name); object != nil && serves(crd, object) {
				count++
				t.Run(name, func(t *testing.T) {
					crds.Install(t, server, file)
					requireStoredWhole(t, server, object)
				})
			}
		}
	}
	return count
}

func serves(crd, object objects.Object) bool {
	for _, version := range crd.Get("spec", "versions").([]any) {
		if strings.HasSuffix(object.Text("apiVersion"), "/"+objects.Text(version, "name")) {
			return true
		}
	}
	return false
}

// render returns a kind's fixture with labels, a restart date and checksums written to it, or nil if there is none.
func render(t *testing.T, kind string) objects.Object {
	t.Helper()
	text := testfile.ReadOptional(t, testfile.Root("fixtures", "kinds", kind+".yaml"))
	if text == "" {
		return nil
	}
	input := text + "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {mode: fast}}\n"
	output := tools.Kascade.Command(t, "render", "--pipeline", "testdata/pipeline.yaml", "-").WithStdin(input).MustRun(t).Stdout
	return objects.Parse(t, output)[0]
}

// requireStoredWhole checks that the server accepts an object and drops none of its fields. The dry run uses
// strict validation, which refuses any field that the server would prune.
func requireStoredWhole(t *testing.T, server *apiserver.Server, object objects.Object) {
	t.Helper()
	response := server.Judge(t, object)
	require.True(t, response.OK(), response.Message())
	const written = `"team":"blue"`
	labels := strings.Count(objects.JSON(t, object), written)
	// A PodMonitor or ServiceMonitor has no pod template, so the render writes no label to it.
	require.Equal(t, strings.HasSuffix(object.Text("kind"), "Monitor"), labels == 0, "the render wrote %d labels", labels)
	assert.Equal(t, labels, strings.Count(string(response.Body), written), "labels were lost")

	// As a control, the server must refuse a field that the CRD lacks. Otherwise the checks above would prove nothing.
	object["unknown"] = true
	assert.Contains(t, server.Judge(t, object).Message(), `unknown field "unknown"`)
}
