package helm

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEditsThatOnlyAClusterWouldShowMoveADigest(t *testing.T) {
	files := `
-- app/values.yaml --
key: old
replicas: 1
monitor: {enabled: true, interval: 30s}
route: {enabled: false, host: web}
-- app/templates/map.yaml --
{{- $found := lookup "v1" "Secret" "shop" "first" }}
` + configMap("a", "replicas: {{ .Values.replicas | quote }}", "b: {{ if $found }}{{ index $found.data .Values.key }}{{ else }}fallback{{ end }}") + `
-- app/templates/monitor.yaml --
{{- with .Values.monitor }}{{ if $.Capabilities.APIVersions.Has "monitoring.coreos.com/v1" }}
interval: {{ .interval }}
{{- end }}{{ end }}
-- app/templates/upgrade.yaml --
{{- if .Release.IsUpgrade }}migrate: one{{ end }}
{{- if .Release.IsInstall }}{{ else }}repair: two{{ end }}
-- app/templates/flag.yaml --
{{- $exists := false }}{{ if lookup "v1" "Secret" "shop" "flag" }}{{ $exists = true }}{{ end }}
{{- if $exists }}reuse: three{{ end }}
-- app/templates/route.yaml --
{{- if and .Values.route.enabled (.Capabilities.APIVersions.Has "route.openshift.io/v1") }}
host: {{ .Values.route.host }}
{{- end }}
{{- if .Capabilities.APIVersions.Has "networking.k8s.io/v1beta1" }}gone{{ end }}
`
	before := digests(t, files)
	require.Len(t, before, 4)
	for from, to := range map[string]string{
		"key: old": "key: new", `"first"`: `"second"`, "$found.data": "$found.stringData", "30s": "10s",
		"migrate: one": "migrate: 1", "repair: two": "repair: 2", "reuse: three": "reuse: 3",
	} {
		assert.NotEqual(t, before, digests(t, strings.Replace(files, from, to, 1)), to)
	}
	for from, to := range map[string]string{"replicas: 1": "replicas: 2 # more", "fallback": "other", "host: web": "host: shop"} {
		assert.Equal(t, before, digests(t, strings.Replace(files, from, to, 1)), to)
	}
}

func TestEverySpellingOfAQuestionIsFound(t *testing.T) {
	const found = `{{ $found := lookup "v1" "Secret" "shop" "db" }}`
	for _, template := range []string{
		found + `{{ if $found | empty }}{{ else }}EDIT{{ end }}`,
		found + `{{ if lt (len $found) 1 }}{{ else }}EDIT{{ end }}`,
		found + `{{ if kindIs "invalid" $found.data }}{{ else }}EDIT{{ end }}`,
		found + `{{ $missing := not $found }}{{ $new := $missing }}{{ if $new }}{{ else }}EDIT{{ end }}`,
		found + `{{ $new := true }}{{ if $found }}{{ $new = false }}{{ end }}{{ if $new }}{{ else }}EDIT{{ end }}`,
		found + `{{ define "show" }}{{ end }}{{ template "show" $found.EDIT }}`,
		`{{ $first := .Release.IsInstall }}{{ if $first }}{{ else }}EDIT{{ end }}`,
		`{{ if "example.com/v1" | .Capabilities.APIVersions.Has }}EDIT{{ end }}`,
		`{{ $apis := .Capabilities.APIVersions }}{{ if $apis.Has "example.com/v1" }}EDIT{{ end }}`,
		`{{ with .Release }}{{ if .IsUpgrade }}EDIT{{ end }}{{ end }}`,
		found + `{{ $m := dict }}{{ $_ := set $m "old" $found }}{{ if $m.old }}EDIT{{ end }}`,
		found + `{{ $m := dict "new" true }}{{ if $found }}{{ $_ := set $m "new" false }}{{ end }}{{ if get $m "new" }}{{ else }}EDIT{{ end }}`,
		`{{ if .Values.again }}EDIT{{ end }}` + "\n-- app/templates/z.yaml --\n" + `{{ $_ := set .Values "again" .Release.IsUpgrade }}`,
		`{{ if include "again" . }}EDIT{{ end }}` + "\n-- app/templates/_h.tpl --\n" + `{{ define "again" }}{{ if .Release.IsUpgrade }}y{{ end }}{{ end }}`,
		`{{ range .Values.extra }}{{ tpl . $ }}{{ end }}` + "\n-- app/values.yaml --\nextra: ['{{ if .Release.IsUpgrade }}EDIT{{ end }}']",
		`{{ tpl (.Files.Get "extra") . }}` + "\n-- app/extra --\n{{ if .Release.IsUpgrade }}EDIT{{ end }}",
		`{{ if .Release.IsUpgrade }}{{ tpl .Values.a . }}{{ end }}` + "\n-- app/values.yaml --\n{a: '{{ .Values.b }}', b: EDIT}",
		`{{ $v := .Values }}{{ if .Release.IsUpgrade }}{{ tpl $v.a . }}{{ end }}` + "\n-- app/values.yaml --\n{a: '{{ .Values.b }}', b: EDIT}",
		`{{ $v := .Values -}}{{ tpl $v.a . }}` + "\n-- app/values.yaml --\na: '{{ if .Release.IsUpgrade }}EDIT{{ end }}'",
		`{{ if has "example.com/v1" .Capabilities.APIVersions }}EDIT{{ end }}`,
		"{{ if .Capabilities.APIVersions.Has (`example.com/v1/Route`) }}EDIT{{ end }}",
	} {
		files := inTemplate + template
		assert.NotEqual(t, digests(t, files), digests(t, strings.Replace(files, "EDIT", "other", 1)), template)
	}
}

func TestADigestCoversWhatAPartUsesIndirectly(t *testing.T) {
	const files = `
-- app/values.yaml --
{interval: 30s, port: metrics, replicas: 1}
-- app/templates/_helpers.tpl --
{{ define "monitor" }}path: /old {{ template "timing" . }}{{ end }}
{{ define "timing" }}{{ .Values.interval }}{{ if .Values.again }}{{ include "monitor" . }}{{ end }}{{ end }}
{{ define "other" }}unused {{ .Values.replicas }}{{ end }}
-- app/templates/monitor.yaml --
{{- $port := .Values.port }}{{ $quoted := quote $port }}
{{- if .Capabilities.APIVersions.Has "monitoring.coreos.com/v1" }}{{ include "monitor" . }} {{ $quoted }}{{ end }}
`
	before := digests(t, files)
	for from, to := range map[string]string{"/old": "/new", "30s": "10s", "port: metrics": "port: web"} {
		assert.NotEqual(t, before, digests(t, strings.Replace(files, from, to, 1)), to)
	}
	for from, to := range map[string]string{"unused": "spare", "replicas: 1": "replicas: 2"} {
		assert.Equal(t, before, digests(t, strings.Replace(files, from, to, 1)), to)
	}
}

func TestADigestCoversIndexedValuesAndFiles(t *testing.T) {
	const chart = `
-- app/values.yaml --
my-db: {port: USED, host: SPARE}
-- app/rules/alerts.yaml --
USED
-- app/README.md --
SPARE
`
	for _, use := range []string{
		`{{ index .Values "my-db" "port" }}`, "{{ (index $.Values `my-db` `port`) }}", `{{ .Files.Get "rules/alerts.yaml" }}`,
		`{{ range $name, $_ := .Files.Glob "rules/*" }}{{ $.Files.Get $name }}{{ end }}`,
	} {
		files := chart + inTemplate + `{{ if .Capabilities.APIVersions.Has "example.com/v1" }}` + use + `{{ end }}`
		before := digests(t, files)
		assert.NotEqual(t, before, digests(t, strings.ReplaceAll(files, "USED", "other")), use)
		assert.Equal(t, before, digests(t, strings.ReplaceAll(files, "SPARE", "other")), use)
	}
}

func TestADigestCoversEverySpellingOfAValue(t *testing.T) {
	const values = "-- app/values.yaml --\n{port: USED, host: SPARE}\n"
	for _, use := range []string{`(.Values).port`, `($v).port`, `index $v "port"`, `get $v "port"`} {
		files := values + inTemplate + `{{ $v := .Values }}{{ $var := dict }}{{ if .Release.IsUpgrade }}{{ ` + use + ` }}{{ $var.host }}{{ end }}`
		before := digests(t, files)
		assert.NotEqual(t, before, digests(t, strings.Replace(files, "USED", "other", 1)), use)
		assert.Equal(t, before, digests(t, strings.Replace(files, "SPARE", "other", 1)), use)
	}
}

func TestADigestCoversWhatDecidesWhetherAPartIsReached(t *testing.T) {
	const part = `{{ if .Capabilities.APIVersions.Has "example.com/v1" }}route{{ end }}`
	for _, c := range []struct {
		template, before, after string
		moves                   bool
	}{
		{`{{ if .Values.a }}` + part + `{{ end }}`, "{}", "{a: true}", true},
		{`{{ if not .Values.a }}` + part + `{{ end }}`, "{a: true}", "{a: false}", true},
		{`{{ if .Values.a }}{{ else }}` + part + `{{ end }}`, "{a: true}", "{a: false}", true},
		{`{{ with .Values.a }}{{ else }}` + part + `{{ end }}`, "{a: x}", "{}", true},
		{`{{ if eq .Values.a "x" }}` + part + `{{ end }}`, "{a: x}", "{a: z}", true},
		{`{{ if or .Values.a .Values.b }}` + part + `{{ end }}`, "{a: false, b: false}", "{a: false, b: true}", true},
		{`{{ $a := .Values.a }}{{ if $a }}` + part + `{{ end }}`, "{a: false}", "{a: true}", true},
		{`{{ if .Values.a }}` + part + `{{ end }}`, "{a: {size: 1}}", "{a: {size: 2}}", false},
		{`{{ if and .Values.a (not $.Values.b) }}` + part + `{{ end }}`, "{a: 1}", "{a: 2, b: false}", false},
		{`{{ if eq .Values.a "x" }}{{ end }}` + part, "{a: x}", "{a: z}", false},
	} {
		files := inTemplate + c.template + "\n-- app/values.yaml --\n"
		assert.Equal(t, c.moves, !maps.Equal(digests(t, files+c.before), digests(t, files+c.after)), "%s with %s", c.template, c.after)
	}
}

func TestAVariableThatIsAssignedAgainKeepsItsEarlierValue(t *testing.T) {
	const asks = `{{ if .Capabilities.APIVersions.Has "example.com/v1" }}{{ $port }}{{ end }}`
	for _, template := range []string{
		`{{ $found := lookup "v1" "Secret" "shop" "db" }}{{ if .Values.fresh }}{{ $found = dict }}{{ end }}{{ if $found }}EDIT{{ end }}`,
		`{{ $new := .Release.IsInstall }}{{ if .Values.fresh }}{{ $new = true }}{{ end }}{{ if $new }}{{ else }}EDIT{{ end }}`,
		`{{ $port := "EDIT" }}{{ if .Values.tls }}{{ $port = "https" }}{{ end }}` + asks,
		`{{ $port := "http" }}{{ if eq .Release.Name "EDIT" }}{{ $port = "https" }}{{ end }}` + asks,
	} {
		files := inTemplate + template
		assert.NotEqual(t, digests(t, files), digests(t, strings.Replace(files, "EDIT", "other", 1)), template)
	}
}

func TestADigestFollowsTheDeclarationThatIsInScope(t *testing.T) {
	const asks = `{{ if .Capabilities.APIVersions.Has "example.com/v1" }}{{ $port }}{{ end }}`
	for template, moves := range map[string]bool{
		`{{ $port := "EDIT" }}{{ $port := quote $port }}` + asks:                                 true,
		`{{ $port := "EDIT" }}{{ if true }}{{ $port := 1 }}{{ end }}` + asks:                     true,
		`{{ $port := "EDIT" }}{{ range $port := list 1 }}{{ end }}` + asks:                       true,
		`{{ $port := "EDIT" }}{{ if false }}{{ $port := 1 }}{{ else }}` + asks + `{{ end }}`:     true,
		`{{ $port := 1 }}{{ if true }}{{ $port = "EDIT" }}{{ $port := 2 }}{{ end }}` + asks:      true,
		`{{ $port := "EDIT" }}{{ $port := 1 }}` + asks:                                           false,
		`{{ $port := 1 }}{{ if true }}{{ $port := "EDIT" }}{{ $port = "EDIT" }}{{ end }}` + asks: false,
	} {
		files := inTemplate + template
		assert.Equal(t, moves, !maps.Equal(digests(t, files), digests(t, strings.ReplaceAll(files, "EDIT", "other"))), template)
	}
}

func TestAnAnswerDoesNotSpreadToNamesakes(t *testing.T) {
	for _, template := range []string{
		`{{ $x := false }}{{ if true }}{{ $x := .Release.IsUpgrade }}{{ end }}{{ if $x }}EDIT{{ end }}`,
		`{{ $x := .Release.IsUpgrade }}{{ if true }}{{ $x := .Release.IsInstall }}{{ end }}{{ if $x }}{{ else }}# EDIT{{ end }}`,
		`{{ $x := .Release.IsUpgrade }}{{ $x := false }}{{ if $x }}EDIT{{ end }}`,
		`{{ $m := dict }}{{ $_ := set $m "on" .Release.IsUpgrade }}{{ if .Values.on }}EDIT{{ end }}`,
		`{{ $_ := set .Values "on" .Release.IsUpgrade }}{{ $other := dict }}{{ if $other.on }}EDIT{{ end }}`,
	} {
		files := inTemplate + template
		assert.Equal(t, digests(t, files), digests(t, strings.Replace(files, "EDIT", "other", 1)), template)
	}
}

func TestADigestCoversTheChartFieldsThatNoObjectShows(t *testing.T) {
	files := `
-- app/Chart.yaml --
{apiVersion: v2, name: app, version: 1.0.0, appVersion: old, description: spare}
-- app/templates/NOTES.txt --
{{ .Chart.AppVersion }}
-- app/templates/map.yaml --
` + configMap("a", "chart: {{ .Chart.Version }}", "{{ if .Release.IsUpgrade }}job: {{ .Chart.AppVersion }}-{{ .Chart.Version }}{{ end }}")
	before := digests(t, files)
	assert.NotEqual(t, before, digests(t, strings.Replace(files, "old", "new", 1)))
	assert.Equal(t, before, digests(t, strings.NewReplacer("1.0.0", "1.0.1", "spare", "other").Replace(files)))
	assert.NotEqual(t, digests(t, strings.Replace(files, "old", "'0'", 1)), digests(t, strings.Replace(files, "old", "'1'", 1)),
		"both digits are in the output, but only by chance")
}

func TestADigestCoversTheValuesThatAPartReadsThroughAnAlias(t *testing.T) {
	files := `
-- app/values.yaml --
{interval: 10s, port: 80, other: spare}
-- app/templates/_helpers.tpl --
{{ define "port" }}{{ $all := .Values }}{{ $all.port }}{{ end }}
-- app/templates/map.yaml --
{{ $v := .Values }}
` + configMap("a", "b: c", "{{ if .Release.IsUpgrade }}interval: {{ $v.interval }}{{ include `port` . }}{{ end }}")
	before := digests(t, files)
	assert.NotEqual(t, before, digests(t, strings.Replace(files, "10s", "20s", 1)))
	assert.NotEqual(t, before, digests(t, strings.Replace(files, "80", "90", 1)))
	assert.Equal(t, before, digests(t, strings.Replace(files, "spare", "changed", 1)))
}

func TestADigestCoversWhatSetPutsInAMap(t *testing.T) {
	files := "-- app/templates/map.yaml --\n" + `{{ $m := dict }}{{ $_ := set $m "my-key" "old" }}` + "\n" +
		configMap("a", "b: c", "{{ if .Release.IsUpgrade }}k: {{ toJson $m }}{{ end }}")
	assert.NotEqual(t, digests(t, files), digests(t, strings.Replace(files, "old", "new", 1)))
}

// digests renders a chart, and returns the digest of each template that depends on the cluster.
func digests(t *testing.T, files string) map[string]string {
	t.Helper()
	rendered, err := newRepository(t, files).try(Release{})
	require.NoError(t, err)
	found := map[string]string{}
	for _, part := range rendered.Omitted {
		found[part.File] = part.Digest
	}
	return found
}
