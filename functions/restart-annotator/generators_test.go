package restartannotator

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/shorthand"
)

const (
	sealedSecret   = "bitnami.com/v1alpha1 SealedSecret"
	externalSecret = "external-secrets.io/v1 ExternalSecret"
	providerClass  = "secrets-store.csi.x-k8s.io/v1 SecretProviderClass"
	bundle         = "trust.cert-manager.io/v1alpha1 Bundle"

	oneSecretKey = "{secret: {secretName: settings, items: [{key: a}]}}"
)

func generator(typeName, metadata, spec string) string {
	return shorthand.Object(typeName, metadata, "spec: {"+spec+"}")
}

func deploymentWith(volume string) string {
	return generator("apps/v1 Deployment", "web", "template: {spec: {volumes: ["+volume+"]}}")
}

// In each case, DATA stands for a value that affects the generated data, so changing it must change the checksum. Angle
// brackets enclose settings that do not affect the data. The checksum must be the same with and without those settings.
var generators = map[string]struct{ typeName, name, spec, volume string }{
	"sealed":             {sealedSecret, "settings", "encryptedData: {a: DATA}, <template: {metadata: {name: other, labels: {a: b}}}>", wholeSecret},
	"sealed key":         {sealedSecret, "settings", "encryptedData: {a: DATA, <b: x>}", oneSecretKey},
	"sealed template":    {sealedSecret, "settings", "encryptedData: {b: DATA}, template: {data: {a: '{{ .b }}'}, <metadata: {labels: {a: b}}>}", oneSecretKey},
	"external":           {externalSecret, "settings", "dataFrom: [{extract: {key: DATA}}], <refreshInterval: 1h, target: {name: settings}>", wholeSecret},
	"external target":    {externalSecret, "x", "secretStoreRef: {name: DATA}, target: {name: settings, <template: {metadata: {labels: {a: b}}}>}", wholeSecret},
	"external key":       {externalSecret, "settings", "data: [<{secretKey: b}, >{secretKey: a, remoteRef: {version: DATA}}]", oneSecretKey},
	"external template":  {externalSecret, "settings", "data: [{secretKey: b, remoteRef: {key: DATA}}], target: {template: {data: {a: x}}}, <refreshInterval: 1h>", oneSecretKey},
	"cluster external":   {"external-secrets.io/v1 ClusterExternalSecret", "x", "externalSecretName: settings, externalSecretSpec: {dataFrom: [DATA]}, <namespaces: [a]>", wholeSecret},
	"sops":               {"isindir.github.com/v1alpha3 SopsSecret", "x", "secretTemplates: [<{name: other}, >{name: settings, stringData: {a: DATA}}]", wholeSecret},
	"sops v1alpha1":      {"isindir.github.com/v1alpha1 SopsSecret", "x", "secret_templates: [{name: settings, data: {a: DATA}, <labels: {a: b}>}]", wholeSecret},
	"certificate":        {"cert-manager.io/v1 Certificate", "x", "secretName: settings, dnsNames: [DATA], <renewBefore: 1h>", wholeSecret},
	"vault static":       {"secrets.hashicorp.com/v1beta1 VaultStaticSecret", "x", "path: DATA, destination: {name: settings, <create: true>}, <refreshAfter: 1h>", wholeSecret},
	"vault dynamic":      {"secrets.hashicorp.com/v1beta1 VaultDynamicSecret", "x", "path: DATA, destination: {name: settings}, <renewalPercent: 50>", wholeSecret},
	"vault PKI":          {"secrets.hashicorp.com/v1beta1 VaultPKISecret", "x", "commonName: DATA, destination: {name: settings}, <expiryOffset: 1h>", wholeSecret},
	"HCP Vault":          {"secrets.hashicorp.com/v1beta1 HCPVaultSecretsApp", "x", "appName: DATA, destination: {name: settings}, <refreshAfter: 1h>", wholeSecret},
	"1Password":          {"onepassword.com/v1 OnePasswordItem", "settings, <labels: {a: b}>", "itemPath: DATA", wholeSecret},
	"Doppler":            {"secrets.doppler.com/v1alpha1 DopplerSecret", "x, namespace: doppler", "config: DATA, managedSecret: {name: settings, namespace: shop}, <resyncSeconds: 60>", wholeSecret},
	"Key Vault":          {"spv.no/v2beta1 AzureKeyVaultSecret", "x", "vault: {name: DATA}, output: {configMap: {name: settings}, <secret: {name: b}>}", wholeConfigMap},
	"synced by a driver": {providerClass, "x", "parameters: {objects: DATA}, secretObjects: [{secretName: settings}, <{secretName: b}>]", wholeSecret},
	"mounted by one":     {providerClass, "x", "parameters: {objects: DATA}, <secretObjects: [{secretName: b}]>", "{csi: {volumeAttributes: {secretProviderClass: x}}}"},
	"bundle":             {bundle, "settings", "sources: [{inLine: DATA}], target: {configMap: {key: a}, <namespaceSelector: {matchLabels: {a: b}}>}", wholeConfigMap},
}

func TestOnlyWhatDecidesGeneratedDataMovesTheChecksum(t *testing.T) {
	optional := regexp.MustCompile(`<(.*?)>`)
	for name, g := range generators {
		t.Run(name, func(t *testing.T) {
			text := deploymentWith(g.volume) + generator(g.typeName, g.name, g.spec)
			require.Regexp(t, optional, text)
			sum := func(data, settings string) string {
				return firstChecksum(t, optional.ReplaceAllString(strings.ReplaceAll(text, "DATA", data), settings))
			}
			require.NotEmpty(t, sum("one", ""))
			assert.NotEqual(t, sum("one", ""), sum("two", ""))
			assert.Equal(t, sum("one", ""), sum("one", "$1"))
			assert.Contains(t, manual, strings.Fields(g.typeName)[1])
		})
	}
}

func TestAGeneratorOfSomethingElseIsNotCovered(t *testing.T) {
	for name, other := range map[string]string{
		"another target":    generator(externalSecret, "settings", "target: {name: other}"),
		"nothing is made":   generator(externalSecret, "settings", "target: {creationPolicy: None}"),
		"another kind":      generator(bundle, "settings", "target: {configMap: {key: a}}"),
		"another namespace": generator(sealedSecret, "settings, namespace: other", ""),
		"never applied":     generator(sealedSecret, "settings, annotations: {config.kubernetes.io/local-config: 'true'}", ""),
		"malformed":         generator(providerClass, "x", "secretObjects: [settings, null, {secretName: [settings]}]") + generator(externalSecret, "x", "target: 7"),
	} {
		assert.Empty(t, firstChecksum(t, deploymentWith(wholeSecret)+other), name)
	}
}

func TestSeveralGeneratorsOfOneSecret(t *testing.T) {
	merging := func(name, key string) string {
		return generator(externalSecret, name, "target: {name: settings, creationPolicy: Merge}, dataFrom: ["+key+"]")
	}
	web, a, b := deploymentWith(wholeSecret), merging("a", "one"), merging("b", "two")
	assert.Equal(t, firstChecksum(t, web+a+b), firstChecksum(t, web+b+a), "their order does not count")
	assert.NotEqual(t, firstChecksum(t, web+a+b), firstChecksum(t, web+a), "each of them counts")
	assert.Equal(t, firstChecksum(t, web+a), firstChecksum(t, web+merging("b, annotations: {helm.sh/hook: pre-install}", "two")+a), "a hook does not")
}

func TestAHiddenGeneratorKeepsTheChecksum(t *testing.T) {
	const config = "{apiVersion: v1, kind: ConfigMap, data: {configChecksum: 'true'}}"
	sealed := generator(sealedSecret, "settings", "encryptedData: {a: QWdB}")
	output, _ := fixture.Apply(t, Function(), config, deploymentWith(wholeSecret)+sealed)
	alone := strings.TrimSuffix(output, sealed)
	again, results := fixture.Apply(t, Function(), config, alone)
	assert.Equal(t, alone, again)
	require.Len(t, results, 1)
	assert.Contains(t, results[0].Text(), "not in the input (SealedSecret/settings)")
}

// This was computed with sha256sum, by the steps in README.md.
func TestGeneratorVector(t *testing.T) {
	const vector = "2b4fc5ae0d841733331f1f02659aec055780c94a3d100e22bcd8bf384666b2df"
	assert.Equal(t, vector, firstChecksum(t, deploymentWith(wholeSecret)+generator(sealedSecret, "settings", "encryptedData: {token: QWdB}")))
	assert.Contains(t, manual, vector)
}
