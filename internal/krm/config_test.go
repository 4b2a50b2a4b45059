package krm_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

func configure(t *testing.T, text string) (*krm.Step, error) {
	t.Helper()
	configs, err := manifest.ParseDocuments("config.yaml", []byte(text))
	require.NoError(t, err)
	return krm.Configure(stamp, configs[0])
}

func configMap(data string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: function-input}\ndata:\n  " + strings.ReplaceAll(data, "\n", "\n  ")
}

func TestEveryConfigProblemIsReported(t *testing.T) {
	_, err := configure(t, `apiVersion: fn.kascade.dev/v1
kind: Stamper
metadata: {name: s}
sepc: {}
spec:
  lables: {}
  labels: {a: [b], c: null}
  mode: kepe
  pruneOrphans: "true"
  defaultNamespace: Shop
  select:
    - {name: "[", zzz: 1}
  exclude: [{group: apps/v1, kind: deployment}, {group: v1, kind: "Config*"}, null]
`)
	assert.EqualError(t, err, `config.yaml:1: Stamper s: apiVersion: "fn.kascade.dev/v1" is not supported; use fn.kascade.dev/v1alpha1
config.yaml:4: Stamper s: sepc: unknown field; did you mean "spec"?
config.yaml:6: Stamper s: spec.lables: unknown field; did you mean "labels"?
config.yaml:12: Stamper s: spec.select[0].zzz: unknown field; use one of group, kind, name, namespace, labels
config.yaml:12: Stamper s: spec.select[0].name: "[" is not a glob; close its brackets, or escape them with a backslash
config.yaml:13: Stamper s: spec.exclude[0].group: "apps/v1" has a version; write only the group, "apps"
config.yaml:13: Stamper s: spec.exclude[0].kind: "deployment" is not a kind; write it as manifests do, such as Deployment, with no group or glob
config.yaml:13: Stamper s: spec.exclude[1].group: "v1" has a version; write only the group, ""
config.yaml:13: Stamper s: spec.exclude[1].kind: "Config*" is not a kind; write it as manifests do, such as Deployment, with no group or glob
config.yaml:13: Stamper s: spec.exclude[2]: the item is empty; fill it in or remove it
config.yaml:9: Stamper s: spec.pruneOrphans: is a string, where a boolean is needed; rewrite it as a boolean or remove it
config.yaml:7: Stamper s: spec.labels.a: is a list, where a string is needed; rewrite it as a string or remove it
config.yaml:7: Stamper s: spec.labels.c: the value is null; write "" for an empty one
config.yaml:8: Stamper s: spec.mode: unknown value "kepe"; did you mean "keep"?
config.yaml:10: Stamper s: spec.defaultNamespace: "Shop" is not a namespace; use at most 63 lower-case letters, digits and dashes`)
}

func TestAConfigMapMeansTheSameAsASpec(t *testing.T) {
	for data, spec := range map[string]string{
		"labels.a.b/c: yes\nlabels: '{d: 0420}'":  `{labels: {a.b/c: "yes", d: "0420"}}`,
		"labels:\nid:\nselect: ''":                `{labels: {}, id: ""}`,
		"from.group: apps":                        "{from: {group: apps}}",
		`notes: "a, \r\nb,\r\n"`:                  "{notes: [a, b]}",
		"notes: a, b":                             "{notes: [a, b]}",
		`notes: "- a,b\n- c"`:                     `{notes: ["a,b", c]}`,
		"pruneOrphans: 'true'\nid: 7":             `{pruneOrphans: true, id: "7"}`,
		"select: '{kind: Pod}'":                   "{select: [{kind: Pod}]}",
		"from.kind: Pod\nfrom.labels.a.b: c":      "{from: {kind: Pod, labels: {a.b: c}}}",
		"exclude: '[{name: a}, {namespace: b*}]'": "{exclude: [{name: a}, {namespace: b*}]}",
	} {
		want, err := configure(t, config(spec))
		require.NoError(t, err)
		got, err := configure(t, configMap(data))
		require.NoError(t, err)
		assert.Equal(t, want, got, data)
	}
}

func TestConfigMapProblemsPointAtTheKey(t *testing.T) {
	_, err := configure(t, configMap("lables.team: x\nmode: kepe"))
	assert.EqualError(t, err, `config.yaml:5: ConfigMap function-input: data["lables.team"]: unknown field; did you mean "labels"?
config.yaml:6: ConfigMap function-input: data.mode: unknown value "kepe"; did you mean "keep"?`)
}

func TestConfigsOfTheWrongShape(t *testing.T) {
	for text, want := range map[string]string{
		"{apiVersion: v1, kind: Secret}":     `kind: "Secret" is not the config of stamper; use kind Stamper, or a ConfigMap`,
		config("[]"):                         "spec: is a list, where a map is needed",
		config("{notes: a}"):                 "spec.notes: is a string, where a list is needed",
		config("{labels: [a]}"):              "spec.labels: is a list, where a map is needed",
		configMap("- a"):                     "data: is a list, where a map is needed",
		configMap("select.kind: Pod"):        `data["select.kind"]: select has no fields; give its whole value under that key`,
		configMap("select: '[{'"):            "data.select: the value is not one YAML value",
		configMap("select: '[{knid: Pod}]'"): `spec.select[0].knid: unknown field; did you mean "kind"?`,
	} {
		_, err := configure(t, text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestKustomizeLosesTheSpellingOfAConfigValue(t *testing.T) {
	configs := fixture.Parse(t, config("{labels: {zip: 272}}"))
	configs[0].MarkRespelled()
	_, err := krm.Configure(stamp, configs[0])
	assert.ErrorContains(t, err, "spec.labels.zip: "+manifest.QuoteTheSource)
}
