package lint_test

import (
	"strings"
	"testing"

	"github.com/kascade/kascade/internal/syncpolicy"
)

const onePod = "{containers: [{name: a, image: a}]}"

func workload(typeName, name, spec, podSpec string) string {
	return object(typeName, "shop/"+name, spec+"selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: "+podSpec+"}")
}

func TestPartsThatTheServerStoresUnchecked(t *testing.T) {
	metric := func(selector string) string {
		return object("autoscaling/v2 HorizontalPodAutoscaler", "shop/a", "maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, "+
			"metrics: [{type: Pods, pods: {metric: {name: a, selector: "+selector+"}, target: {type: AverageValue, averageValue: 1}}}]")
	}
	checkScenes(t, []scene{
		{"a Rollout's toleration", []string{workload(rolloutType, "a", "", "{tolerations: [{operator: Exists, value: a}]}")}, "toleration"},
		{"a Rollout's affinity", []string{workload(rolloutType, "a", "", "{affinity: {podAfinity: {}}}")}, "pod-affinity"},
		{"a Rollout's node selector", []string{workload(rolloutType, "a", "", "{nodeSelector: {spot: true}}")}, "selector-syntax"},
		{"a Rollout's other fields", []string{workload(rolloutType, "a", "", "{containers: 5, hostPID: maybe}")}, ""},
		{"a container that its controller adds", []string{object(rolloutType, "shop/a",
			"template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/proxy: runtime/default}}}")}, ""},
		{"a metric's selector", []string{metric("{matchLabels: {path: /cart}}")}, "rejected-later"},
		{"a valid one", []string{metric("{matchLabels: {queue: orders}}")}, ""},
		{"an unknown operator in one", []string{metric("{matchExpressions: [{key: queue, operator: Equals, values: [a]}]}")}, "rejected-later"},
		{"one that cannot be decoded", []string{metric("{matchLabels: {code: 200}}")}, "selector-syntax"},
	})
}

func TestAKnownKindThatIsMisspelled(t *testing.T) {
	const flux = "kustomize.toolkit.fluxcd.io/v1 "
	checkScenes(t, []scene{
		{"as it should be", []string{object(flux+"Kustomization", "shop/a", "")}, ""},
		{"in lower case", []string{object(flux+"kustomization", "shop/a", "")}, "unserved-api"},
		{"with a full stop", []string{object(flux+"Kustomization.", "shop/a", "")}, "unserved-api"},
		{"another kind of its group", []string{object(flux+"Overlay", "shop/a", "")}, ""},
		{"that spelling in another group", []string{object("example.com/v1 kustomization", "shop/a", "")}, ""},
	})
}

func TestQuotasAndLimits(t *testing.T) {
	quota := func(hard string) string { return object("v1 ResourceQuota", "shop/budget", "hard: {"+hard+"}") }
	deployment := func(name, replicas string) string {
		return workload("apps/v1 Deployment", name, "replicas: "+replicas+", ", onePod)
	}
	job := object("batch/v1 Job", "shop/job", "template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}")
	defaults := object("v1 LimitRange", "shop/defaults", "limits: [{type: Container, default: {cpu: 1}}]")
	checkScenes(t, []scene{
		{"two that just fit", []string{quota("pods: 3"), deployment("a", "1"), deployment("b", "2")}, ""},
		{"two that fit only alone", []string{quota("pods: 3"), deployment("a", "2"), deployment("b", "2")}, "resource-quota"},
		{"a Job, which can wait", []string{quota("pods: 3"), deployment("a", "3"), job}, ""},
		{"another namespace", []string{strings.Replace(quota("pods: 0"), "shop", "till", 1), deployment("a", "1")}, ""},
		{"no limit where a quota counts it", []string{quota("limits.cpu: 2"), deployment("a", "1")}, "resource-quota"},
		{"a default that supplies it", []string{quota("limits.cpu: 2"), defaults, deployment("a", "2")}, ""},
		{"defaults that add up to too much", []string{quota("limits.cpu: 2"), defaults, deployment("a", "3")}, "resource-quota"},
		{"one object defined twice", []string{quota("pods: 3"), deployment("a", "2"), deployment("a", "2")}, "duplicate-object"},
	})
}

func TestPodSecurityLevels(t *testing.T) {
	namespace := func(label string) string {
		return "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/" + label + "}}}"
	}
	plain := workload("apps/v1 Deployment", "a", "", onePod)
	checkScenes(t, []scene{
		{"met", []string{namespace("enforce: baseline"), plain}, ""},
		{"not met", []string{namespace("enforce: restricted"), plain}, "pod-security"},
		{"only a warning", []string{namespace("warn: restricted"), plain}, "server-warning"},
		{"an unknown level", []string{namespace("enforce: strict"), plain}, "label-value"},
	})
}

func TestWarningsThatNobodyCanActOn(t *testing.T) {
	withMemory := func(amount string) string {
		return object("v1 Pod", "shop/a", "containers: [{name: a, image: a, resources: {limits: {memory: "+amount+"}}}]")
	}
	checkScenes(t, []scene{
		{"a controller's finalizer", []string{"{apiVersion: example.com/v1, kind: Cart, metadata: {name: a, finalizers: [cleanup.example.com]}}"}, ""},
		{"a fraction of a large unit", []string{withMemory("1.2Gi")}, ""},
		{"but not thousandths of a byte", []string{withMemory("512m")}, "server-warning"},
	})
}

func TestWarningsBesideAListThatServerSideApplyRefuses(t *testing.T) {
	pod := func(spec string) []string { return []string{object("v1 Pod", "shop/a", spec)} }
	const repeated = "name: a, image: a, env: [{name: A}, {name: A}]"
	checkScenesUnder(t, syncpolicy.Policy{ServerSide: true}, []scene{
		{"a repeated variable is reported once", pod("containers: [{" + repeated + "}]"), "server-side-apply"},
		{"a repeated pull secret is reported once", pod("imagePullSecrets: [{name: a}, {name: a}], containers: [{name: a, image: a}]"), "server-side-apply"},
		{"another field keeps its warning", pod("containers: [{" + repeated + ", resources: {limits: {memory: 512m}}}]"), "server-side-apply server-warning"},
		{"a repeat across two lists keeps its warning",
			pod("containers: [{" + repeated + ", ports: [{containerPort: 80}]}, {name: b, image: b, ports: [{containerPort: 80}]}]"), "server-side-apply server-warning"},
	})
}
