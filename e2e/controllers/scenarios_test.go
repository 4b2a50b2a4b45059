package controllers

import "github.com/kascade/kascade/internal/fixture/shorthand"

const (
	statefulSet = "StatefulSet"
	daemonSet   = "DaemonSet"

	newImage = "image: <app|next>, "
	newTier  = "tier: <a|b>"
	evicted  = "evict: soon"
	pinned   = "nodeSelector: {kubernetes.io/hostname: one}, "
	mounts   = "volumes: [{name: data, persistentVolumeClaim: {claimName: disk}}]"
)

type manifests = []string

func change(title string, all manifests, want ...outcome) scenario {
	return scenario{title: title, manifests: all, want: want}
}

func endpointScenarios() []scenario {
	tiered, moved, front := app{labels: "tier: a"}.text(), app{labels: newTier}.text(), service("tier: a", "")
	port := func(fields string) string { return app{container: "ports: [{" + fields + "}]"}.text() }
	byName := service("app: web", "targetPort: http")
	sidecar := app{pod: "initContainers: [{name: proxy, image: proxy, restartPolicy: Always, ports: [{name: <http|web>, containerPort: 81}]}]"}
	budget := func(tier string) string {
		return object("policy/v1 PodDisruptionBudget", "web", "spec: {maxUnavailable: 1, selector: {matchLabels: {"+tier+"}}}")
	}
	return []scenario{
		change("a selector gets another value", manifests{tiered, service(newTier, "")}, endpointsLost),
		change("a selector gains a key", manifests{tiered, service("tier: a<|, role: front>", "")}, endpointsLost),
		change("a selector loses a key", manifests{tiered, service("tier: a<, app: web|>", "")}),
		change("a selector moves to other pods", manifests{tiered, app{name: "green", labels: "tier: b"}.text(), service(newTier, "")}),
		change("a selector narrows to one pod", manifests{app{kind: statefulSet}.text(), service("app: web<|, statefulset.kubernetes.io/pod-name: web-0>", "")}),
		change("a Deployment's label changes", manifests{moved, front}, restarts, endpointsLost),
		change("a StatefulSet's label changes", manifests{app{kind: statefulSet, labels: newTier}.text(), front}, restarts, endpointsLost),
		change("a DaemonSet's label goes", manifests{app{kind: daemonSet, labels: "<tier: a|>"}.text(), front}, restarts, endpointsLost),
		change("label and selector change together", manifests{moved, service(newTier, "")}, restarts),
		change("other pods keep the label", manifests{moved, app{name: "spare", labels: "tier: a"}.text(), front}, restarts),
		change("a label changes under OnDelete", manifests{app{kind: statefulSet, spec: "updateStrategy: {type: OnDelete}", labels: newTier}.text(), front}),
		change("the workload is deleted", manifests{shorthand.Removed(tiered), front}, endpointsLost),
		change("the workload is renamed", manifests{shorthand.Removed(tiered), shorthand.Added(app{name: "next", labels: "tier: a"}.text()), front}),
		change("the workload is scaled to 0", manifests{app{spec: "replicas: <1|0>", labels: "tier: a"}.text(), front}, endpointsLost),
		change("a container's port is renamed", manifests{port("name: <http|web>, containerPort: 8080"), byName}, restarts, endpointsLost),
		change("a sidecar's port is renamed", manifests{sidecar.text(), byName}, restarts, endpointsLost),
		change("a named port gets another number", manifests{port("name: http, containerPort: <8080|9090>"), byName}, restarts),
		change("a targetPort is renamed", manifests{port("name: http, containerPort: 8080"), service("app: web", "targetPort: <http|web>")}, endpointsLost),
		change("a targetPort gets its name", manifests{port("name: http, containerPort: 8080"), service("app: web", "targetPort: <8080|http>")}),
		change("a named port changes protocol", manifests{port("name: http, containerPort: 8080, protocol: <TCP|UDP>"), byName}, restarts, endpointsLost),
		change("a budget's selector changes", manifests{tiered, budget(newTier)}, budgetEmpty),
		change("a budget's pods change", manifests{moved, budget("tier: a")}, restarts, budgetEmpty),
	}
}

func revisionScenarios() []scenario {
	config := func(name string) string { return object("v1 ConfigMap", name, "data: {mode: <a|b>}") }
	reads := func(name string) string {
		return app{container: "envFrom: [{configMapRef: {name: " + name + "}}]"}.text()
	}
	return []scenario{
		change("a Deployment's image", manifests{app{container: newImage}.text()}, restarts),
		change("a StatefulSet's image", manifests{app{kind: statefulSet, container: newImage}.text()}, restarts),
		change("a DaemonSet's image", manifests{app{kind: daemonSet, container: newImage}.text()}, restarts),
		change("variables in another order", manifests{app{container: "env: [<{name: A}, {name: B}|{name: B}, {name: A}>]"}.text()}, restarts),
		change("a default is written out", manifests{app{pod: "<|dnsPolicy: ClusterFirst>"}.text()}),
		change("the workload's own label", manifests{app{metadata: "labels: {" + newTier + "}"}.text()}),
		change("an image while paused", manifests{app{spec: "<|paused: true>", container: newImage}.text()}),
		change("a ConfigMap's data", manifests{config("conf"), reads("conf")}),
		change("a ConfigMap's name", manifests{config("<conf|next>"), reads("<conf|next>")}, restarts),
	}
}

func admissionScenarios() []scenario {
	account := func(name string) string { return object("v1 ServiceAccount", name, "") }
	needs := func(pod string) string { return app{labels: evicted, pod: pod}.text() }
	priority := func(name string) string {
		return shorthand.Object("scheduling.k8s.io/v1 PriorityClass", name, "value: 1, preemptionPolicy: Never")
	}
	return []scenario{
		change("an account is deleted", manifests{shorthand.Removed(account("app")), needs("serviceAccountName: app")}, podsRefused),
		change("an account is renamed alone", manifests{account("<app|next>"), needs("serviceAccountName: app")}, podsRefused),
		change("an account in the older field", manifests{shorthand.Removed(account("app")), needs("serviceAccount: app")}, podsRefused),
		change("an account is renamed with its user", manifests{account("<app|next>"), needs("serviceAccountName: <app|next>")}, restarts),
		change("an account's name is mistyped", manifests{account("worker"), app{pod: "serviceAccountName: <worker|wroker>"}.text()}, restarts, podsRefused),
		change("an unused account is deleted", manifests{shorthand.Removed(account("app")), needs("")}),
		change("a priority class is deleted", manifests{shorthand.Removed(priority("NS")), needs("priorityClassName: NS")}, podsRefused),
		change("a priority class is renamed with its user", manifests{priority("NS-<a|b>"), needs("priorityClassName: NS-<a|b>")}, restarts),
		change("a runtime class is deleted", manifests{shorthand.Removed(shorthand.Object("node.k8s.io/v1 RuntimeClass", "NS", "handler: runc")), needs("runtimeClassName: NS")}, podsRefused),
	}
}

func policyScenarios() []scenario {
	quota := func(hard string) string { return object("v1 ResourceQuota", "share", "spec: {hard: {"+hard+"}}") }
	enforcing := func(level string) string {
		return shorthand.Object("v1 Namespace", "NS, labels: {pod-security.kubernetes.io/enforce: "+level+"}", "")
	}
	limits := object("v1 LimitRange", "limits", "spec: {limits: [{type: Container, max: {cpu: 20m}}]}")
	const privileged = "securityContext: {privileged: true}"
	return []scenario{
		change("scaled within a quota", manifests{quota("pods: 2"), app{spec: "replicas: <1|2>"}.text()}),
		change("scaled past a quota", manifests{quota("pods: 2"), app{spec: "replicas: <1|3>"}.text()}, podsRefused),
		change("a quota with no room to surge", manifests{quota("pods: 1"), app{container: newImage}.text()}, restarts, podsRefused),
		change("a quota with room to surge", manifests{quota("pods: 2"), app{container: newImage}.text()}, restarts),
		change("a new quota needs limits", manifests{shorthand.Added(quota("limits.cpu: 8")), app{labels: evicted}.text()}, podsRefused),
		change("past a limit range", manifests{limits, app{container: "resources: {limits: {cpu: <10m|30m>}}"}.text()}, restarts, podsRefused),
		change("pods become privileged", manifests{enforcing("baseline"), app{container: "<|" + privileged + ">"}.text()}, restarts, podsRefused),
		change("Pod Security is raised", manifests{enforcing("<privileged|baseline>"), app{labels: evicted, container: privileged}.text()}, podsRefused),
		change("Pod Security is raised over plain pods", manifests{enforcing("<privileged|baseline>"), app{labels: evicted}.text()}),
	}
}

func schedulingScenarios() []scenario {
	const required, oneMayStop = "requiredDuringSchedulingIgnoredDuringExecution", "strategy: {rollingUpdate: {maxUnavailable: 1}}"
	const surges, zones = "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}", "topologyKey: topology.kubernetes.io/zone"
	const nodes = "topologyKey: kubernetes.io/hostname"
	exclusive := claim("ReadWriteOncePod")
	writer := func(spec string) string { return app{spec: spec, pod: mounts, container: newImage}.text() }
	// The scenarios share the nodes, so each scenario needs a host port of its own.
	listens := func(port string) string { return newImage + "ports: [{containerPort: 80, hostPort: " + port + "}]" }
	apart := func(term string) string {
		return "affinity: {podAntiAffinity: {" + required + ": [{labelSelector: {matchLabels: {app: web}}, " + term + "}]}}"
	}
	follower := app{name: "cache", labels: evicted, pod: "affinity: {podAffinity: {" + required + ": [{labelSelector: {matchLabels: {tier: a}}, " + nodes + "}]}}"}.text()
	return []scenario{
		change("a claim for one pod", manifests{exclusive, writer("")}, restarts, podsPending),
		change("that claim under Recreate", manifests{exclusive, writer("strategy: {type: Recreate}")}, restarts),
		change("that claim where a pod may stop", manifests{exclusive, writer(oneMayStop)}, restarts),
		change("that claim with no surge", manifests{exclusive, writer("strategy: {rollingUpdate: {maxSurge: 0}}")}, restarts),
		change("that claim in a StatefulSet", manifests{exclusive, app{kind: statefulSet, pod: mounts, container: newImage}.text()}, restarts),
		change("a claim for many", manifests{claim("ReadWriteMany"), writer("")}, restarts),
		change("a claim that is not there", manifests{claim("ReadWriteMany"),
			app{pod: "volumes: [{name: data, persistentVolumeClaim: {claimName: <disk|other>}}]"}.text()}, restarts, podsPending),
		change("a host port on one node", manifests{app{pod: pinned, container: listens("9001")}.text()}, restarts, podsPending),
		change("a host port where a pod may stop", manifests{app{spec: oneMayStop, pod: pinned, container: listens("9002")}.text()}, restarts),
		change("another host port", manifests{app{pod: pinned, container: listens("<9003|9004>")}.text()}, restarts),
		change("the host's network", manifests{app{pod: pinned + "hostNetwork: true", container: newImage + "ports: [{containerPort: 9005}]"}.text()}, restarts, podsPending),
		change("a host port in a surging DaemonSet", manifests{app{kind: daemonSet, spec: surges, container: listens("9006")}.text()}, restarts, podsPending),
		change("a host port in a plain DaemonSet", manifests{app{kind: daemonSet, container: listens("9007")}.text()}, restarts),
		change("anti-affinity on one node", manifests{app{pod: pinned + apart(nodes), container: newImage}.text()}, restarts, podsPending),
		change("a pod in each zone", manifests{app{spec: "replicas: 3", pod: apart(zones), container: newImage}.text()}, restarts, podsPending),
		change("a pod in each zone, of which one may stop", manifests{app{spec: "replicas: 3, " + oneMayStop, pod: apart(zones), container: newImage}.text()}, restarts),
		change("a pod of each revision in each zone", manifests{
			app{spec: "replicas: 3", pod: apart(zones + ", matchLabelKeys: [pod-template-hash]"), container: newImage}.text()}, restarts),
		change("the pods to run beside change", manifests{app{labels: newTier}.text(), follower}, restarts, podsPending),
		change("the pods to run beside go", manifests{shorthand.Removed(app{labels: "tier: a"}.text()), follower}, podsPending),
	}
}

func replicaScenarios() []scenario {
	const onServer = "annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}"
	autoscaler := func(bounds string) string {
		return object("autoscaling/v2 HorizontalPodAutoscaler", "web", "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, "+bounds+"}")
	}
	return []scenario{
		change("a much lower count", manifests{app{spec: "replicas: <6|2>"}.text()}, replicasFall("6", "2")),
		change("a slightly lower count", manifests{app{spec: "replicas: <3|2>"}.text()}),
		change("a Deployment's count is removed", manifests{app{spec: "<replicas: 4|>"}.text()}, replicasFall("4", "1")),
		change("a StatefulSet's count is removed", manifests{app{kind: statefulSet, spec: "<replicas: 3|>"}.text()}, replicasFall("3", "1")),
		change("a count is removed on the server", manifests{app{metadata: onServer, spec: "<replicas: 3|>"}.text()}, replicasFall("3", "1")),
		change("a new autoscaler allows fewer", manifests{app{spec: "replicas: 5"}.text(), shorthand.Added(autoscaler("maxReplicas: 2"))}, replicasFall("5", "2")),
		change("a new autoscaler allows as many", manifests{app{spec: "replicas: 3"}.text(), shorthand.Added(autoscaler("maxReplicas: 3"))}),
	}
}

func deletionScenarios() []scenario {
	database := func(spec string) string {
		return app{kind: statefulSet, spec: "volumeClaimTemplates: [{metadata: {name: data}, " + claimSpec("ReadWriteOnce") + "}], " + spec}.text()
	}
	const policy = "persistentVolumeClaimRetentionPolicy: "
	disk := claim("ReadWriteOnce")
	return []scenario{
		change("a StatefulSet that keeps its claims", manifests{shorthand.Removed(database(""))}),
		change("a StatefulSet that owns its claims", manifests{shorthand.Removed(database(policy + "{whenDeleted: Delete}"))}, claimsDeleted),
		change("a smaller one that keeps them", manifests{database("replicas: <2|1>, " + policy + "{whenDeleted: Delete}")}),
		change("a smaller one that owns them", manifests{database("replicas: <2|1>, " + policy + "{whenScaled: Delete}")}, claimsDeleted),
		change("a Deployment without its claim", manifests{disk, shorthand.Removed(app{pod: mounts}.text())}),
		change("a claim in use", manifests{shorthand.Removed(disk), app{labels: evicted, pod: mounts}.text()}, claimsDeleted, podsPending),
		change("a Namespace in use", manifests{shorthand.Removed(namespace), disk, app{}.text()}, claimsDeleted, workloadLost),
	}
}
