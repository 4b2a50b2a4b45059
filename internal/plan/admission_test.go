package plan_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func namespaceAt(level string) string {
	return "--- {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: " + level + "}}}\n"
}

func quotaOf(hard string) string { return objectOf("v1 ResourceQuota", "spec: {hard: {"+hard+"}}") }

func policyOn(resource, rule string) string {
	const typeName = "admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy"
	return objectOf(typeName, "spec: {matchConstraints: {resourceRules: [{apiGroups: ['*'], apiVersions: [v1], operations: ['*'], resources: ["+resource+"]}]}, "+
		"validations: [{message: not so, expression: '"+rule+"'}]}") + objectOf(typeName+"Binding", "spec: {policyName: a, validationActions: [Deny]}")
}

const privileged = "securityContext: {privileged: true}"

var admissions = map[string]applied{
	"pods become privileged":   {text: namespaceAt("baseline") + webWithContainer("<|"+privileged+">"), want: "restart Deployment", remark: "outage: it is stored, and Pod Security refuses"},
	"they were refused anyway": {text: namespaceAt("baseline") + webWithContainer(privileged+", args: [<a|b>]"), want: "restart Deployment"},
	"the level is raised":      {text: namespaceAt("<privileged|baseline>") + webWithContainer(privileged), want: "update Namespace", remark: "outage: running pods stay, and the next ones of Deployment a"},
	"both move together":       {text: namespaceAt("<baseline|privileged>") + webWithContainer("<|"+privileged+">"), want: "restart Deployment, update Namespace"},

	"scaled within a quota": {text: quotaOf("pods: 3") + wholeWorkload(deployment, "replicas: <2|3>, ", ""), want: "update Deployment"},
	"scaled past a quota that it shares": {text: quotaOf("pods: 3") + wholeWorkload(statefulSet, "", "") + wholeWorkload(deployment, "replicas: <2|3>, ", ""),
		want: "update Deployment", remark: "outage: it is stored, and a ResourceQuota has room for only 2"},
	"no room to surge": {text: quotaOf("pods: 2") + wholeWorkload(deployment, "replicas: 2, ", "args: [<a|b>]"),
		want: "restart Deployment", remark: "outage: its rollout stops no old pod"},
	"a rollout that need not surge": {text: quotaOf("pods: 4") + wholeWorkload(deployment, "replicas: 4, ", "args: [<a|b>]"), want: "restart Deployment"},
	"a new quota needs limits":      {text: added(quotaOf("limits.cpu: 8")) + webWithContainer(""), want: "create ResourceQuota", remark: "outage: running pods stay"},
	"a claim outgrows a quota": {text: quotaOf("requests.storage: 2Gi") + objectOf(claim, "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: <1Gi|3Gi>}}}"),
		want: "rejected PersistentVolumeClaim", remark: "exceeded quota"},
	"past a LimitRange": {text: objectOf("v1 LimitRange", "spec: {limits: [{type: Container, max: {cpu: 2}}]}") + webWithContainer("resources: {limits: {cpu: <2|3>}}"),
		want: "restart Deployment", remark: "outage: it is stored, and the LimitRange a refuses its pods"},

	"a policy on the object": {text: policyOn("deployments", "object.spec.replicas != 7") + wholeWorkload(deployment, "replicas: <2|7>, ", ""),
		want: "rejected Deployment", remark: "not so"},
	"a policy on its pods": {text: policyOn("pods", "!has(object.spec.containers[0].args)") + webWithContainer("<|args: [a]>"),
		want: "restart Deployment", remark: "outage: it is stored, and the ValidatingAdmissionPolicy a refuses its pods"},
	"a policy is tightened": {text: policyOn("deployments", "object.spec.replicas != <7|1>") + webWithContainer(""),
		want: "update ValidatingAdmissionPolicy", remark: "the next apply of Deployment shop/a will fail"},
}

func TestARecreatedWorkloadNeedsNoRoomToSurge(t *testing.T) {
	forced := strings.Replace(wholeWorkload(deployment, "replicas: 2, ", "args: [<a|b>]"), "namespace: shop", "annotations: {"+argo+"'Force=true,Replace=true'}", 1)
	remarks := remarksOf(planOf(t, quotaOf("pods: 2")+forced))
	assert.Contains(t, remarks, "all its pods stop at once")
	assert.NotContains(t, remarks, "hangs")
}

func TestWhatAdmissionRefusesAfterAChange(t *testing.T) {
	for name, c := range admissions {
		t.Run(name, c.check)
	}
}
