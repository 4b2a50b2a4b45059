package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/effect"
)

func mounting(typeName, name, volume string) string {
	return object(typeName, name, "spec: {template: {spec: {volumes: ["+volume+"]}}}")
}

const webKeepsOldData = "Deployment web will not restart for this; to roll it out, use restart-annotator's configChecksum"

func TestAChangedGeneratorChangesConfig(t *testing.T) {
	web := mounting(deployment, "web", "{secret: {secretName: token, items: [{key: a}]}}, {configMap: {name: roots}}")
	sealed := func(name, spec string) string {
		return object("bitnami.com/v1alpha1 SealedSecret", name, "spec: {"+spec+"}")
	}
	for name, c := range map[string]struct {
		generator string
		note      string
	}{
		"a key in use":       {sealed("token", "encryptedData: {a: <x|z>}"), webKeepsOldData},
		"another key":        {sealed("token", "encryptedData: {a: x, b: <x|z>}"), ""},
		"only labels":        {sealed("token", "template: {metadata: {labels: {a: <x|z>}}}"), ""},
		"another Secret":     {sealed("other", "encryptedData: {a: <x|z>}"), ""},
		"by its target":      {object("external-secrets.io/v1 ExternalSecret", "x", "spec: {target: {name: token}, dataFrom: [<x|z>]}"), webKeepsOldData},
		"in every namespace": {object("trust.cert-manager.io/v1alpha1 Bundle", "roots", "spec: {sources: [<x|z>], target: {configMap: {}}}"), webKeepsOldData},
	} {
		assert.Equal(t, c.note, remarksOf(planOf(t, web+c.generator)), name)
	}
}

func TestAJobThatRunsAgainReadsTheNewData(t *testing.T) {
	const forced = "argocd.argoproj.io/sync-options: 'Force=true,Replace=true'"
	pods := "template: {spec: {restartPolicy: Never, containers: [{name: app, image: <a|b>, envFrom: [{configMapRef: {name: settings}}]}]}}"
	remarks := remarksOf(planOf(t, annotated(job, "migrate", forced, pods)+object("v1 ConfigMap", "settings", "data: {a: <x|z>}")))
	assert.Contains(t, remarks, "the Job runs again")
	assert.NotContains(t, remarks, "will not restart")
}

func TestConfigWithNoNamespaceMayBeWhatAWorkloadReads(t *testing.T) {
	edited := object("v1 ConfigMap", "settings", "data: {a: <x|z>, b: c}")
	web := func(items string) string {
		return mounting(deployment, "web, namespace: shop", "{configMap: {name: settings, items: ["+items+"]}}")
	}
	placed, unplacedWeb := object("v1 ConfigMap", "settings, namespace: shop", "data: {a: <x|z>}"), mounting(deployment, "web", "{configMap: {name: settings}}")
	for name, c := range map[string]struct {
		text, namespace string
		isUnknown       bool
	}{
		"it may land there":     {edited + web(""), "", true},
		"the workload may":      {placed + unplacedWeb, "", true},
		"the workload has one":  {placed + unplacedWeb + object("v1 ConfigMap", "settings", "data: {}"), "", false},
		"it lands there":        {edited + web(""), "shop", false},
		"it lands elsewhere":    {edited + web(""), "till", false},
		"another key is read":   {edited + web("{key: b}"), "", false},
		"the namespace has one": {edited + web("") + object("v1 ConfigMap", "settings, namespace: shop", "data: {}"), "", false},
	} {
		p := plan.Compare(sideOf(t, c.text, shorthand.Before), sideOf(t, c.text, shorthand.After), c.namespace)
		if !c.isUnknown {
			assert.Empty(t, p.Unknown, name)
			continue
		}
		require.Len(t, p.Unknown, 1, name)
		assert.Contains(t, p.Unknown[0].Reason, "pass --namespace shop", name)
		assert.Empty(t, p.Changes[0].Remarks(), "it must not be called unused")
	}
}

func TestDeletedConfigMayBeWhatAWorkloadReads(t *testing.T) {
	const note = "if objects with no namespace land in shop, new pods cannot start for Deployment web; pass --namespace shop"
	secret := func(namespace string) string { return object("v1 Secret", "token"+namespace, "stringData: {a: b}") }
	web := func(namespace string) string {
		return mounting(deployment, "web"+namespace, "{secret: {secretName: token}}")
	}
	const inShop, inTill = ", namespace: shop", ", namespace: till"
	for name, c := range map[string]struct{ text, want string }{
		"the workload has no namespace": {removed(secret(inShop)) + web(""), note},
		"the Secret has no namespace":   {removed(secret("")) + web(inShop), note},
		"the workload has its own":      {removed(secret(inShop)) + web("") + secret(""), ""},
		"the namespaces differ":         {removed(secret(inShop)) + web(inTill), ""},
	} {
		assert.Equal(t, c.want, remarksOf(plan.Compare(sideOf(t, c.text, shorthand.Before), sideOf(t, c.text, shorthand.After), "")), name)
	}
}

func TestAHookIsNotItsOrdinaryNamesake(t *testing.T) {
	const asHook = ", annotations: {helm.sh/hook: pre-install}"
	hook := func(level string) string {
		return object("v1 ConfigMap", "settings"+asHook, "data: {level: "+level+"}")
	}
	ordinary := func(level string) string { return object("v1 ConfigMap", "settings", "data: {level: "+level+"}") }
	web := mounting(deployment, "web", "{configMap: {name: settings}}")
	migrate := mounting(job, "migrate"+asHook, "{configMap: {name: settings}}")

	assert.Equal(t, webKeepsOldData, remarksOf(planOf(t, hook("quiet")+ordinary("<info|debug>")+web+migrate)))
	assert.Empty(t, remarksOf(planOf(t, hook("<quiet|loud>")+ordinary("info")+web)))

	added := plan.Compare(sideOf(t, ordinary("info"), shorthand.Before), sideOf(t, hook("quiet")+ordinary("debug"), shorthand.Before), "").Changes
	require.Len(t, added, 2)
	for _, c := range added {
		assert.Empty(t, c.Unit)
		if c.Effect != effect.Create {
			require.Len(t, c.Fields, 1, "the ordinary object is compared with itself")
			assert.Equal(t, "debug", c.Fields[0].After.Text())
		}
	}

	checkScenes(t, withCounts, map[string]scene{
		"an object that becomes a hook": {[]string{object("v1 ConfigMap", "settings<|"+asHook+">", "data: {}")}, "settings update", ""},
	})
}

func TestConfigIsTheCauseOfANewChecksum(t *testing.T) {
	for _, key := range []string{"checksum/config", "configChecksum", "config-hash"} {
		web := object(deployment, "web", "spec: {template: {metadata: {annotations: {"+key+": <a|b>}}, spec: {volumes: [{configMap: {name: conf}}]}}}")
		restart := planOf(t, web+object("v1 ConfigMap", "conf", "data: {a: <x|z>}")).Changes[0]
		require.NotNil(t, restart.Cause, key)
		assert.Equal(t, "ConfigMap shop/conf: data.a changed", restart.Cause.String(), key)
	}
}
