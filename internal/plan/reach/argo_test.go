package reach_test

import (
	"fmt"
	"strings"

	"github.com/kascade/kascade/internal/fixture/chance"
)

// addArgoCD deploys some of the apps through an Application, whose overlay holds an ApplicationSet.
func (r *monorepo) addArgoCD() {
	const source = "{repoURL: 'https://git.example.com/fleet', path: '%s'}"
	var elements []string
	for _, app := range r.apps[:1+r.IntN(len(r.apps))] {
		elements = append(elements, "{app: "+strings.TrimPrefix(app, "apps/")+"}")
	}
	r.files["argo/root/kustomization.yaml"] = "resources: [root.yaml]\n"
	r.files["argo/root/root.yaml"] = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: root, namespace: argocd}\n" +
		"spec: {destination: {name: in-cluster, namespace: argocd}, source: " + fmt.Sprintf(source, "argo/sets") + "}\n"
	r.files["argo/sets/kustomization.yaml"] = "resources: [set.yaml]\n" + chance.Pick(r.Rand, "",
		`patches: [{target: {kind: ApplicationSet}, patch: "- {op: add, path: /spec/template/spec/source/kustomize, value: {commonAnnotations: {set: v1}}}"}]`+"\n")
	r.files["argo/sets/set.yaml"] = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: apps}
spec:
  generators:
  - matrix: {generators: [{clusters: {selector: {matchLabels: {stage: v1}}}}, {list: {elements: [` + strings.Join(elements, ", ") + `]}}]}
  template:
    metadata: {name: "{{app}}-{{name}}"}
    spec:
      source: ` + fmt.Sprintf(source, "apps/{{app}}") + `
      destination:
        server: "{{server}}"
        namespace: bank
`
	if r.IntN(2) == 0 {
		r.files["argo/clusters/kustomization.yaml"] = "resources: [east.yaml]\nnamespace: " + chance.Pick(r.Rand, "argocd", "argocd", "other") + "\n"
		r.files["argo/clusters/east.yaml"] = "apiVersion: v1\nkind: Secret\nstringData: {name: east, server: 'https://east.example.com'}\n" +
			"metadata: {name: east, labels: {argocd.argoproj.io/secret-type: cluster, stage: v1}}\n"
	}
}
