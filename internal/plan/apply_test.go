package plan_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// applied is a test case for applying an edit. Its text holds objects in YAML flow style, in which <before|after> marks what
// differs. The tests in e2e/plan check many more such edits against a real API server.
type applied struct {
	text   string
	policy *syncpolicy.Policy
	// want lists each change's effect and kind. remark is text that the plan's notes or harms must contain.
	want, remark string
}

var (
	byFlux = &syncpolicy.Policy{Tool: syncpolicy.Flux, ServerSide: true}
	byArgo = &syncpolicy.Policy{Tool: syncpolicy.ArgoCD}
)

func objectOf(typeName, content string) string {
	return object(typeName, "a, namespace: shop", content)
}

// wholeWorkload returns a workload that the API server accepts, with extra fields in its spec and its container.
func wholeWorkload(typeName, spec, container string) string {
	pods := "containers: [{name: a, image: a, " + container + "}]"
	if typeName == job {
		return objectOf(job, "spec: {"+spec+jobOf(pods)+"}")
	}
	return running(typeName, "a, namespace: shop", spec, "", pods)
}

func webWithContainer(container string) string { return wholeWorkload(deployment, "", container) }

func doorCRD(properties string) string {
	return "--- {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: doors.example.com}, spec: {group: example.com, " +
		"scope: Namespaced, names: {kind: Door, plural: doors}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: " +
		"{type: object, properties: {spec: {type: object, properties: {" + properties + "}}}}}}]}}\n"
}

func door(spec string) string { return objectOf("example.com/v1 Door", "spec: {"+spec+"}") }

const (
	secretType = "v1 Secret"
	onlyGrows  = "size: {type: integer, x-kubernetes-validations: [{rule: '[self, oldSelf].max() == self', message: it only grows}]}"
	twoPorts   = "spec: {ports: [<|{name: quic, port: 443, protocol: UDP}, >{name: tls, port: 443}]}"
	sealed     = "sops: {}, immutable: true, stringData: {a: 'ENC[AES256_GCM,data:<b25l|dHdv>,type:str]'}"
)

var appliedEdits = map[string]applied{
	"a default written out":       {text: webWithContainer("<|imagePullPolicy: Always>")},
	"a high node port":            {text: objectOf("v1 Service", "spec: {type: NodePort, ports: [{port: 80, nodePort: <55001|55002>}]}"), want: "update Service"},
	"a high node port left out":   {text: objectOf("v1 Service", "spec: {type: NodePort, ports: [{port: 80<, nodePort: 57000|>}]}")},
	"a null in a chart's values":  {text: door("values: {a: {b: 1<|, c: null>}}"), policy: byFlux, want: "update Door"},
	"a null in another field":     {text: door("size: 1<|, colour: null>"), policy: byFlux},
	"an empty struct":             {text: webWithContainer("<|resources: {}, env: []>")},
	"an empty pointer":            {text: webWithContainer("<|securityContext: {}>"), want: "restart Deployment"},
	"an equal amount":             {text: webWithContainer("resources: {limits: {memory: <1Gi|1073741824>}}")},
	"an equal amount, equal text": {text: wholeWorkload(statefulSet, "", "resources: {limits: {memory: <1Gi|1024Mi>}}")},
	"an amount too large to read": {text: webWithContainer("resources: {limits: {memory: <1Gi|'1e999999999'>}}"), want: "rejected Deployment", remark: "not a quantity"},
	"stringData for data":         {text: objectOf(secretType, "<data: {a: b25l}|stringData: {a: one}>")},
	"a key leaves stringData":     {text: objectOf(secretType, "stringData: {a: b<, c: d|>}"), want: "update Secret", remark: "leaves a key"},
	"Flux takes that key out":     {text: objectOf(secretType, "immutable: true, stringData: {a: b<, c: d|>}"), policy: byFlux, want: "rejected Secret"},
	"so it does under SOPS": {
		text: objectOf(secretType, "sops: {}, immutable: true, stringData: {a: 'ENC[b]'<, c: 'ENC[d]'|>}"), policy: byFlux, want: "rejected Secret",
	},
	"an encrypted login": {
		text:   objectOf(secretType, "sops: {}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: 'ENC[<a|b>]'}"),
		policy: byFlux, want: "update Secret",
	},

	"a value out of range":      {text: webWithContainer("ports: [{containerPort: <80|70000>}]"), want: "rejected Deployment", remark: "ports[0].containerPort: 70000"},
	"a patch cuts a number":     {text: wholeWorkload(deployment, "replicas: <2|4294967299>, ", ""), want: "update Deployment"},
	"so does server-side apply": {text: wholeWorkload(deployment, "replicas: <2|4294967299>, ", ""), policy: byFlux, want: "update Deployment"},
	"quotes lost":               {text: webWithContainer("env: [{name: A, value: <'1'|1>}]"), want: "rejected Deployment", remark: "in quotes"},
	"a misspelt key":            {text: webWithContainer("<|comand: [a]>"), want: "rejected Deployment", remark: "command"},
	"Argo CD has it dropped":    {text: webWithContainer("<|comand: [a]>"), policy: byArgo, want: "update Deployment", remark: "the server drops it"},
	"and then misses the field": {text: webWithContainer("ports: [{container<P|p>ort: 8080}]"), policy: byArgo, want: "rejected Deployment", remark: "did you mean"},
	"an unknown key is edited":  {text: webWithContainer("novelty: <a|b>"), want: "restart Deployment"},
	"an edit that is dropped":   {text: webWithContainer("novelty: <a|b>"), policy: byArgo, want: "update Deployment", remark: "does not store"},
	"an earlier fault stays":    {text: webWithContainer("ports: [{containerPort: 70000}], args: [<a|b>]"), want: "restart Deployment"},
	"a fault in the name stays": {text: "--- {apiVersion: v1, kind: Namespace, metadata: {name: $(ns)<|, labels: {a: b}>}}", want: "update Namespace"},
	"a version that is gone":    {text: objectOf("policy/<v1|v1beta1> PodDisruptionBudget", "spec: {}"), want: "rejected PodDisruptionBudget", remark: "1.25"},
	"a Service that loses its selector": {
		text: "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {<selector: {app: web}, |>ports: [{port: 80}]}}",
		want: "update Service", remark: "no longer follow its pods",
	},
	"a new invalid object": {text: added(webWithContainer("comand: [a]")), want: "rejected Deployment", remark: "cannot be created"},

	"Recreate, client-side":     {text: wholeWorkload(deployment, "<|strategy: {type: Recreate}, >", ""), policy: byArgo, want: "update Deployment"},
	"Recreate, server-side":     {text: wholeWorkload(deployment, "<|strategy: {type: Recreate}, >", ""), policy: byFlux, want: "rejected Deployment", remark: "filled in"},
	"a name twice, server-side": {text: webWithContainer("env: [{name: A}<|, {name: A, value: b}>]"), policy: byFlux, want: "rejected Deployment", remark: "two items"},
	"a second protocol":         {text: objectOf(service, twoPorts), want: "update Service", remark: "outage: it loses its port TCP 443"},
	"the same, server-side":     {text: objectOf(service, twoPorts), policy: byFlux, want: "update Service"},

	"a placeholder for a number":  {text: wholeWorkload(deployment, "replicas: <2|'${N}'>, ", ""), want: "update Deployment"},
	"one placeholder for another": {text: webWithContainer("resources: {limits: {cpu: '${<A|B>}'}}"), want: "restart Deployment"},
	"a placeholder may be equal":  {text: wholeWorkload(job, "", "args: [<a|'${A}'>]"), want: "update Job", remark: "refused if"},
	"a script with a variable":    {text: wholeWorkload(job, "", "args: ['<ls|du> ${HOME}']"), want: "rejected Job"},
	"an edit near a placeholder":  {text: wholeWorkload(job, "", "args: [<a|b>], resources: {limits: {cpu: '${A}'}}"), want: "rejected Job"},
	"encrypted again":             {text: objectOf(secretType, sealed), want: "update Secret", remark: "refused if"},
	"a patch gains a container": {text: annotated(deployment, "a", "kustomize.toolkit.fluxcd.io/ssa: Merge",
		"template: {spec: {containers: [{name: a}<|, {name: b, volumeMounts: [{name: v}]}>]}}"), want: "restart Deployment"},

	"a claim outgrows its class": {
		text: object("storage.k8s.io/v1 StorageClass", "fixed", "provisioner: example.com/disks") +
			objectOf(claim, "spec: {storageClassName: fixed, accessModes: [ReadWriteOnce], resources: {requests: {storage: <1Gi|2Gi>}}}"),
		want: "rejected PersistentVolumeClaim", remark: "the StorageClass fixed in ",
	},

	"a transition rule": {text: doorCRD(onlyGrows) + door("size: <2|1>"), want: "rejected Door", remark: "it only grows"},
	"an immutable field": {text: doorCRD("size: {type: integer, x-kubernetes-validations: [{rule: oldSelf == self}]}") + door("size: <1|2>"),
		want: "rejected Door", remark: "makes the field immutable"},
	"the rule is met":          {text: doorCRD(onlyGrows) + door("size: <1|2>"), want: "update Door"},
	"a CRD's default":          {text: doorCRD("size: {type: integer, default: 1}") + door("<|size: 1>")},
	"a new limit is ratcheted": {text: doorCRD("size: {type: integer<|, maximum: 1>}, a: {type: string}") + door("size: 2, a: <a|b>"), want: "update CustomResourceDefinition, update Door"},
	"a new limit on an edit":   {text: doorCRD("size: {type: integer<|, maximum: 1>}") + door("size: <2|3>"), want: "rejected Door, update CustomResourceDefinition"},
	"a field in use goes": {text: doorCRD("<size: {type: integer}|>") + door("size: 1"), want: "update CustomResourceDefinition",
		remark: "the next apply of Door shop/a will fail: spec.size"},
	"a field and its use": {text: doorCRD("<|size: {type: integer}>") + door("<|size: 1>"), want: "update CustomResourceDefinition, update Door"},
	"a version is dropped": {text: strings.Replace(doorCRD(""), "versions: [", "versions: [<{name: v0, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}, |>", 1),
		want: "update CustomResourceDefinition", remark: "if v0 was ever the stored version"},
}

func TestWhatTheServerDoesWithAnEdit(t *testing.T) {
	for name, c := range appliedEdits {
		t.Run(name, c.check)
	}
}

func (c applied) check(t *testing.T) {
	side := func(at shorthand.Side) plan.Side {
		s := sideOf(t, c.text, at)
		s.Units[0].Policy = c.policy
		return s
	}
	p := plan.Compare(side(shorthand.Before), side(shorthand.After), "")
	got := describeAll(p, func(c *plan.Change) string { return string(c.Effect) + " " + c.ID.Kind })
	said := remarksOf(p)
	assert.Equal(t, c.want, strings.Join(got, ", "), said)
	assert.Contains(t, said, c.remark)
	if strings.Contains(said, "refused if") {
		assert.Len(t, p.Unknown, 1)
	}
	assert.Equal(t, strings.Contains(c.remark, "outage"), strings.Contains(said, "outage"), said)
}

func TestAMisspeltKeyIsWhatARefusalShows(t *testing.T) {
	for key, text := range map[string]string{
		"containerPort": webWithContainer("ports: [{container<P|p>ort: 8080}]"),
		"name":          webWithContainer("env: [{<name|nam>: A}]"),
		"replicas":      wholeWorkload(deployment, "replica<s|>: 2, ", ""),
		"port":          objectOf(service, "spec: {ports: [{name: http, <port|prot>: 80}]}"),
	} {
		c := planOf(t, text).Changes[0]
		require.Len(t, c.Notes, 1, key)
		assert.Contains(t, c.Notes[0], `did you mean "`+key+`"`)
		removals := c.FieldsWhere(func(f change.Field) bool { return f.Key() == key })
		require.Len(t, removals, 1, key)
		assert.Equal(t, "removed", removals[0].Verb(), key)
	}
	assert.Len(t, planOf(t, added(webWithContainer("ports: [{containerport: 8080}]"))).Changes[0].Notes, 1)
}

func TestARefusalShowsNoSecretValue(t *testing.T) {
	for _, content := range []string{
		"data: {a: <b25l|Passw0rd!>}", "stringData: {a: <b|[Passw0rd]>}", "<stringData|stringdata>: {a: Passw0rd}",
		"immutable: true, stringData: {a: <Passw0rd|b>}", "type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: <'{}'|Passw0rd>}",
	} {
		text := objectOf(secretType, content)
		c := planOf(t, text).Changes[0]
		assert.EqualValues(t, "rejected", c.Effect, content)
		shown := strings.Join(c.Remarks(), "")
		for _, field := range c.Fields {
			shown += string(field.Before.JSON()) + string(field.After.JSON())
		}
		assert.NotRegexp(t, "Passw0rd|UGFzc3cwcmQ", shown, content)
	}
}
