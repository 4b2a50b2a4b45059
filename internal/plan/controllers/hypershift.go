package controllers

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/effect"
)

const (
	hypershiftPrefix = "hypershift.openshift.io/"
	vmPatch          = hypershiftPrefix + "kubevirt-vm-jsonpatch"
	upgradeType      = "spec.management.upgradeType"
)

var (
	hyperShift = kinds.Project("openshift/hypershift", "v0.1.81", "%s")

	hostedClusterController = hyperShift("hypershift-operator/controllers/hostedcluster/hostedcluster_controller.go")
)

func nodePoolSource(file string) kinds.Source {
	return hyperShift("hypershift-operator/controllers/nodepool/" + file)
}

var hypershiftControllers = []Controller{
	{Kinds: list(kinds.HostedCluster), Defaults: hostedClusterDefaults, Rules: slices.Concat(hostedClusterRefusals, clusterRollouts, apiProxyRollouts, clusterReleaseRules, controlPlaneRestarts)},
	{Kinds: list(kinds.HostedControlPlane), Rules: controlPlaneRestarts},
	{Kinds: list(kinds.NodePool), Defaults: nodePoolDefaults, Rules: slices.Concat(nodePoolRefusals, poolReleaseRules, nodePoolRollouts)},
}

// HasMachines reports whether HyperShift manages a NodePool's machines. On the platform None, and in IBM Cloud's
// user-provisioned pools, HyperShift only serves the machines' ignition config.
func HasMachines(pool *manifest.Node) bool {
	return at(pool, "spec.platform.type").Text() != "None" && at(pool, "spec.platform.ibmcloud.providerType").Text() != "UPI"
}

// UpdatesInPlace reports whether a NodePool applies a new config by rebooting its machines instead of replacing them.
func UpdatesInPlace(pool *manifest.Node) bool { return at(pool, upgradeType).Text() == "InPlace" }

var (
	hasMachines = Condition{"HyperShift manages the pool's machines", func(s setting) bool { return HasMachines(s.After) }}

	losesItsSize = Condition{"a pool that had machines is left with neither field", func(s setting) bool {
		count, _ := at(s.Before, "spec.replicas").Int()
		return (count > 0 || at(s.Before, "spec.autoScaling") != nil) && at(s.After, "spec.replicas") == nil && at(s.After, "spec.autoScaling") == nil
	}}

	hasProxy = Condition{"a proxy is set", func(s setting) bool {
		return at(s.After, "spec.configuration.proxy.httpProxy").Text()+at(s.After, "spec.configuration.proxy.httpsProxy").Text() != ""
	}}
)

// resumes returns the rule for an edit that ends a pause, by removing spec.pausedUntil or setting it to false.
func resumes(source kinds.Source) Rule {
	return Rule{
		Fields: spec("pausedUntil"), Source: source, Note: "it is resumed, so any change made while it was paused rolls out now",
		If: list(from("true"), Condition{"it is removed or false", func(s setting) bool { return s.is == nil || s.is.Text() == "false" }}),
	}
}

// machineTemplateRule returns a rule for the platform settings and annotations that HyperShift copies into a NodePool's
// machine template.
func machineTemplateRule(does Action, strategy Condition, note string) Rule {
	return Rule{
		Does: does, Fields: list("spec.platform"), Except: machineTags,
		Annotations: list(vmPatch, hypershiftPrefix+"ec2-instance-metadata-http-tokens"),
		If:          list(notEmpty, hasMachines, strategy), Note: note, Source: nodePoolSource("capi.go"),
	}
}

var machineTags = list("spec.platform.aws.resourceTags", "spec.platform.gcp.resourceLabels")

var nodePoolRollouts = []Rule{
	{
		Does: ReplacesMachines, Fields: list("spec.config"), Reads: &Content{kinds.ConfigMap, "spec.config", "config"},
		If: list(hasMachines), Source: nodePoolSource("config.go"),
	},
	{
		Does: ReplacesMachines, Fields: list("spec.tuningConfig"), Reads: &Content{kinds.ConfigMap, "spec.tuningConfig", "tuning"},
		If: list(hasMachines), Source: nodePoolSource("config.go"),
		Note: "the machines stay if the Node Tuning Operator makes no MachineConfig from the tuning",
	},
	{
		Does: ReplacesMachines, Fields: list("spec.osImageStream.name"), If: list(hasMachines), Source: nodePoolSource("config.go"),
		Note: "the machines stay if the stream is the one that their release uses anyway",
	},
	{Does: ReplacesMachines, Annotations: list(hypershiftPrefix + "haproxy-image"), If: list(hasMachines), Source: nodePoolSource("nodepool_controller.go")},
	scalesDown(nodePoolSource("capi.go")),
	{Fields: spec("replicas", "autoScaling"), If: list(losesItsSize, hasMachines), Source: nodePoolSource("capi.go"), Harm: &effect.Harm{
		Risk: effect.Outage, Cause: "a NodePool with neither replicas nor autoScaling has no machines, so HyperShift deletes them all", Remedy: "set one of the two",
	}},
	resumes(nodePoolSource("nodepool_controller.go")),
	machineTemplateRule(ReplacesMachines, unless(upgradeType, "InPlace"), ""),
	machineTemplateRule(Accepts, where(upgradeType, "InPlace"), "its upgradeType is InPlace, so running machines stay as they are; only new ones get the platform's settings"),
}

var clusterRollouts = []Rule{
	{Does: ReconfiguresNodePools, Fields: list("spec.pullSecret.name"), Reads: &Content{Kind: kinds.Secret, Path: "spec.pullSecret"}, Source: nodePoolSource("config.go")},
	{
		Does: ReconfiguresNodePools, Fields: list("spec.additionalTrustBundle.name"), Reads: &Content{Kind: kinds.ConfigMap, Path: "spec.additionalTrustBundle"},
		Source: nodePoolSource("config.go"),
	},
	{
		Does: ReconfiguresNodePools, Fields: list("spec.configuration.proxy", "spec.configuration.image", "spec.imageContentSources", "spec.fips"),
		If: list(notEmptyBlock), Source: nodePoolSource("config.go"),
	},
	{
		Does: ReconfiguresNodePools, Fields: list("spec.sshKey.name"), Reads: &Content{kinds.Secret, "spec.sshKey", "id_rsa.pub"}, If: list(isSet),
		Source: hyperShift("control-plane-operator/controllers/hostedcontrolplane/hostedcontrolplane_controller.go"),
	},
	{
		Does: ReconfiguresNodePools, Fields: list("spec.networking.machineNetwork"), If: list(notEmpty, hasProxy),
		Note: "the machine network is part of the nodes' noProxy list", Source: hyperShift("support/globalconfig/proxy.go"),
	},
	{
		Does: ReconfiguresNodePools, Fields: list("spec.configuration.apiServer.tlsSecurityProfile"), If: list(givesNodesTLS),
		Note:   "only pools at release 4.23 or later take the TLS profile; all are counted here",
		Source: kinds.Project("openshift/hypershift", "3ee9615567", "%s")("hypershift-operator/controllers/nodepool/config.go"),
	},
	resumes(hostedClusterController),
	{Does: ReplacesNodePools, Fields: kinds.Under("spec.platform.powervs", "serviceInstanceID", "subnet"), Source: nodePoolSource("powervs.go")},
	{Does: ReplacesNodePools, Annotations: list(hypershiftPrefix + "aws-machine-public-ips"), If: list(switches("true")), Source: nodePoolSource("aws.go")},
	{Does: ReplacesNodePools, Annotations: list(vmPatch), If: list(where("spec.platform.type", "KubeVirt")), Source: nodePoolSource("kubevirt/kubevirt.go")},
	{Does: ReplacesNodePools, Fields: list("spec.platform.openstack.identityRef"), Source: nodePoolSource("openstack/openstack.go")},
	{Does: ReplacesNodePools, Fields: list("spec.platform.azure.containerRegistry.credentials.managedIdentity.resourceID"), Source: nodePoolSource("azure.go")},
}
