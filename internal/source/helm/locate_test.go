package helm

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/manifest"
)

func TestFieldsPointAtTheirSource(t *testing.T) {
	r := newRepository(t, `
-- app/values.yaml --
replicas: 1
port: 80
resources:
  limits:
    cpu: 1
    memory: 1Gi
extra:
  - name: sidecar
    image: proxy
-- prod.yaml --
replicas: 3
resources:
  limits:
    cpu: 2
-- app/templates/all.yaml --
{{- /* a comment
over two lines */}}
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  ports:
  - port: {{ .Values.port }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if .Values.paused }}
  paused: {{ .Values.paused }}
  {{- else }}
  paused: {{ false }}
  {{- end }}
  template:
    spec:
      containers:
        {{- toYaml .Values.extra | nindent 8 }}
        - name: web
          image: "web:{{ .Chart.Version }}"
          {{- with .Values.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
`)
	objects := r.render(Release{Values: []Values{{File: r.path("prod.yaml")}, {Set: "port=80"}}})
	service, deployment := objects[0], objects[1]
	containers := deployment.Root().At("spec.template.spec.containers")
	for _, c := range []struct {
		field manifest.Field
		want  string
	}{
		{service.Root(), "app/templates/all.yaml:3"},
		{service.Get("spec", "ports").Item(0).Get("port"), "app/templates/all.yaml:9"}, // the port comes from --set, not from values.yaml
		{deployment.Get("metadata", "name"), "app/templates/all.yaml:14"},
		{deployment.Get("spec", "replicas"), "prod.yaml:1"},
		{deployment.Get("spec", "paused"), "app/templates/all.yaml:15"}, // either of two lines may have given it
		{deployment.Get("spec", "selector"), "app/templates/all.yaml:15"},
		{containers.Item(0).Get("image"), "app/values.yaml:9"},
		{containers.Item(1).Get("image"), "app/templates/all.yaml:27"},
		{containers.Item(1).At("resources.limits.cpu"), "prod.yaml:4"},
		{containers.Item(1).At("resources.limits.memory"), "app/values.yaml:6"},
	} {
		assert.Equal(t, c.want, c.field.Position().String(), c.field.Path().String())
	}
	assert.Equal(t, "app/templates/all.yaml:16", deployment.Get("spec", "replicas").KeyPosition().String())
	_, shown := deployment.SourceLine(3)
	assert.False(t, shown, "the rendered text is in no file")
}
