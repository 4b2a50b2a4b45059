package hosts_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/scenario"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// The whole checkout is rendered, since a stray Kptfile anywhere in it would be a subpackage.
func TestTheRootPackage(t *testing.T) {
	t.Parallel()
	assertFields(t, `
VirtualMachine clusters-edge/worker-0: {spec: {template: {metadata: {labels: {cost-centre: "0420"}}}}}
Deployment clusters-edge/router: {spec: {template: {metadata: {annotations: {hypershift.openshift.io/restart-date: "2026-03-01T04:00:00Z"}}}}}
Service clusters-edge/router: {spec: {type: NodePort}}
Service clusters-metal/router: {spec: {type: NodePort}}
Service clusters-cloud/router: {spec: {type: LoadBalancer, loadBalancerSourceRanges: [203.0.113.0/24]}}
AwsEbsCSIConfig clusters-cloud/cloud-aws-ebs-csi-package: {metadata: {labels: {tkg.tanzu.vmware.com/cluster-name: cloud}}}
Deployment shop/cart: {spec: {template: {metadata: {labels: {team: storefront, branch: hash_52TIug_z}}}}}
`, requireAgreement(t, kpt, testfile.Root()))
}

func TestTheKptSetUp(t *testing.T) {
	t.Parallel()
	assertFields(t, "Deployment web/web: {spec: {template: {metadata: {labels: {team: web}}}}}",
		requireAgreement(t, kpt, testfile.Root("pipelines", "kpt")))
}

func TestTheKustomizeSetUps(t *testing.T) {
	t.Parallel()
	const own = `Deployment web/prod-web:
  metadata: {annotations: {kascade.dev/config-sources: ConfigMap/web}}
  spec: {template: {metadata: {labels: {team: web, branch: hash_52TIug_z}}}}`
	for overlay, want := range map[string]string{
		"container":      own,
		"exec":           own,
		"with-component": "Deployment web/web: {spec: {template: {metadata: {labels: {branch: hash_52TIug_z}}}}}",
	} {
		t.Run(overlay, func(t *testing.T) {
			assertFields(t, want, requireAgreement(t, kustomize, testfile.Root("pipelines", "kustomize"), overlay))
		})
	}
}

// A team may use both kpt and kascade render on one repository, so neither program may change what the other has rendered.
func TestKptAndKascadeTakeTurnsInPlace(t *testing.T) {
	t.Parallel()
	byKpt := tools.Kpt.Command(t, "fn", "render", "--allow-exec").WithOnPath(t, tools.Kascade)
	byKascade := tools.Kascade.Command(t, "render", "--in-place")
	for name, turns := range map[string][2]tools.Command{"kpt first": {byKpt, byKascade}, "kascade first": {byKascade, byKpt}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := withExecSteps(t, testfile.Root())
			fleet := filepath.Join(dir, "fixtures", "demo")
			written := objects.Read(t, fleet)
			turns[0].In(dir).MustRun(t)
			once := objects.Read(t, fleet)
			assert.NotEmpty(t, objects.Diff(t, written, once))
			turns[1].In(dir).MustRun(t)
			objects.RequireEqual(t, once, objects.Read(t, fleet))
		})
	}
}

// kpt, kustomize and kascade render must give equal objects. That includes the checksum annotations, and the
// hash in the machine template's name.
func TestTheDemoFleetUnderAllThree(t *testing.T) {
	t.Parallel()
	dir := scenario.Unpack(t, "testdata/digests.txtar")
	for _, folder := range []string{"kpt", "kustomize"} {
		require.NoError(t, os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(dir, "common"))))
		require.NoError(t, os.CopyFS(filepath.Join(dir, folder), os.DirFS(testfile.Root("fixtures", "demo"))))
	}
	underKpt := requireAgreement(t, kpt, filepath.Join(dir, "kpt"))
	objects.RequireEqual(t, underKpt, requireAgreement(t, kustomize, dir, "kustomize"))

	checksum := func(set objects.Set, id string) string {
		return set.Find(t, id).OnPods("annotations", "kascade.dev/config-checksum")
	}
	want := checksum(underKpt, "Deployment shop/cart")
	assert.Len(t, want, 64)
	assert.Len(t, underKpt.Find(t, "AntreaConfig shop/odd").Text("metadata", "annotations", "kascade.dev/owner-checksum"), 64)
	assert.Regexp(t, `^workers-[0-9a-f]{8}$`, underKpt.Find(t, "MachineDeployment shop/workers").Text("spec", "template", "spec", "infrastructureRef", "name"))
	assert.Equal(t, want, checksum(requireAgreement(t, kustomize, dir, "generated"), "Deployment shop/prod-cart"),
		"a prefix and a generator must not move the checksum")
}

func TestEveryWayToDeclareAFunctionGivesTheSameBuild(t *testing.T) {
	t.Parallel()
	dir := scenario.Unpack(t, "testdata/declarations.txtar")
	want := requireAgreement(t, kustomize, dir, "exec")
	assertFields(t, "Pod prod-web: {metadata: {labels: {team: blue}}}", want)
	for _, overlay := range []string{"container", "no-annotation", "link"} {
		got := kascade(t, dir, overlay)
		require.Zero(t, got.ExitCode, got.Stderr)
		objects.RequireEqual(t, want, got.objects)
	}
}

// Without --enable-exec, kustomize skips an exec step and says nothing. docs/kustomize.md warns of this. If
// this test fails, kustomize has changed, and the warning can go.
func TestKustomizeSkipsAnExecStepSilentlyWithoutItsFlag(t *testing.T) {
	t.Parallel()
	command := tools.Kustomize.Command(t, "build", "--enable-alpha-plugins", "exec")
	result := command.WithOnPath(t, tools.Kascade).In(testfile.Root("pipelines", "kustomize")).MustRun(t)
	assert.Empty(t, result.Stderr)
	assertFields(t, "Deployment web/prod-web: {metadata: {labels: {team: null}}}", objects.Parse(t, result.Stdout))
}
