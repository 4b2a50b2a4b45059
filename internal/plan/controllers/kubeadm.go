package controllers

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

const (
	kubeadmConfig = "spec.kubeadmConfigSpec"
	kubeadmShared = kubeadmConfig + ".clusterConfiguration"
	kubeadmInit   = kubeadmConfig + ".initConfiguration"
	kubeadmJoin   = kubeadmConfig + ".joinConfiguration"
)

var (
	kubeadmDiff    = clusterAPI("controlplane/kubeadm/pkg/filters.go")
	kubeadmWebhook = clusterAPI("controlplane/kubeadm/webhooks/admission/kubeadmcontrolplane.go")

	// controlPlaneTemplates lists the paths at which a control plane may refer to its machine template. The path depends on
	// the provider and the API version.
	controlPlaneTemplates = kinds.Under("spec", "machineTemplate.infrastructureRef", "machineTemplate.spec.infrastructureRef", "infrastructureTemplate", "infrastructureRef")

	// droppedFromKubeadm are the fields that v1beta1 has and v1beta2 lacks. Cluster API compares machines in v1beta2, so an
	// edit to these fields replaces no machine.
	droppedFromKubeadm = kinds.Under(kubeadmShared, "networking", "kubernetesVersion", "clusterName")

	// unrolledKubeadm are the fields whose change replaces no machine, because Cluster API's PrepareKubeadmConfigsForDiff
	// leaves them out. The paths of both API versions are listed.
	unrolledKubeadm = slices.Concat(droppedFromKubeadm,
		kinds.Under(kubeadmShared, "controlPlaneEndpoint", "dns", "apiServer.timeoutForControlPlane"),
		kinds.Under(kubeadmJoin, "discovery", "timeouts.controlPlaneComponentHealthCheckSeconds"),
		kinds.Under(kubeadmConfig, "useExperimentalRetryJoin", "*.apiVersion", "*.kind", "initConfiguration"))
)

func kubeadmDefaults(config string) map[string]*manifest.Node {
	return map[string]*manifest.Node{
		config + ".format": manifest.NewString("cloud-config"),
		config + ".initConfiguration.nodeRegistration.imagePullPolicy": manifest.NewString("IfNotPresent"),
		config + ".joinConfiguration.nodeRegistration.imagePullPolicy": manifest.NewString("IfNotPresent"),
	}
}

// changesKubeadm holds if an edit really changes the kubeadm config. An empty list of taints counts as a value, since it
// takes away kubeadm's default taint.
var changesKubeadm = Condition{"it is more than an empty value, or arguments that move from a map to a list", func(s setting) bool {
	was, is := s.field.Before, s.field.After
	switch key := s.field.Key(); {
	case key == "taints":
		return true
	case (key == "extraArgs" || key == "kubeletExtraArgs") && was != nil && is != nil && was.Kind() != is.Kind():
		return !manifest.Equal(argumentsByName(was), argumentsByName(is))
	default:
		return notEmptyBlock.holds(s)
	}
}}

func argumentsByName(arguments *manifest.Node) *manifest.Node {
	if arguments.Kind() != manifest.List {
		return arguments
	}
	var entries []manifest.Entry
	for _, item := range arguments.Items() {
		entries = append(entries, manifest.Entry{Key: item.Get("name").Text(), Value: cmp.Or(item.Get("value"), manifest.NewString(""))})
	}
	return manifest.NewMap(entries...)
}

var (
	lacksQuorum = Condition{"it is below 1, or even with a stacked etcd", func(s setting) bool {
		count, isNumber := s.is.Int()
		return isNumber && (count < 1 || count%2 == 0 && at(s.After, kubeadmShared+".etcd.external") == nil)
	}}

	keepsJoin = Condition{"the join configuration stays", func(s setting) bool { return manifest.Equal(at(s.Before, kubeadmJoin), at(s.After, kubeadmJoin)) }}
)

var kubeadmControlPlaneRules = []Rule{
	{
		Does: Refuses, Fields: kinds.Under(kubeadmShared, "controlPlaneEndpoint", "certificatesDir", "caCertificateValidityPeriodDays"), If: list(notEmpty),
		Note: "Cluster API does not let this field change" + newCluster, Source: kubeadmWebhook,
	},
	{
		Does: Refuses, Fields: list(kubeadmShared + ".etcd.external"), If: list(toggled, notEmptyBlock), Source: kubeadmWebhook,
		Note: "Cluster API does not move between a local and an external etcd" + newCluster,
	},
	{
		Does: Refuses, Fields: list("spec.version"), If: list(skipsMinor), Source: kubeadmWebhook,
		Note: "Cluster API does not skip a minor version; upgrade one minor version at a time",
	},
	{
		Does: Refuses, Fields: list(kubeadmShared + ".dns.imageTag"), If: list(lowersVersion, notAnnotated(controlPlaneGroup+"/skip-coredns")),
		Note: "Cluster API does not downgrade CoreDNS; restore the tag", Source: kubeadmWebhook,
	},
	{
		Does: RefusesAsInvalid, Fields: list("spec.replicas"), If: list(lacksQuorum), Source: kubeadmWebhook,
		Note: "a control plane needs a machine, and an odd number of them if it runs etcd; use 1, 3 or 5",
	},
	rollsAtTime(kubeadmDiff),
	rollsForTarget(kubeadmDiff, controlPlaneTemplates...),
	{Does: ReplacesMachines, Fields: list("spec.version"), If: list(otherVersion), Source: kubeadmDiff},
	{Does: ReplacesMachines, Fields: list(kubeadmConfig), Except: unrolledKubeadm, If: list(changesKubeadm), Source: kubeadmDiff},
	{
		Fields: list(kubeadmInit), Except: list(kubeadmInit + ".timeouts.controlPlaneComponentHealthCheckSeconds"), If: list(changesKubeadm, keepsJoin), Source: kubeadmDiff,
		Note: "only the cluster's first machine uses initConfiguration, and is replaced if it still runs; edit joinConfiguration to reach the others",
	},
	{
		Fields: droppedFromKubeadm, If: list(notEmptyBlock, isSet), Source: kubeadmWebhook,
		Note: "Cluster API ignores this field from version 1.11, and refuses the edit before that",
	},
}

var kubeadmControllers = []Controller{
	{Kinds: kindsIn(controlPlaneGroup, "KubeadmControlPlane"), Defaults: kubeadmDefaults(kubeadmConfig), Rules: kubeadmControlPlaneRules},
	{
		Kinds: kindsIn(controlPlaneGroup, "KubeadmControlPlaneTemplate"), Defaults: kubeadmDefaults(templateSpec + ".kubeadmConfigSpec"),
		Rules: list(frozenMachines(clusterAPI("controlplane/kubeadm/webhooks/admission/kubeadmcontrolplanetemplate.go"), templateSpec)),
	},
	{Kinds: kindsIn(bootstrapGroup, "KubeadmConfigTemplate"), Rules: list(editsTemplate)},
}
