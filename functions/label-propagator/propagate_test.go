package labelpropagator

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

func TestRespelledLabelIsRefused(t *testing.T) {
	fixture.RequireRespellingRefused(t, Function(),
		"{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster, metadata: {name: a, namespace: c}, spec: {labels: {cost: 272}}}")
}

// crowdedApp is a Deployment and a Service. Every such Service selects on team, the label that the benchmark edits, but
// none of them matches any pods.
const crowdedApp = `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app-%[1]d}
spec: {template: {metadata: {labels: {team: red, app: app-%[1]d}}}}
---
apiVersion: v1
kind: Service
metadata: {name: app-%[1]d}
spec: {selector: {team: red, app: other-%[1]d}}
`

// The time per app should be the same at both sizes.
func BenchmarkOneCrowdedNamespace(b *testing.B) {
	for _, apps := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(apps), func(b *testing.B) {
			var text strings.Builder
			for i := range apps {
				fmt.Fprintf(&text, crowdedApp, i)
			}
			parsed := fixture.Parse(b, text.String())
			step := krm.NewStep(Function(), &Spec{Labels: map[string]string{"team": "blue"}, OnConflict: Overwrite})
			for b.Loop() {
				objects := manifest.CloneAll(parsed)
				var session krm.Session
				session.Run(step, objects)
				require.Len(b, session.Results, 2*apps)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*apps), "ns/app")
		})
	}
}

// machine returns a Namespace with some labels, and a VM in it with some disks.
func machine(labels, disks int) string {
	var text strings.Builder
	text.WriteString("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: vms\n  labels:\n")
	for i := range labels {
		fmt.Fprintf(&text, "    key-%d: value\n", i)
	}
	text.WriteString("---\napiVersion: kubevirt.io/v1\nkind: VirtualMachine\nmetadata:\n  name: db\n  namespace: vms\nspec:\n  dataVolumeTemplates:\n")
	for i := range disks {
		fmt.Fprintf(&text, "    - metadata:\n        name: disk-%d\n", i)
	}
	return text.String()
}

const (
	inherit  = "{apiVersion: " + krm.APIVersion + ", kind: LabelPropagator, spec: {from: {kind: Namespace}}}"
	withdraw = "{apiVersion: " + krm.APIVersion + ", kind: LabelPropagator, spec: {labels: {}}}"
)

// Large maps and long lists are read through lookup tables. The fixtures are too small to reach that code.
func TestManyLabelsOnManyDisks(t *testing.T) {
	const labels, disks = 40, 20
	input := machine(labels, disks)
	labelled, results := fixture.Apply(t, Function(), inherit, input)
	assert.Len(t, results, labels*(disks+1))
	assert.Contains(t, labelled, `"/spec/dataVolumeTemplates/name=disk-19/metadata/labels":{"key-0":"value"`)
	undone, _ := fixture.Apply(t, Function(), withdraw, labelled)
	assert.Equal(t, input, undone)
}

// The time per write should be about the same at each size. Each iteration is a first run, a second run and an undo.
func BenchmarkOneLargeObject(b *testing.B) {
	for _, size := range [][2]int{{1_000, 1}, {10_000, 1}, {1, 1_000}, {1, 10_000}} {
		b.Run(fmt.Sprintf("labels=%d,disks=%d", size[0], size[1]), func(b *testing.B) {
			for b.Loop() {
				text := machine(size[0], size[1])
				for _, config := range []string{inherit, inherit, withdraw} {
					text, _ = fixture.Apply(b, Function(), config, text)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size[0]*(size[1]+1)), "ns/write")
		})
	}
}
