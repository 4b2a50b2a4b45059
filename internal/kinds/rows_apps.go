package kinds

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

var (
	openShift = Project("openshift/api", "2a3d73913", "apps/v1/%s.go")
	rollouts  = Project("argoproj/argo-rollouts", "v1.9.1", "manifests/crds/%s-crd.yaml")
	knative   = Project("knative/serving", "knative-v1.23.0", "config/core/300-resources/%s.yaml")
	kruise    = Project("openkruise/kruise", "v1.9.0", "config/crd/bases/apps.kruise.io_%s.yaml")
	lws       = Project("kubernetes-sigs/lws", "v0.10.0", "config/crd/bases/leaderworkerset.x-k8s.io_%s.yaml")
	agones    = Project("googleforgames/agones", "v1.56.0", "install/yaml/%s.yaml")
)

func lacksConfigTrigger(config *manifest.Node) bool {
	triggers := config.Get("spec", "triggers")
	return triggers != nil && !anyItem(triggers, fieldIs("type", "ConfigChange"))
}

func knativeRow(gk manifest.GroupKind, file string) Row {
	return Row{
		Kind: gk, Source: knative(file), Workload: true, Templates: podsAt("spec.template"),
		OnEdit: RestartsPods, Compares: WithDefaults, PodLabelKeys: []string{"app", "pod-template-hash", "serving.knative.dev/"},
	}
}

// kruiseRow returns the row of an OpenKruise workload. update is the path of its update settings, and policy is the key in
// that block that can ask for in-place updates.
func kruiseRow(name, file, update, policy string) Row {
	inPlace := holdIf("it is updated in place, so labels and annotations reach the running pods with no restart",
		update+"."+policy, "InPlaceIfPossible", "InPlaceOnly")
	inPlace.MetadataOnly = true
	return Row{
		Kind: kind(kruiseGroup, name), Source: kruise(file), Workload: true,
		Templates: podsAt("spec.template"), Selectors: ownSelector, NeedsSelector: true,
		OnEdit: RestartsPods, Compares: WithDefaults, Partition: update + ".partition",
		Holds:        []Hold{holdIf("its update is paused; its pods restart when it is resumed", update+".paused", "true"), inPlace},
		PodLabelKeys: append([]string{"apps.kruise.io/", "lifecycle.apps.kruise.io/", "pod-template-hash"}, statefulSetLabelKeys...),
	}
}

// appRows are the custom kinds that keep pods running from whole pod templates.
var appRows = []Row{
	{
		Kind: DeploymentConfig, Source: openShift("types"), Workload: true, Templates: podsAt("spec.template"), Selectors: ownLabelMap,
		OnEdit: RestartsPods, Compares: WithDefaults, PodLabelKeys: []string{"deployment", "deploymentconfig"},
		Holds: []Hold{{When: lacksConfigTrigger, Reason: "it has no ConfigChange trigger; its pods restart at the next rollout"}},
	},
	{
		Kind: Rollout, Source: rollouts("rollout"), Workload: true, Templates: podsAt("spec.template"), Selectors: ownSelector,
		OnEdit: RestartsPods, Compares: WithDefaults, PodLabelKeys: []string{"rollouts-pod-template-hash"},
		PodLabelMaps: slices.Concat(
			Under("spec.strategy.canary", "canaryMetadata.labels", "stableMetadata.labels"),
			Under("spec.strategy.blueGreen", "activeMetadata.labels", "previewMetadata.labels")),
	},
	knativeRow(KnativeService, "service"),
	knativeRow(kind(KnativeService.Group, "Configuration"), "configuration"),

	kruiseRow("CloneSet", "clonesets", "spec.updateStrategy", "type"),
	kruiseRow("StatefulSet", "statefulsets", "spec.updateStrategy.rollingUpdate", "podUpdatePolicy"),
	kruiseRow("DaemonSet", "daemonsets", "spec.updateStrategy.rollingUpdate", "rollingUpdateType"),
	{
		Kind: kind("leaderworkerset.x-k8s.io", "LeaderWorkerSet"), Source: lws("leaderworkersets"), Workload: true,
		Templates: podsAt(Under("spec.leaderWorkerTemplate", "leaderTemplate", "workerTemplate")...),
		OnEdit:    RestartsPods, PodFields: []string{"spec.leaderWorkerTemplate.size"},
		ReplicaSize:  "spec.leaderWorkerTemplate.size",
		Partition:    "spec.rolloutStrategy.rollingUpdateConfiguration.partition",
		PodLabelKeys: append([]string{"leaderworkerset.sigs.k8s.io/"}, statefulSetLabelKeys...),
	},
	{
		Kind: kind("agones.dev", "Fleet"), Source: agones("install"), Workload: true, Templates: podsAt("spec.template.spec.template"),
		OnEdit: RestartsPods, PodFields: []string{"spec.template"}, PodLabelKeys: []string{"agones.dev/"},
	},
}
