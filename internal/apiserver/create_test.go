package apiserver_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/manifest"
)

// Whether an object is refused is compared with a real server in e2e/lint. These tests check what
// that server cannot tell: where in the manifest the fault is, and how the message is worded.

func spell(problems []apiserver.Problem) string {
	var lines []string
	for _, p := range problems {
		lines = append(lines, p.Path.String()+": "+p.Message)
	}
	return strings.Join(lines, "\n")
}

func podWith(container string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}, {name: b, image: b, " + container + "}]}}"
}

func serviceWith(spec string) string {
	return "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {" + spec + "}}"
}

func TestAnErrorIsToldOnceAtItsField(t *testing.T) {
	for name, c := range map[string]struct{ object, want string }{
		"a wrong type in a later item": {
			podWith("ports: [{containerPort: http}]"), `spec.containers[1].ports[0].containerPort: "http" is not a 32-bit whole number`,
		},
		"a key with dots": {
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {example.com/team: a b}}}",
			`metadata.labels["example.com/team"]: "a b" is not a valid label value: ` +
				"it must start and end with a letter or digit, and hold only those, '-', '_' and '.'",
		},
		"a key that reads as null": {
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {null: a}}", "data.null: the key reads as null, which kubectl refuses",
		},
		"a field that a default copies": {
			serviceWith("ports: [{port: 65536}]"), "spec.ports[0].port: 65536 is not a valid port: must be between 1 and 65535, inclusive",
		},
		"a field that the server spells otherwise": {
			serviceWith("ports: [{port: 80}], loadBalancerSourceRanges: [10.0.0.0/8]"),
			"spec.loadBalancerSourceRanges: loadBalancerSourceRanges is not allowed: may only be used when `type` is 'LoadBalancer'",
		},
		"labels that a Job copies from its template": {
			"{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: " +
				"{metadata: {labels: {a: " + strings.Repeat("x", 64) + "}}, spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}",
			`spec.template.metadata.labels.a: "` + strings.Repeat("x", 64) + `" is not a valid label value: it has 64 bytes, and the limit is 63`,
		},
		"an amount that would take minutes to read": {
			podWith(`resources: {limits: {cpu: "1e999999999"}}`), `spec.containers[1].resources.limits.cpu: "1e999999999" is not a quantity`,
		},
		"a headless Service, which the storage layer completes": {serviceWith("clusterIP: None"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			verdict := new(apiserver.Cache).Server(apiserver.Cluster{}).Create(fixture.Parse(t, c.object)[0], apiserver.ClientSide)
			assert.Equal(t, c.want, spell(verdict.Errors))
		})
	}
}

func TestAnErrorOfTheWholeObjectNamesNoField(t *testing.T) {
	objects := fixture.Parse(t, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: carts.example.com},
  spec: {group: example.com, names: {kind: Cart, plural: carts}, versions: [{name: v1, served: true, schema: {openAPIV3Schema: {
    type: object, x-kubernetes-validations: [{rule: "self.metadata.name == 'main'", message: it must be called main}]}}}]}}
---
{apiVersion: example.com/v1, kind: Cart, metadata: {name: other}}`)
	verdict := new(apiserver.Cache).Server(apiserver.Cluster{CRDs: objects[:1]}).Create(objects[1], apiserver.ClientSide)
	assert.Equal(t, ": the object is not valid: it must be called main", spell(verdict.Errors))
}

func TestAnUnknownKeyThatReadsLikeNoPath(t *testing.T) {
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: carts.example.com},
  spec: {group: example.com, names: {kind: Cart, plural: carts}, versions: [{name: v1, served: true, schema: {openAPIV3Schema: {type: object}}}]}}`
	for _, key := range []string{`""`, `"<nil>"`} {
		objects := fixture.Parse(t, crd+"\n---\n{apiVersion: example.com/v1, kind: Cart, metadata: {name: a}, "+key+": x}")
		verdict := new(apiserver.Cache).Server(apiserver.Cluster{CRDs: objects[:1]}).Create(objects[1], apiserver.ClientSide)
		require.Len(t, verdict.Errors, 1, key)
		assert.Equal(t, key+" is not a known field here", verdict.Errors[0].Message)
	}
}

func TestEqualObjectsShareAVerdict(t *testing.T) {
	const in = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: %s}, data: {a: %s}}"
	objects := fixture.Parse(t, fmt.Sprintf(in+"\n---\n"+in+"\n---\n"+in, "east", "b", "west", "b", "west", "c"))
	var cache apiserver.Cache
	judge := func(object *manifest.Object) *apiserver.Verdict {
		return cache.Server(apiserver.Cluster{}).Create(object, apiserver.ClientSide)
	}
	assert.Same(t, judge(objects[0]), judge(objects[1]))
	assert.NotSame(t, judge(objects[0]), judge(objects[2]))
}

func TestOnlyABetaThatIsOffByDefaultSaysSo(t *testing.T) {
	for _, c := range []struct {
		version, typeName string
		isOff             bool
	}{
		{"1.28", "apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema", false},
		{"1.31", "apiVersion: networking.k8s.io/v1beta1, kind: ServiceCIDR", true},
	} {
		version, err := apiserver.ParseVersion(c.version)
		require.NoError(t, err)
		object := fixture.Parse(t, "{"+c.typeName+", metadata: {name: a}}")[0]
		warnings := spell(new(apiserver.Cache).Server(apiserver.Cluster{Version: version}).Create(object, apiserver.ClientSide).Warnings)
		assert.Equal(t, c.isOff, strings.Contains(warnings, "has it switched on"), c.typeName)
	}
}

func TestTheNewestVersionIsThatOfTheCode(t *testing.T) {
	module, err := os.ReadFile("../../go.mod")
	require.NoError(t, err)
	assert.Contains(t, string(module), "k8s.io/kubernetes v"+apiserver.Version{}.String()+".")
}
