package controllers

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kascade/kascade/internal/fixture/shorthand"
)

const namespace = "--- {apiVersion: v1, kind: Namespace, metadata: {name: NS}}"

// object returns a manifest in the scenario's namespace. For a kind that has no namespace, use [shorthand.Object].
func object(typeName, name, body string) string {
	return shorthand.Object(typeName, name+", namespace: NS", body)
}

// app describes a workload, by default a Deployment named "web". Each field after kind and name holds YAML
// entries to add to one block of the manifest. For example, pod: "hostNetwork: true" goes into the pod's spec.
type app struct{ kind, name, metadata, spec, labels, pod, container string }

func (a app) text() string {
	name := cmp.Or(a.name, "web")
	if !strings.Contains(a.container, "image:") {
		a.container = "image: app, " + a.container
	}
	return object("apps/v1 "+cmp.Or(a.kind, "Deployment"), strings.TrimSuffix(name+", "+a.metadata, ", "), fmt.Sprintf(
		"spec: {selector: {matchLabels: {app: %[1]s}}, template: {metadata: {labels: {app: %[1]s, %s}}, spec: {containers: [{name: app, %s}], %s}}, %s}",
		name, a.labels, a.container, a.pod, a.spec))
}

func service(selector, port string) string {
	return object("v1 Service", "front", "spec: {selector: {"+selector+"}, ports: [{name: main, port: 80, "+port+"}]}")
}

func claimSpec(mode string) string {
	return "spec: {accessModes: [" + mode + "], resources: {requests: {storage: 1Gi}}}"
}

func claim(mode string) string {
	return object("v1 PersistentVolumeClaim", "disk", claimSpec(mode))
}
