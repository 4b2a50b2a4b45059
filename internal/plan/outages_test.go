package plan_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// running returns a workload whose pods have the label app: NAME, plus the given labels.
func running(typeName, name, spec, labels, pod string) string {
	app, _, _ := strings.Cut(name, ",")
	return object(typeName, name, "spec: {selector: {matchLabels: {app: "+app+"}}, "+
		"template: {metadata: {labels: {app: "+app+", "+labels+"}}, spec: {"+pod+"}}, "+spec+"}")
}

func webWith(pod string) string { return running(deployment, "web", "", "", pod) }

func container(fields string) string { return "containers: [{name: app, " + fields + "}]" }

func selecting(selector, port string) string {
	return object(service, "front", "spec: {selector: {"+selector+"}, ports: [{port: 80, "+port+"}]}")
}

func ingressTo(backend string) string {
	return object("networking.k8s.io/v1 Ingress", "door", "spec: {rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {"+backend+"}}}]}}]}")
}

func scaling(bounds string) string {
	return object("autoscaling/v2 HorizontalPodAutoscaler", "auto", "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, "+bounds+"}")
}

func TestLostEndpoints(t *testing.T) {
	front, tiered := selecting("tier: a", ""), running(deployment, "web", "", "tier: a", "")
	moved := running(deployment, "web", "", "tier: <a|b>", "")
	port := func(fields string) string { return webWith(container("ports: [{" + fields + "}]")) }
	checkScenes(t, onlyOutages, map[string]scene{
		"the selector moves":      {[]string{tiered, selecting("tier: <a|b>", ""), ingressTo("name: front")}, "Service front", "affects Deployment shop/web, Ingress shop/door"},
		"the label moves":         {[]string{moved, front}, "Deployment web", "its new pods lack a label that Service front selects"},
		"both move":               {[]string{moved, selecting("tier: <a|b>", "")}, "", silence},
		"other pods remain":       {[]string{moved, front, running(statefulSet, "db", "", "tier: a", "")}, "", silence},
		"pods of another place":   {[]string{moved, front, running(deployment, "web, namespace: bank", "", "tier: a", "")}, "Deployment web", "no endpoints left"},
		"a Job's pods do not do":  {[]string{moved, front, running(job, "once", "", "tier: a", "")}, "Deployment web", "no endpoints left"},
		"a bare pod":              {[]string{object("v1 Pod", "lone, labels: {tier: <a|b>}", "spec: {}"), front}, "Pod lone", "no endpoints left"},
		"a Rollout's pods":        {[]string{running("argoproj.io/v1alpha1 Rollout", "web", "", "tier: <a|b>", ""), front}, "Rollout web", "no endpoints left"},
		"it never had pods":       {[]string{tiered, selecting("tier: <x|z>", "")}, "", silence},
		"the workload goes":       {[]string{removed(tiered), front}, "Deployment web", "its pods are the last"},
		"both go":                 {[]string{removed(tiered), removed(front)}, "", silence},
		"another takes over":      {[]string{removed(tiered), added(running(statefulSet, "next", "", "tier: a", container("image: a"))), front}, "", silence},
		"scaled to nothing":       {[]string{running(deployment, "web", "replicas: <1|0>", "tier: a", ""), front}, "Deployment web", "scaled to 0"},
		"a paused rollout":        {[]string{running(deployment, "web", "paused: true", "tier: <a|b>", ""), front}, "", "it is paused"},
		"a controller's label":    {[]string{running(statefulSet, "db", "", "", ""), selecting("app: db<|, statefulset.kubernetes.io/pod-name: db-0>", "")}, "", silence},
		"a variable":              {[]string{tiered, selecting("tier: <a|'${TIER}'>", "")}, "", silence},
		"an operator's pods":      {[]string{tiered, selecting("<tier: a|cnpg.io/cluster: db>", ""), object("postgresql.cnpg.io/v1 Cluster", "db", "spec: {}")}, "", silence},
		"a port's name":           {[]string{port("name: <http|web>, containerPort: 8080"), selecting("app: web", "targetPort: http")}, "Deployment web", `no pod has a TCP port named "http"`},
		"a target's name":         {[]string{port("name: http, containerPort: 8080"), selecting("app: web", "targetPort: <http|web>")}, "Service front", `no pod has a TCP port named "web"`},
		"a port's number":         {[]string{port("containerPort: <8080|9090>"), selecting("app: web", "targetPort: 8080")}, "", "unless they listen there"},
		"a named port renumbered": {[]string{port("name: http, containerPort: <8080|9090>"), selecting("app: web", "targetPort: http")}, "", silence},
		"a budget":                {[]string{moved, object("policy/v1 PodDisruptionBudget", "b", "spec: {selector: {matchLabels: {tier: a}}}")}, "", "protects nothing"},
		"an affinity": {[]string{moved, running(deployment, "cache", "", "",
			"affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {tier: a}}}]}}")}, "Deployment web", "stay pending"},
	})
}

func TestPodsThatCannotStart(t *testing.T) {
	config := object("v1 ConfigMap", "conf", "data: {a: b}")
	from := func(reference string) string { return webWith(container("envFrom: [{" + reference + "}]")) }
	password := webWith(container("env: [{name: P, valueFrom: {secretKeyRef: {name: db, key: pass}}}]"))
	secret := object("v1 Secret", "db", "data: {pass: eA==}")
	external := func(spec string) string {
		return object("external-secrets.io/v1 ExternalSecret", "db", "spec: {"+spec+"}")
	}
	mounting := func(more string) string {
		return webWith("volumes: [{name: v, configMap: {name: conf, " + more + "}}], " + container("volumeMounts: [{name: v, subPath: a}]"))
	}
	idle := running(deployment, "web", "replicas: 0", "", "volumes: [{configMap: {name: conf}}]")
	const cannotStart = "new pods cannot start"
	checkScenes(t, onlyOutages, map[string]scene{
		"a ConfigMap goes":        {[]string{removed(config), from("configMapRef: {name: conf}")}, "ConfigMap conf", cannotStart},
		"an optional one goes":    {[]string{removed(config), from("configMapRef: {name: conf, optional: true}")}, "", silence},
		"with its user":           {[]string{removed(config), removed(from("configMapRef: {name: conf}"))}, "", silence},
		"under an idle user":      {[]string{removed(config), idle}, "", silence},
		"an HPA leaves it at 0":   {[]string{removed(config), idle, scaling("maxReplicas: 9")}, "", silence},
		"KEDA wakes it":           {[]string{removed(config), idle, object(scaledObject, "s", "spec: {scaleTargetRef: {name: web}}")}, "ConfigMap conf", cannotStart},
		"a Rollout runs its pods": {[]string{removed(config), idle, object(argoRollout, "r", "spec: {workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}}")}, "ConfigMap conf", cannotStart},
		"under a finished Job":    {[]string{removed(config), running(job, "once", "", "", "volumes: [{configMap: {name: conf}}]")}, "", silence},
		"under a CronJob":         {[]string{removed(config), object("batch/v1 CronJob", "c", "spec: {jobTemplate: {spec: {template: {spec: {volumes: [{configMap: {name: conf}}]}}}}}")}, "ConfigMap conf", cannotStart},
		"renamed with its user":   {[]string{object("v1 ConfigMap", "<conf|next>", "data: {a: b}"), from("configMapRef: {name: <conf|next>}")}, "", silence},
		"renamed alone":           {[]string{object("v1 ConfigMap", "<conf|next>", "data: {a: b}"), from("configMapRef: {name: conf}")}, "ConfigMap conf", cannotStart},
		"moved away":              {[]string{object("v1 ConfigMap", "conf, namespace: <shop|bank>", "data: {a: b}"), from("configMapRef: {name: conf}")}, "ConfigMap conf", cannotStart},
		"named anew":              {[]string{config, from("configMapRef: {name: <conf|other>}")}, "Deployment web", "in place of conf"},
		"from outside Git":        {[]string{config, from("secretRef: {name: <one|other>}")}, "", silence},
		"a key is renamed":        {[]string{object("v1 Secret", "db", "data: {<pass|word>: eA==}"), password}, "Secret db", `loses the key "pass"`},
		"the last key goes":       {[]string{object("v1 Secret", "db", "data: {<pass: eA==|>}"), password}, "Secret db", `loses the key "pass"`},
		"an unread key goes":      {[]string{object("v1 Secret", "db", "data: {pass: eA==<, user: eA==|>}"), password}, "", silence},
		"a key of stringData":     {[]string{object("v1 Secret", "db", "stringData: {<pass|word>: x}"), password}, "", "once the Secret is made anew"},
		"a mounted key":           {[]string{config, webWith("volumes: [{name: v, configMap: {name: conf, items: [{key: <a|z>}]}}]")}, "Deployment web", `has no key "z"`},
		"the key of a subPath":    {[]string{object("v1 ConfigMap", "conf", "data: {<a|b>: x}"), mounting("")}, "ConfigMap conf", "an empty folder"},
		"the path of an item":     {[]string{object("v1 ConfigMap", "conf", "data: {<a: x, |>k: x}"), mounting("items: [{key: k, path: a}]")}, "", silence},
		"a projected Secret":      {[]string{removed(secret), webWith("volumes: [{projected: {sources: [{secret: {name: db}}]}}]")}, "Secret db", cannotStart},
		"an operator takes it":    {[]string{removed(secret), added(external("dataFrom: [{}]")), password}, "", silence},
		"and forgets a key":       {[]string{removed(secret), added(external("data: [{secretKey: word}]")), password}, "Secret db", `"pass"`},
		"its generator goes":      {[]string{removed(external("dataFrom: [{}]")), password}, "ExternalSecret db", "its Secret db is deleted"},
		"a generator's key":       {[]string{external("data: [{secretKey: <pass|word>}]"), password}, "ExternalSecret db", `loses the key "pass"`},
		"a sealed key":            {[]string{object("bitnami.com/v1alpha1 SealedSecret", "db", "spec: {encryptedData: {<pass|word>: x}}"), password}, "SealedSecret db", `loses the key "pass"`},
		"a Certificate goes":      {[]string{removed(object("cert-manager.io/v1 Certificate", "c", "spec: {secretName: db}")), from("secretRef: {name: db}")}, "", "no longer renewed"},
		"an unknown maker":        {[]string{removed(secret), added(object("example.com/v1 Vault", "v", "spec: {into: db}")), password}, "", "unless Vault v now provides"},
		"an account goes":         {[]string{removed(object("v1 ServiceAccount", "app", "")), webWith("serviceAccountName: app")}, "ServiceAccount app", "new pods are refused"},
		"a claim goes":            {[]string{removed(object(claim, "disk", "")), webWith("volumes: [{persistentVolumeClaim: {claimName: disk}}]")}, "PersistentVolumeClaim disk", cannotStart},
		"a pull Secret goes":      {[]string{removed(secret), webWith("imagePullSecrets: [{name: db}]")}, "", "cannot pull a private image"},
	})
}

func TestAWorkloadThatCannotStartIsNotToldToRestart(t *testing.T) {
	notes := remarksOf(planOf(t, object("v1 Secret", "db", "data: {<pass|word>: eA==}")+webWith(container("env: [{name: P, valueFrom: {secretKeyRef: {name: db, key: pass}}}]"))))
	assert.NotEmpty(t, notes)
	assert.NotContains(t, notes, "restart")
}

func TestOtherBrokenReferences(t *testing.T) {
	const gateways, fluxType = "gateway.networking.k8s.io/v1 ", "kustomize.toolkit.fluxcd.io/v1 Kustomization"
	front, renumbered := object(service, "front", "spec: {ports: [{port: 80}]}"), object(service, "front", "spec: {ports: [{name: http, port: <80|8080>}]}")
	route := func(name, backend string) string {
		return object(gateways+"HTTPRoute", name, "spec: {parentRefs: [{name: gate, sectionName: https}], rules: [{backendRefs: [{name: front, port: 80, "+backend+"}]}]}")
	}
	mesh := func(host string) string {
		return object("networking.istio.io/v1 VirtualService", "v, namespace: edge", "spec: {http: [{route: [{destination: {host: "+host+"}}]}]}")
	}
	webhook := func(policy string) string {
		return object("admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration", "w", "webhooks: [{failurePolicy: "+policy+", clientConfig: {service: {name: front, namespace: shop}}}]")
	}
	checkScenes(t, onlyOutages, map[string]scene{
		"an Ingress's Service":   {[]string{removed(front), ingressTo("name: front")}, "Service front", "requests fail"},
		"its port by number":     {[]string{renumbered, ingressTo("name: front, port: {number: 80}")}, "Service front", `loses the port "80"`},
		"its port by name":       {[]string{renumbered, ingressTo("name: front, port: {name: http}")}, "", silence},
		"a port that it lacks":   {[]string{front, ingressTo("name: front, port: {number: <80|81>}")}, "Ingress door", `has no port "81"`},
		"a slip in a new object": {[]string{front, added(ingressTo("name: fornt, port: {number: 80}"))}, "Ingress door", "the unused front is"},
		"across namespaces":      {[]string{removed(front), route("r, namespace: edge", "namespace: shop")}, "Service front", "HTTPRoute edge/r"},
		"with no weight":         {[]string{removed(front), route("r", "weight: 0")}, "", silence},
		"a listener":             {[]string{object(gateways+"Gateway", "gate", "spec: {listeners: [{name: <https|tls>}]}"), route("r", "")}, "Gateway gate", `listener "https"`},
		"an Istio host":          {[]string{removed(front), mesh("front.shop.svc.cluster.local")}, "Service front", "VirtualService edge/v"},
		"a host outside":         {[]string{removed(front), mesh("front.shop")}, "", silence},
		"an IngressClass":        {[]string{removed(object("networking.k8s.io/v1 IngressClass", "nginx", "")), object("networking.k8s.io/v1 Ingress", "door", "spec: {ingressClassName: nginx}")}, "IngressClass nginx", "requests fail"},
		"a governing Service":    {[]string{object(service, "<db|peers>", ""), running(statefulSet, "db", "serviceName: db", "", "")}, "Service db", "found by DNS"},
		"a webhook":              {[]string{removed(front), webhook("Fail")}, "Service front", "webhook are refused"},
		"one that may fail":      {[]string{removed(front), webhook("Ignore")}, "", silence},
		"a role":                 {[]string{removed(object(rbac+"Role", "reader", "")), object(rbac+"RoleBinding", "b", "roleRef: {kind: Role, name: reader}")}, "Role reader", "grants nothing"},
		"a scale target renamed": {[]string{removed(webWith("")), added(running(deployment, "next", "", "", "")), scaling("maxReplicas: 9")}, "Deployment web", "nothing is scaled"},
		"a scale target deleted": {[]string{removed(webWith("")), scaling("maxReplicas: 9")}, "", "nothing is scaled"},
		"Flux's dependsOn":       {[]string{removed(object(fluxType, "infra", "")), object(fluxType, "apps", "spec: {dependsOn: [{name: infra}]}")}, "Kustomization infra", "Flux stops"},
		"a machine template": {[]string{removed(object(infrastructure+"AWSMachineTemplate", "m", "")), object(machineDeployment, "d",
			"spec: {template: {spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: m}}}}")}, "AWSMachineTemplate m", "no machine can be added"},
		"a Namespace": {[]string{removed(object("v1 Namespace", "shop", "")), webWith("")}, "Namespace shop", "workloads in it"},
	})
}

func TestDropsInReplicas(t *testing.T) {
	web := func(spec string) string { return running(deployment, "web", spec, "tier: a", "") }
	const onServer = "web, annotations: {" + argo + "ServerSideApply=true}"
	auto := scaling("minReplicas: 10, maxReplicas: 20")
	checkScenes(t, onlyOutages, map[string]scene{
		"sharp":               {[]string{web("replicas: <12|2>"), selecting("tier: a", "")}, "Deployment web", "12 replicas fall to 2; this affects Service shop/front"},
		"by half":             {[]string{web("replicas: <12|6>")}, "", silence},
		"by few":              {[]string{web("replicas: <3|1>")}, "", silence},
		"removed":             {[]string{running(statefulSet, "db", "<replicas: 3|>", "", "")}, "StatefulSet db", "3 replicas fall to 1"},
		"to a new autoscaler": {[]string{web("<replicas: 12|>"), added(auto)}, "Deployment web", "12 replicas fall to 1 until HorizontalPodAutoscaler auto acts"},
		"owned by it":         {[]string{running(deployment, onServer, "<replicas: 12|>", "", ""), auto}, "", "the count stays if"},
		"written in":          {[]string{web("<|replicas: 2>"), auto}, "Deployment web", "10 replicas fall to 2 until"},
		"the default, for it": {[]string{web("<|replicas: 1>"), removed(auto)}, "Deployment web", "10 replicas fall to 1;"},
		"the default removed": {[]string{web("<replicas: 1|>"), auto}, "Deployment web", "10 replicas fall to 1 until"},
		"the default, unapplied": {[]string{running(deployment, "web, annotations: {kustomize.toolkit.fluxcd.io/reconcile: disabled}", "<|replicas: 1>", "", ""), auto},
			"", "Flux does not apply it"},
		"a lower maximum":    {[]string{web(""), scaling("minReplicas: <10|1>, maxReplicas: <20|2>")}, "HorizontalPodAutoscaler auto", "10 replicas fall to 2"},
		"a lower minimum":    {[]string{web(""), scaling("minReplicas: <10|1>, maxReplicas: 20")}, "", silence},
		"from blue to green": {[]string{web("replicas: <9|0>"), running(deployment, "green", "replicas: <0|9>", "tier: a", ""), selecting("tier: a", "")}, "", silence},
		"with the selector": {[]string{web("replicas: <9|0>"), running(deployment, "green", "replicas: 9", "tier: b", ""),
			selecting("tier: <a|b>", "")}, "", silence},
	})
}

func TestRolloutsThatCannotFinish(t *testing.T) {
	const (
		daemonSet = "apps/v1 DaemonSet"
		mounts    = "hostname: <a|b>, volumes: [{name: v, persistentVolumeClaim: {claimName: disk}}]"
		pinned    = "nodeSelector: {kubernetes.io/hostname: one}, "
	)
	disk := func(spec string) string { return object(claim, "disk", "spec: {accessModes: "+spec+"}") }
	listens := container("image: <a|b>, ports: [{containerPort: 80, hostPort: 80}]")
	first := func(fields string) string {
		return container("image: <a|b>") + ", initContainers: [{name: first, ports: [{containerPort: 80, hostPort: 80}], " + fields + "}]"
	}
	apart := func(replicas, term string) string {
		return running(deployment, "web", "replicas: "+replicas, "", "hostname: <a|b>, affinity: {podAntiAffinity: "+
			"{requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: web}}, "+term+"}]}}")
	}
	const zones = "topologyKey: topology.kubernetes.io/zone"
	checkScenes(t, onlyOutages, map[string]scene{
		"a claim for one pod":  {[]string{webWith(mounts), disk("[ReadWriteOncePod]")}, "Deployment web", "ReadWriteOncePod claim disk, so it hangs;"},
		"a claim for one node": {[]string{webWith(mounts), disk("[ReadWriteOnce]")}, "Deployment web", "unless both land on one node"},
		"two claims": {[]string{
			webWith(strings.TrimSuffix(mounts, "]") + ", {name: w, persistentVolumeClaim: {claimName: logs}}]"),
			disk("[ReadWriteOnce]"), object(claim, "logs", "spec: {accessModes: [ReadWriteOnce]}"),
		}, "Deployment web", "claim disk or logs, so it hangs"},
		"a claim and a port":    {[]string{webWith(mounts + ", " + listens), disk("[ReadWriteOnce]")}, "Deployment web", "claim disk or the host port 80/TCP, so it hangs;"},
		"on its node":           {[]string{webWith(pinned + mounts), disk("[ReadWriteOnce]")}, "", silence},
		"a local volume":        {[]string{webWith(mounts), disk("[ReadWriteOnce], storageClassName: local-path")}, "", silence},
		"a shared claim":        {[]string{webWith(mounts), disk("[ReadWriteMany]")}, "", silence},
		"Recreate":              {[]string{running(deployment, "web", "strategy: {type: Recreate}", "", mounts), disk("[ReadWriteOncePod]")}, "", "Recreate"},
		"one may stop":          {[]string{running(deployment, "web", "strategy: {rollingUpdate: {maxUnavailable: 1}}", "", mounts), disk("[ReadWriteOncePod]")}, "", silence},
		"a pinned host port":    {[]string{webWith(pinned + listens)}, "Deployment web", "host port 80/TCP, so it hangs;"},
		"a sidecar's host port": {[]string{webWith(pinned + first("restartPolicy: Always"))}, "Deployment web", "host port 80/TCP, so it hangs;"},
		"an init container's":   {[]string{webWith(pinned + first(""))}, "", silence},
		"a free host port":      {[]string{webWith(listens)}, "", "unless a second node"},
		"a surging DaemonSet":   {[]string{running(daemonSet, "agent", "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}", "", listens)}, "DaemonSet agent", "set maxSurge to 0"},
		"a plain DaemonSet":     {[]string{running(daemonSet, "agent", "", "", listens)}, "", silence},
		"one in each zone":      {[]string{apart("3", zones)}, "Deployment web", "unless more than 3 zones"},
		"a zone to spare":       {[]string{apart("2", zones)}, "", silence},
		"a quarter may stop":    {[]string{apart("4", zones)}, "", silence},
		"within a revision":     {[]string{apart("3", zones+", matchLabelKeys: [pod-template-hash]")}, "", silence},
	})
}

func TestAdviceOnOldDataFitsTheWorkload(t *testing.T) {
	config := object("v1 ConfigMap", "conf", "data: {a: <x|z>}")
	const reads = "volumes: [{configMap: {name: conf}}, {persistentVolumeClaim: {claimName: disk}}]"
	summed := object(deployment, "web", "spec: {template: {metadata: {annotations: {checksum/config: abc}}, spec: {"+reads+"}}}")
	checkScenes(t, onlyOutages, map[string]scene{
		"it has a checksum": {[]string{config, summed}, "", "the checksum in checksum/config does not change"},
		"all pods stop":     {[]string{config, running(deployment, "web", "strategy: {type: Recreate}", "", reads)}, "", "leaves it with no pod"},
		"it would hang":     {[]string{config, webWith(reads), object(claim, "disk", "spec: {accessModes: [ReadWriteOncePod]}")}, "", "a restart may hang"},
	})
}
