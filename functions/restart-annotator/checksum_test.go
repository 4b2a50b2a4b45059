package restartannotator

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/checksum"
	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
)

// These were computed with sha256sum, by the steps in README.md. Users' pods restart if they change.
const (
	modeFastVector  = "1132b6fa81cac7901a5e3912466b9022f53609c9c3a80ac0c79afba8e4df62bc"
	everyFormVector = "b321b8b5209ba315de59f877ad653aad8e58410d50f6fa0aad8cda3b81e4b547"
)

// firstChecksum returns the checksum of the first Deployment.
func firstChecksum(t *testing.T, text string) string {
	t.Helper()
	objects := fixture.Parse(t, text)
	var session krm.Session
	session.Run(krm.NewStep(Function(), &Spec{Mutation: krm.Mutation{Scope: krm.Scope{DefaultNamespace: "shop"}}, ConfigChecksum: true}), objects)
	require.False(t, session.Failed(), "%v", session.Results)
	for _, object := range objects {
		if object.GroupKind() == kinds.Deployment {
			return object.Root().At("spec.template.metadata.annotations").Get(checksum.Annotation).Text()
		}
	}
	return ""
}

// mounting returns the YAML of a Deployment that has the volume, and of a ConfigMap or Secret named settings.
func mounting(volume, kindAndData string) string {
	return deploymentWith(volume) + "---\napiVersion: v1\nmetadata: {name: settings}\nkind: " + kindAndData + "\n"
}

const (
	wholeConfigMap = "{configMap: {name: settings}}"
	oneKey         = "{configMap: {name: settings, items: [{key: a}]}}"
	wholeSecret    = "{secret: {secretName: settings}}"
)

func TestChecksumVectors(t *testing.T) {
	assert.Equal(t, modeFastVector, firstChecksum(t, mounting(wholeConfigMap, "ConfigMap\ndata: {mode: fast}")))
	assert.Contains(t, manual, modeFastVector)

	everyForm := testfile.Read(t, testfile.Root("fixtures", "restart-annotator", "checksum", "input.yaml"))
	assert.Equal(t, everyFormVector, firstChecksum(t, everyForm))
}

func TestOnlyDataInUseMovesTheChecksum(t *testing.T) {
	for name, c := range map[string]struct {
		volume, before, after string
		moves                 bool
	}{
		"order and quoting":    {wholeConfigMap, "ConfigMap\ndata: {a: x, b: y2}", "ConfigMap\ndata: {'b': \"y2\", a: 'x'}", false},
		"binaryData":           {wholeConfigMap, "ConfigMap\ndata: {a: x}", "ConfigMap\nbinaryData: {a: eA==}", false},
		"stringData":           {wholeSecret, "Secret\ndata: {a: eA==}", "Secret\nstringData: {a: x}", false},
		"shadowed data":        {wholeSecret, "Secret\nstringData: {a: x}", "Secret\nstringData: {a: x}\ndata: {a: b2xk}", false},
		"other fields":         {wholeSecret, "Secret\ndata: {a: eA==}", "Secret\ndata: {a: eA==}\nimmutable: true", false},
		"unused key":           {oneKey, "ConfigMap\ndata: {a: x, b: x}", "ConfigMap\ndata: {a: x, b: z}", false},
		"named key":            {oneKey, "ConfigMap\ndata: {a: x}", "ConfigMap\ndata: {a: z}", true},
		"empty, not missing":   {oneKey, "ConfigMap\ndata: {}", "ConfigMap\ndata: {a: ''}", true},
		"named and also whole": {oneKey + ", " + wholeConfigMap, "ConfigMap\ndata: {a: x, b: x}", "ConfigMap\ndata: {a: x, b: z}", true},
		"renamed key":          {wholeConfigMap, "ConfigMap\ndata: {a: x}", "ConfigMap\ndata: {b: x}", true},
		"swapped values":       {wholeConfigMap, "ConfigMap\ndata: {a: x, b: z}", "ConfigMap\ndata: {a: z, b: x}", true},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := firstChecksum(t, mounting(c.volume, c.before)), firstChecksum(t, mounting(c.volume, c.after))
			require.NotEmpty(t, before)
			assert.Equal(t, c.moves, before != after)
		})
	}
}

func TestRespelledDateIsRefused(t *testing.T) {
	fixture.RequireRespellingRefused(t, Function(), "{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster, "+
		"metadata: {name: a, namespace: c, annotations: {hypershift.openshift.io/restart-date: 1.1}}}")
}
