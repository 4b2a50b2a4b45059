// Package cluster_test gives the shipped examples to a real API server: the demo fleet, with the real Deployment controller
// running, and every HostedCluster in the manuals and set-ups.
package cluster_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/crds"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// fleet is a copy of the repository's root Kptfile and of fixtures/demo, with the cluster that they are applied to.
type fleet struct {
	*apiserver.Server
	dir string
}

func newFleet(t *testing.T) fleet {
	t.Helper()
	f := fleet{Server: apiserver.Start(t, apiserver.Options{Controllers: []string{"deployment"}}), dir: t.TempDir()}
	crds.Install(t, f.Server, crds.HostedCluster(t), "testdata/crds.yaml")

	require.NoError(t, os.CopyFS(f.file(""), os.DirFS(testfile.Root("fixtures", "demo"))))
	testfile.Write(t, filepath.Join(f.dir, "Kptfile"), testfile.Read(t, testfile.Root("Kptfile")))
	return f
}

func (f fleet) file(name string) string { return filepath.Join(f.dir, "fixtures", "demo", name) }

// apply renders and applies the fleet, and returns the revision of each namespace's one Deployment.
func (f fleet) apply(t *testing.T) map[string]string {
	t.Helper()
	rendered := tools.Kascade.Command(t, "render", f.dir).MustRun(t).Stdout
	f.Kubectl(t, "apply", "--server-side", "-f", "-").WithStdin(rendered).MustRun(t)

	const revision = "deployment.kubernetes.io/revision"
	revisions := map[string]string{}
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		var list appsv1.DeploymentList
		require.NoError(c, f.Get(t.Context(), "/apis/apps/v1/deployments", &list))
		for _, d := range list.Items {
			// A Deployment's revision is final once the controller has observed its latest generation.
			assert.Equal(c, d.Generation, d.Status.ObservedGeneration)
			assert.Contains(c, d.Annotations, revision)
			revisions[d.Namespace] = d.Annotations[revision]
		}
	}, 2*time.Minute, 100*time.Millisecond)
	return revisions
}

// rejected sends the unrendered manifests to the server as dry runs. It returns the reason for each refusal, by object ID.
func (f fleet) rejected(t *testing.T) map[string]string {
	t.Helper()
	f.Kubectl(t, "apply", "--server-side", "-f", f.file("00-namespaces.yaml")).MustRun(t)
	reasons := map[string]string{}
	for _, object := range objects.Read(t, f.file("")).Applied() {
		if response := f.Judge(t, object); !response.OK() && object.Text("kind") != "Namespace" {
			reasons[object.ID()] = response.Message()
		}
	}
	return reasons
}

func TestDemoFleet(t *testing.T) {
	f := newFleet(t)
	step := func(name string, test func(*testing.T)) { require.True(t, t.Run(name, test)) }
	want := map[string]string{"clusters-cloud": "1", "clusters-edge": "1", "clusters-metal": "1", "shop": "1"}
	const oldDate, newDate = "2026-03-01T04:00:00Z", "2026-04-01T04:00:00Z"

	step("is rejected unrendered", func(t *testing.T) {
		reasons := f.rejected(t)
		assert.Len(t, reasons, 1)
		assert.Contains(t, reasons["Deployment shop/cart"], `Invalid value: "release/spring"`)
	})
	step("is accepted rendered", func(t *testing.T) {
		assert.Equal(t, want, f.apply(t))
		types := f.Kubectl(t, "get", "services", "--all-namespaces", "--field-selector=metadata.name=router", "--output=jsonpath={.items[*].spec.type}")
		assert.Equal(t, "LoadBalancer NodePort NodePort", types.MustRun(t).Stdout)
	})
	step("rolls nothing when applied again", func(t *testing.T) { assert.Equal(t, want, f.apply(t)) })
	step("rolls one control plane for one cluster's date", func(t *testing.T) {
		testfile.Edit(t, f.file("clusters/edge.yaml"), oldDate, newDate)
		want["clusters-edge"] = "2"
		assert.Equal(t, want, f.apply(t))
	})
	step("rolls the other control planes, and no app, for theirs", func(t *testing.T) {
		testfile.Edit(t, f.file("clusters/cloud.yaml"), oldDate, newDate)
		testfile.Edit(t, f.file("clusters/metal.yaml"), oldDate, newDate)
		want["clusters-cloud"], want["clusters-metal"] = "2", "2"
		assert.Equal(t, want, f.apply(t))
	})
	step("rolls only the app for its config", func(t *testing.T) {
		testfile.Edit(t, f.file("shop/cart.yaml"), "CURRENCY: EUR", "CURRENCY: CHF")
		want["shop"] = "2"
		assert.Equal(t, want, f.apply(t))
	})
	step("rolls nothing after a render in place", func(t *testing.T) {
		tools.Kascade.Command(t, "render", "--in-place", f.dir).MustRun(t)
		assert.Equal(t, want, f.apply(t))
	})
}
