package lint_test

import (
	"strings"
	"testing"
)

// The tests in e2e/lint compare lint's errors with those of a real API server. No server can confirm kascade's own warnings,
// so the tests in this file spell out when a warning is due and when it would be a false alarm.

const (
	cartTemplate = "template: {metadata: {labels: {app: cart}}}"
	cartPods     = "selector: {matchLabels: {app: cart}}, " + cartTemplate
	rolloutType  = "argoproj.io/v1alpha1 Rollout"
)

var (
	cart  = object("apps/v1 Deployment", "shop/cart", cartPods)
	other = object("v1 Pod", "shop/other", "")
)

func service(selector string) string {
	return object("v1 Service", "shop/cart", "ports: [{port: 80}], selector: {"+selector+"}")
}

func TestAServiceThatSelectsNothing(t *testing.T) {
	const warning = "service-selects-nothing"
	const podName = "app: cart, statefulset.kubernetes.io/pod-name: cart-0"
	machine := object("kubevirt.io/v1 VirtualMachine", "shop/cart", cartTemplate)
	checkScenes(t, []scene{
		{"a match", []string{cart, service("app: cart")}, ""},
		{"one label too many", []string{cart, service("app: cart, tier: web")}, warning},
		{"no selector", []string{cart, service("")}, ""},
		{"no workload in its namespace", []string{object("apps/v1 Deployment", "till/cart", cartPods), service("app: till")}, ""},
		{"a match only in another namespace", []string{other, object("apps/v1 Deployment", "till/cart", cartPods), service("app: cart")}, warning},
		{"a match whose namespace is unknown", []string{other, object("apps/v1 Deployment", "/cart", cartPods), service("app: cart")}, ""},
		{"an ExternalName", []string{cart, object("v1 Service", "shop/db", "type: ExternalName, externalName: db, selector: {app: db}")}, ""},
		{"a Rollout", []string{other, object(rolloutType, "shop/cart", cartPods), service("app: cart, rollouts-pod-template-hash: a")}, ""},
		{"a Rollout's phase label", []string{
			object(rolloutType, "shop/cart", cartPods+", strategy: {canary: {canaryMetadata: {labels: {role: canary}}}}"), service("role: canary"),
		}, ""},
		{"a Rollout of a Deployment from elsewhere", []string{other, object(rolloutType, "shop/cart", "workloadRef: {kind: Deployment, name: cart}"), service("app: web")}, ""},
		{"a VM", []string{other, machine, service("app: cart")}, ""},
		{"a label that KubeVirt adds", []string{machine, service("vm.kubevirt.io/name: cart")}, ""},
		{"a VM with other labels", []string{machine, service("app: till")}, warning},
		{"one pod of a StatefulSet", []string{object("apps/v1 StatefulSet", "shop/cart", cartPods), service(podName)}, ""},
		{"that label with no StatefulSet", []string{cart, service(podName)}, warning},
		{"that label with another app's StatefulSet", []string{
			cart, object("apps/v1 StatefulSet", "shop/till", strings.ReplaceAll(cartPods, "cart", "till")), service(podName),
		}, warning},
		{"a Rollout of a Deployment in the input", []string{
			cart, object(rolloutType, "shop/cart", "workloadRef: {kind: Deployment, name: cart}"), service("app: cart, rollouts-pod-template-hash: a"),
		}, ""},
		{"a Rollout of a PodTemplate with a Deployment's name", []string{
			cart, object(rolloutType, "shop/cart", "workloadRef: {apiVersion: v1, kind: PodTemplate, name: cart}"), service("app: other"),
		}, ""},
		{"a typo beside a Rollout of a Deployment", []string{cart, object(rolloutType, "shop/cart", "workloadRef: {kind: Deployment, name: cart}"), service("app: crat")}, warning},
	})
}

func TestAServiceForAnOperatorsPods(t *testing.T) {
	const warning = "service-selects-nothing"
	database := object("postgresql.cnpg.io/v1 Cluster", "shop/orders", "")
	prometheus := object("monitoring.coreos.com/v1 Prometheus", "shop/main", "")
	checkScenes(t, []scene{
		{"by the operator's domain", []string{cart, object("db.example.com/v1 Store", "shop/orders", ""), service("example.com/role: primary")}, ""},
		{"by the keys that a known operator adds", []string{cart, database, service("role: primary")}, ""},
		{"by name", []string{cart, object("rabbitmq.com/v1beta1 RabbitmqCluster", "shop/bus", ""), service("app.kubernetes.io/name: bus")}, ""},
		{"by name and suffix", []string{cart, object("flagger.app/v1beta1 Canary", "shop/cart", ""), service("app: cart-primary")}, ""},
		{"by kind", []string{cart, object("example.com/v1 MetricsAgent", "shop/main", ""), service("app: metrics-agent")}, ""},
		{"by a label in the spec", []string{other, object("example.com/v1 Farm", "shop/web", cartPods), service("app: cart")}, ""},
		{"a typo beside an operand", []string{cart, database, service("app: crat")}, warning},
		{"an operand in another namespace", []string{cart, strings.Replace(database, "shop", "till", 1), service("cnpg.io/cluster: orders")}, warning},
		{"a name that a template has too", []string{cart, object("flagger.app/v1beta1 Canary", "shop/cart", ""), service("app: cart, tier: web")}, warning},
		{"a namesake that makes no pods", []string{cart, object("cert-manager.io/v1 Certificate", "shop/till", ""), service("app: till")}, warning},
		{"a BackendConfig", []string{cart, object("cloud.google.com/v1 BackendConfig", "shop/till", ""), service("app: till")}, warning},
		{"a FrontendConfig", []string{cart, object("networking.gke.io/v1beta1 FrontendConfig", "shop/till", ""), service("app: till")}, warning},
		{"a group below a podless one", []string{cart, object("sql.cnrm.cloud.google.com/v1beta1 SQLInstance", "shop/till", ""), service("app: till")}, warning},
		{"a certificate of any group", []string{cart, object("example.com/v1 ManagedCertificate", "shop/till", ""), service("app: till")}, warning},
		{"a config of an unknown group", []string{cart, object("example.com/v1 FluentdConfig", "shop/till", ""), service("app: till")}, ""},
		{"by the domain of a podless kind", []string{cart, object("kafka.strimzi.io/v1 KafkaTopic", "shop/till", ""), service("strimzi.io/cluster: bus")}, ""},
		{"a Prometheus", []string{prometheus, service("app.kubernetes.io/name: prometheus, prometheus: main")}, ""},
		{"a typo beside a Prometheus", []string{cart, prometheus, service("app.kubernetes.io/name: crat")}, warning},
	})
}

func TestAServiceForPodsThatAreInstalledFromElsewhere(t *testing.T) {
	const warning = "service-selects-nothing"
	const release, overlay = "helm.toolkit.fluxcd.io/v2 HelmRelease", "kustomize.toolkit.fluxcd.io/v1 Kustomization"
	const application = "argoproj.io/v1alpha1 Application"
	beside := func(typeName, id, spec string) []string {
		return []string{cart, service("app: redis"), object(typeName, id, spec)}
	}
	checkScenes(t, []scene{
		{"a release in the namespace", beside(release, "shop/cache", ""), ""},
		{"a release into it", beside(release, "flux/cache", "targetNamespace: shop"), ""},
		{"a release in another", beside(release, "flux/cache", ""), warning},
		{"a release into another", beside(release, "shop/cache", "targetNamespace: till"), warning},
		{"a Kustomization into any", beside(overlay, "flux/cache", ""), ""},
		{"an Application into it", beside(application, "argocd/cache", "destination: {namespace: shop}"), ""},
		{"an Application into another", beside(application, "argocd/cache", "destination: {namespace: till}"), warning},
		{"a templated namespace", beside(application+"Set", "argocd/cache", "template: {spec: {destination: {namespace: '{{path}}'}}}"), ""},
		{"only a release's source", beside("source.toolkit.fluxcd.io/v1 HelmRepository", "shop/redis", ""), warning},
	})
}

func TestABudgetOrAffinityThatSelectsNothing(t *testing.T) {
	budget := func(expression string) string {
		return object("policy/v1 PodDisruptionBudget", "shop/cart", "selector: {matchExpressions: ["+expression+"]}")
	}
	placed := func(side, term string) string {
		return object("v1 Pod", "shop/placed", "affinity: {"+side+": {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, "+term+"}]}}")
	}
	till := object("apps/v1 Deployment", "shop/till", strings.ReplaceAll(cartPods, "cart", "till"))
	const nearTill = "labelSelector: {matchLabels: {app: till}}"
	checkScenes(t, []scene{
		{"a budget for every pod", []string{cart, budget("")}, ""},
		{"a budget with one value that matches", []string{cart, budget("{key: app, operator: In, values: [till, cart]}")}, ""},
		{"a budget that excludes every pod", []string{cart, budget("{key: app, operator: DoesNotExist}")}, "pdb-selects-nothing"},
		{"a budget that excludes one pod twice", []string{cart, till, budget("{key: app, operator: NotIn, values: [cart, cart]}")}, ""},
		{"a broken budget is reported once", []string{cart, budget("{key: app, operator: In}")}, "selector-syntax"},
		{"a budget with no selector", []string{cart, object("policy/v1 PodDisruptionBudget", "shop/cart", "minAvailable: 1")}, "pdb-selects-nothing"},
		{"an affinity with no selector", []string{cart, placed("podAffinity", "")}, "affinity-selects-nothing"},
		{"an affinity for nothing", []string{cart, placed("podAffinity", nearTill)}, "affinity-selects-nothing"},
		{"an anti-affinity for nothing", []string{cart, placed("podAntiAffinity", nearTill)}, ""},
		{"an affinity into an unknown namespace", []string{cart, placed("podAffinity", nearTill+", namespaces: [shop, till]")}, ""},
		{"an affinity into any namespace", []string{cart, placed("podAffinity", nearTill+", namespaceSelector: {}")}, ""},
	})
}

func TestAHostedClustersRoutersAndChildren(t *testing.T) {
	cluster := func(platform, more string) string {
		return object("hypershift.openshift.io/v1beta1 HostedCluster", "clusters/one", "platform: {type: "+platform+"}, "+more)
	}
	router := func(id, more string) string { return object("v1 Service", id, "ports: [{port: 443}], "+more) }
	const public, private, balancer = "clusters-one/router", "clusters-one/private-router", "type: LoadBalancer"
	const blocks = "networking: {apiServer: {allowedCIDRBlocks: [192.0.2.0/24]}}"
	internal := strings.Replace(router(private, balancer),
		"metadata: {", `metadata: {annotations: {service.beta.kubernetes.io/aws-load-balancer-internal: "true"}, `, 1)
	checkScenes(t, []scene{
		{"a LoadBalancer on KubeVirt", []string{cluster("KubeVirt", ""), router(public, balancer)}, "pending-load-balancer"},
		{"a LoadBalancer on OpenStack", []string{cluster("OpenStack", ""), router(public, balancer)}, ""},
		{"somebody else's router", []string{cluster("KubeVirt", ""), router("shop/router", balancer)}, ""},
		{"blocks on a NodePort", []string{cluster("Agent", blocks), router(public, "type: NodePort")}, "unenforced-cidr-blocks"},
		{"blocks that a LoadBalancer lacks", []string{cluster("AWS", blocks), router(public, balancer)}, "unenforced-cidr-blocks"},
		{"blocks that it has", []string{cluster("AWS", blocks), router(public, balancer+", loadBalancerSourceRanges: [192.0.2.0/24]")}, ""},
		{"a narrower list", []string{cluster("AWS", blocks), router(public, balancer+", loadBalancerSourceRanges: [192.0.2.7/32]")}, ""},
		{"the blocks in two halves", []string{cluster("AWS", blocks), router(public, balancer+", loadBalancerSourceRanges: [192.0.2.0/25, 192.0.2.128/25]")}, ""},
		{"the blocks and a host in them", []string{cluster("AWS", blocks), router(public, balancer+", loadBalancerSourceRanges: [192.0.2.0/24, 192.0.2.7/32]")}, ""},
		{"a list of other addresses", []string{cluster("AWS", blocks), router(public, balancer+", loadBalancerSourceRanges: [10.0.0.0/8]")}, "unenforced-cidr-blocks"},
		{"a wider list", []string{cluster("AWS", blocks), router(public, balancer+", loadBalancerSourceRanges: [0.0.0.0/0]")}, "unenforced-cidr-blocks"},
		{"blocks on a router that is not exposed", []string{cluster("AWS", blocks), router(public, "")}, ""},
		{"a public private-router", []string{cluster("AWS", ""), router(private, balancer)}, "public-private-router"},
		{"one with a prefix", []string{cluster("AWS", ""), router("clusters-one/east-private-router", balancer)}, "public-private-router"},
		{"one with a suffix, and no cluster", []string{router(private+"-east", balancer)}, "public-private-router"},
		{"an internal one", []string{cluster("AWS", ""), internal}, ""},
		{"another cloud's annotation", []string{cluster("Azure", ""), internal}, "public-private-router"},
		{"a child without the labels", []string{cluster("AWS", "labels: {team: a}"), object("apps/v1 Deployment", "clusters-one/cart", cartPods)},
			"missing-parent-labels"},
		{"a workload that is no child", []string{cluster("AWS", "labels: {team: a}"), cart}, ""},
	})
}

func TestARestartDate(t *testing.T) {
	cluster := strings.Replace(object("hypershift.openshift.io/v1beta1 HostedCluster", "clusters/one", ""),
		"metadata: {", "metadata: {annotations: {hypershift.openshift.io/restart-date: monday}, ", 1)
	child := func(annotation string) string {
		return object("apps/v1 Deployment", "clusters-one/cart", strings.Replace(cartPods, "metadata: {", "metadata: {annotations: {"+annotation+"}, ", 1))
	}
	checkScenes(t, []scene{
		{"an older one", []string{cluster, child("hypershift.openshift.io/restart-date: sunday")}, "missing-restart-date"},
		{"under another key", []string{cluster, child("kubectl.kubernetes.io/restartedAt: monday")}, ""},
	})
}

func TestOtherToolsFilesAreNotChecked(t *testing.T) {
	component := object("backstage.io/v1alpha1 Component", "/Shop_Front", "")
	checkScenes(t, []scene{
		{"a catalog entry, in two folders", []string{component, component}, ""},
		{"that name on a cluster", []string{object("example.com/v1 Component", "/Shop_Front", "")}, "object-name"},
	})
}
