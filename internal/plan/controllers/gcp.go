package controllers

import "github.com/kascade/kascade/internal/kinds"

var gcp = kinds.Project("kubernetes-sigs/cluster-api-provider-gcp", "v1.12.0", "%s")

func gkeWebhook(kind string) kinds.Source {
	return gcp("exp/webhooks/gcpmanaged" + kind + "_webhook.go")
}

var gkePoolFields = list("instanceType", "nodePoolName", "machineType", "diskSizeGb", "diskType", "localSsdCount", "management", "maxPodsPerNode",
	"nodeNetwork.podRangeName", "nodeNetwork.createPodRange", "nodeNetwork.podRangeCidrBlock", "nodeSecurity")

var gcpControllers = []Controller{
	// GCPMachineTemplate's webhook is meant to allow edits to labels and network tags. It looks for those fields at the
	// wrong path, so in practice it refuses every edit to the spec.
	machineTemplate("GCPMachineTemplate", gcp("webhooks/gcpmachinetemplate_webhook.go"), "spec"),
	frozenTemplate("GCPClusterTemplate", gcp("webhooks/gcpclustertemplate_webhook.go"), "spec"),
	frozenTemplate("GCPManagedClusterTemplate", gkeWebhook("clustertemplate"), "spec"),
	frozenTemplate("GCPManagedControlPlaneTemplate", gkeWebhook("controlplanetemplate"),
		kinds.Under(templateSpec, "project", "location", "enableAutopilot")...),
	frozenTemplate("GCPManagedMachinePoolTemplate", gkeWebhook("machinepooltemplate"), kinds.Under(templateSpec, gkePoolFields...)...),
	{
		Kinds: kindsIn(infrastructureGroup, "GCPCluster"),
		Rules: list(fixed(gcp("webhooks/gcpcluster_webhook.go"), spec("project", "region", "credentialsRef", "loadBalancer"), notEmptyBlock)),
	},
	{Kinds: kindsIn(infrastructureGroup, "GCPManagedCluster"), Rules: list(fixed(gkeWebhook("cluster"), spec("project", "region", "credentialsRef")))},
	{Kinds: kindsIn(infrastructureGroup, "GCPManagedControlPlane"), Rules: []Rule{
		fixed(gkeWebhook("controlplane"), spec("project", "location", "clusterName"), bothSet),
		fixed(gkeWebhook("controlplane"), spec("enableAutopilot"), switches("true")),
	}},
	{Kinds: kindsIn(infrastructureGroup, "GCPManagedMachinePool"), Rules: list(fixed(gkeWebhook("machinepool"), spec(gkePoolFields...), notEmptyBlock))},
}
