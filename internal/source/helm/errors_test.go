package helm

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/worker"
)

const (
	secret     = "hunter22"
	inTemplate = "-- app/templates/a.yaml --\n"
)

type faultyChart struct {
	files   string
	release Release
	want    string
}

// checkErrors renders each chart with a password among its values, which its error must not show.
func checkErrors(t *testing.T, charts map[string]faultyChart) {
	t.Helper()
	const values = "-- app/values.yaml --\npassword: " + secret + "\nreplicas: two\n"
	for name, c := range charts {
		t.Run(name, func(t *testing.T) {
			_, err := newRepository(t, values+c.files).try(c.release)
			require.ErrorContains(t, err, c.want)
			assert.NotContains(t, err.Error(), secret)
			assert.NotContains(t, err.Error(), "\n")
		})
	}
}

func TestErrorsNameThePlaceAndKeepSecrets(t *testing.T) {
	checkErrors(t, map[string]faultyChart{
		"syntax":      {files: inTemplate + "\n{{ nothing }}", want: `app/templates/a.yaml:2: the template's syntax is wrong (function "nothing" not defined); correct it`},
		"nil pointer": {files: inTemplate + "\n\n{{ .Values.image.tag }}", want: "app/templates/a.yaml:3: the template fails at .Values.image.tag (nil pointer evaluating interface {}.tag); set the map"},
		"required":    {files: inTemplate + `{{ required "need it" .Values.host }}`, want: `app/templates/a.yaml:1: the chart requires a value: "need it"; set host`},
		"required, piped, in a subchart's helper": {
			files: "-- app/charts/db/Chart.yaml --\n{apiVersion: v2, name: db, version: 1.0.0}\n-- app/charts/db/templates/a.yaml --\n{{ include \"h\" . }}\n" +
				"-- app/charts/db/templates/_h.tpl --\n{{ define \"h\" }}\n{{ .Values.size | required \"size\" }}\n{{ end }}",
			want: `app/charts/db/templates/_h.tpl:2: the chart requires a value: "size"; set db.size`,
		},
		"fail": {
			files: inTemplate + "{{ if lt (len .Values.password) 12 }}\n{{ fail (print \"too short\") }}{{ end }}",
			want:  `app/templates/a.yaml:2: the chart refuses its values: "too short"; change password`,
		},
		"fail with the value": {files: inTemplate + `{{ fail (print "bad: " .Values.password) }}`, want: `"bad: ***"; change password`},
		"fail with other spellings of the value": {
			files:   inTemplate + `{{ fail (printf "%s %s %q" (b64enc .Values.password) .Values.token .Values.apiKey) }}`,
			release: Release{Values: []Values{{Set: "token=" + secret + `-longer,apiKey=quo"ted`}}},
			want:    `"*** *** \"***\""; change`,
		},
		"fail with numbers": {
			files: "-- app/values.yaml --\n{password: 12345678, pin: {secret: 4321}}\n" + inTemplate +
				`{{ fail (printf "%v %s %d %v %v" .Values.password (toJson .Values.password) (int .Values.password) .Values.pin.secret .Values.token) }}`,
			release: Release{Values: []Values{{Set: "token=987654321"}}},
			want:    `"*** *** *** *** ***"; change`,
		},
		"fail with a variable's value": {
			files: "-- app/values.yaml --\nenv: [{name: DB_PASSWORD, value: " + secret + "}]\n" + inTemplate + `{{ fail (first .Values.env).value }}`,
			want:  `"***"; change env`,
		},
		"schema bound": {
			files: "-- app/values.yaml --\npassword: 1234\n-- app/values.schema.json --\n" + `{"properties": {"password": {"minimum": 99999.5}}}`,
			want:  "values.schema.json (it must be at least 99999.5); correct",
		},
		"tpl with a text that only the template knows": {
			// The error must not quote the argument of tpl, which has the secret in it. The password is set to something else,
			// because the masking of passwords would otherwise hide such a leak from this test.
			files:   inTemplate + `{{ tpl (print "hunter" "22{{ nothing }}") . }}`,
			release: Release{Values: []Values{{Set: "password=other"}}},
			want:    `(error calling tpl: function "nothing" not defined)`,
		},
		"range":               {files: inTemplate + `{{ range .Values.password }}{{ end }}`, want: "a.yaml:1: the template fails at .Values.password (range can't iterate over this value)"},
		"tpl":                 {files: inTemplate + `{{ tpl (print "hunter" "22{{ .a.b }}") . }}`, want: "a.yaml:1: the template fails at tpl"},
		"no such template":    {files: inTemplate + `{{ include "gone" . }}`, want: "; define it, or add the chart"},
		"recursion":           {files: inTemplate + `{{ define "r" }}{{ include "r" . }}{{ end }}{{ include "r" . }}`, want: "; stop the template from including itself"},
		"output is not YAML":  {files: inTemplate + configMap("a", "b: *{{ .Values.password }}"), want: "app/templates/a.yaml: in line 6 of a document that the template gives: "},
		"output has no name":  {files: inTemplate + "apiVersion: v1\nkind: Pod\n", want: "app/templates/a.yaml: in the template's output: Pod: metadata.name is missing"},
		"values are not YAML": {files: "-- app/values.yaml --\na: 1\nb: [" + secret + "\n", want: "app/values.yaml:2: "},
		"Chart.yaml":          {files: "-- app/Chart.yaml --\nname: app\n", want: "app/Chart.yaml: Helm refuses the chart (chart.metadata.version is required)"},
		"library":             {files: "-- app/Chart.yaml --\n{apiVersion: v2, name: app, version: 1.0.0, type: library}", want: "this is a library chart"},
		"kubeVersion":         {files: "-- app/Chart.yaml --\n{apiVersion: v2, name: app, version: 1.0.0, kubeVersion: <1.25.0}", want: "needs Kubernetes <1.25.0, and is rendered for v1.37.0"},
		"stray file":          {files: "-- app/charts/README.md --\nx", want: "app/charts/README.md: this is not a packed chart"},
		"set":                 {release: Release{Values: []Values{{Set: "a=1," + secret}}}, want: "the release cannot set a;"},
		"release name":        {release: Release{Name: "Shop"}, want: `Helm refuses the release name "Shop"`},
		"schema type": {
			files: "-- app/values.schema.json --\n" + `{"properties": {"replicas": {"type": "integer"}}}`,
			want:  "app/values.yaml:2: the value replicas does not fit the chart's values.schema.json (got string, want integer)",
		},
		"schema pattern": {
			files: "-- app/values.schema.json --\n" + `{"properties": {"password": {"pattern": "^x"}}}`,
			want:  "app/values.yaml:1: the value password does not fit the chart's values.schema.json (it must match ^x)",
		},
		"output without end": {
			files: inTemplate + `{{ $a := "x" }}{{ range until 40 }}{{ $a = print $a $a }}{{ end }}`,
			want:  "app/Chart.yaml: the build passed its memory limit of 256 MiB plus 500 times the size of its files; look for a template that loops",
		},
	})
}

func TestAWorkersDeathIsNotBlamedOnTheChart(t *testing.T) {
	t.Setenv(workerDies, "yes")
	r := newRepository(t, "")
	r.Workers = worker.NewPool()
	defer r.Workers.Close()
	_, err := r.try(Release{})
	require.ErrorContains(t, err, "app/Chart.yaml: the process that was building it died (exit status 7); if the machine has memory to spare")
}

func TestSchemaReadsNoOtherFile(t *testing.T) {
	r := newRepository(t, "-- never.json --\nfalse\n-- app/values.yaml --\n{a: 1, b: 1}\n")
	schema := `{"properties": {"a": {"$ref": "file://` + r.path("never.json") + `"}, "b": {"type": "string"}}}`
	testfile.Write(t, filepath.Join(r.root, "app/values.schema.json"), schema)
	_, err := r.try(Release{})
	require.ErrorContains(t, err, "the value b does not fit")
	assert.NotContains(t, err.Error(), "the value a")
	r.render(Release{SkipSchema: true})
}
