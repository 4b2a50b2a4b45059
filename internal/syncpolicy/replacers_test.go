package syncpolicy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/syncpolicy"
)

func TestAnApplicationReplacesInEveryNamespaceThatItMayDeployTo(t *testing.T) {
	claim := fixture.Parse(t, shorthand.Object("v1 PersistentVolumeClaim", "data, annotations: {argocd.argoproj.io/sync-options: Force=true}", ""))[0]
	for destination, want := range map[string]syncpolicy.Tool{
		"shop":         syncpolicy.ArgoCD,
		"blog":         "",
		"":             syncpolicy.ArgoCD,
		"{{path}}":     syncpolicy.ArgoCD,
		"${NAMESPACE}": syncpolicy.ArgoCD,
	} {
		spec := "spec: {destination: {namespace: '" + destination + "'}, syncPolicy: {syncOptions: [Replace=true]}}"
		for kind, fields := range map[string]string{"Application": spec, "ApplicationSet": "spec: {template: {" + spec + "}}"} {
			replacers := syncpolicy.ReplacersAmong(fixture.Parse(t, shorthand.Object("argoproj.io/v1alpha1 "+kind, "shop", fields)))
			tool, _ := replacers.LossOnEdit(claim, "shop")
			assert.Equal(t, want, tool, "%s to %q", kind, destination)
		}
	}
}
