package controllers

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
)

// templateSpec is the part of a template that most webhooks make immutable. It does not cover spec.template.metadata.
const templateSpec = "spec.template.spec"

// frozenMachines returns the rule that refuses an edit under a path of a template from which machines are made.
func frozenMachines(source kinds.Source, path string, except ...string) Rule {
	return Rule{
		Does: Refuses, Fields: list(path), Except: except, Source: source,
		Note: "a machine template's spec is immutable; give it a new name, which replaces the machines (machine-template-hasher does that for you)",
	}
}

// machineTemplate returns the controller of a provider's machine template, whose webhook refuses any edit under the path.
func machineTemplate(name string, source kinds.Source, path string, except ...string) Controller {
	return Controller{Kinds: kindsIn(infrastructureGroup, name), Rules: list(frozenMachines(source, path, except...), editsTemplate)}
}

// frozenTemplate returns the controller of a provider's template for something other than machines, such as a cluster. Its
// webhook refuses any edit under the paths.
func frozenTemplate(name string, source kinds.Source, paths ...string) Controller {
	return Controller{Kinds: kindsIn(infrastructureGroup, name), Rules: []Rule{{
		Does: Refuses, Fields: paths, Source: source,
		Note: "the provider's webhook refuses this edit to a template; give the template a new name, and update the references to it",
	}}}
}

// fixed returns the rule that refuses an edit to some immutable fields of a provider's cluster, control plane or pool.
func fixed(source kinds.Source, fields []string, conditions ...Condition) Rule {
	return Rule{
		Does: Refuses, Fields: fields, If: conditions, Source: source,
		Note: "the provider's webhook refuses this edit; restore the value, or create a new object in this one's place",
	}
}

var (
	vSphere   = kinds.Project("kubernetes-sigs/cluster-api-provider-vsphere", "v1.16.1", "%s")
	openStack = kinds.Project("kubernetes-sigs/cluster-api-provider-openstack", "v0.15.0-beta.0", "%s")
	metal3    = kinds.Project("metal3-io/cluster-api-provider-metal3", "v1.13.2", "%s")
	hetzner   = kinds.Project("syself/cluster-api-provider-hetzner", "v1.1.8", "%s")

	openStackCluster = openStack("pkg/webhooks/openstackcluster_webhook.go")
)

func docker(file string) kinds.Source {
	return clusterAPI("test/infrastructure/docker/internal/webhooks/" + file + ".go")
}

// OpenStackCluster's webhook refuses an edit to all but a few fields. The first rule's Except lists the editable fields. It
// also lists the fields for which the answer depends on the status, or on values that the provider has filled in.
var openStackClusterRules = []Rule{
	{
		Does: Refuses, Fields: list("spec"), If: list(notEmpty, keepsAPIVersion), Source: openStackCluster, Note: fixed(openStackCluster, nil).Note,
		Except: slices.Concat(
			spec("identityRef", "bastion", "managedSecurityGroups", "managedSubnets.*.dnsNameservers", "controlPlaneAvailabilityZones",
				"controlPlaneOmitAvailabilityZone", "primarySubnet", "controlPlaneEndpoint", "network", "subnets"),
			spec("apiServerFixedIP", "apiServerFloatingIP", "apiServerPort", "apiServerLoadBalancer.allowedCIDRs", "apiServerLoadBalancer.monitor"),
			kinds.Under("spec.apiServer", "fixedIP", "floatingIP", "port", "managedLoadBalancer.allowedCIDRs", "managedLoadBalancer.monitor")),
	},
	fixed(openStackCluster, spec("controlPlaneEndpoint.host", "controlPlaneEndpoint.port", "network.id", "apiServerFixedIP", "apiServerPort",
		"apiServer.fixedIP", "apiServer.port"), bothSet, wasSet),
	fixed(openStackCluster, spec("managedSecurityGroups"), removed),
}

var keepsAPIVersion = Condition{"the API version stays", func(s setting) bool { return !s.MovesAPIVersion }}

var providerControllers = []Controller{
	machineTemplate("DevMachineTemplate", docker("devmachinetemplate"), templateSpec),
	machineTemplate("DockerMachineTemplate", docker("dockermachinetemplate"), templateSpec),
	frozenTemplate("DevClusterTemplate", docker("devclustertemplate"), templateSpec),
	frozenTemplate("DockerClusterTemplate", docker("dockerclustertemplate"), templateSpec),

	machineTemplate("VSphereMachineTemplate", vSphere("internal/webhooks/vspheremachinetemplate.go"), templateSpec),
	{
		Kinds: kindsIn("vmware."+infrastructureGroup, "VSphereMachineTemplate"),
		Rules: list(frozenMachines(vSphere("internal/webhooks/vmware/vspheremachinetemplate.go"), templateSpec), editsTemplate),
	},
	frozenTemplate("VSphereClusterTemplate", vSphere("internal/webhooks/vsphereclustertemplate.go"), templateSpec),
	{Kinds: kindsIn(infrastructureGroup, "VSphereFailureDomain"), Rules: list(fixed(vSphere("internal/webhooks/vspherefailuredomain.go"), list("spec")))},

	machineTemplate("OpenStackMachineTemplate", openStack("pkg/webhooks/openstackmachinetemplate_webhook.go"), templateSpec, templateSpec+".ports.*.allowedAddressPairs"),
	frozenTemplate("OpenStackClusterTemplate", openStack("pkg/webhooks/openstackclustertemplate_webhook.go"), templateSpec),
	{Kinds: kindsIn(infrastructureGroup, "OpenStackCluster"), Rules: openStackClusterRules},

	// Metal3's webhook does not compare a template with its old version, so it accepts any valid edit.
	{Kinds: kindsIn(infrastructureGroup, "Metal3MachineTemplate"), Rules: list(editsTemplate.restingOn(metal3("internal/webhooks/v1beta2/metal3machinetemplate_webhook.go")))},
	frozenTemplate("Metal3DataTemplate", metal3("internal/webhooks/v1beta2/metal3datatemplate_webhook.go"), spec("metaData", "networkData")...),

	machineTemplate("KubevirtMachineTemplate", kinds.Project("kubernetes-sigs/cluster-api-provider-kubevirt", "v0.11.2", "%s")("pkg/webhookhandler/validator.go"), "spec"),
	machineTemplate("HCloudMachineTemplate", hetzner("api/v1beta1/hcloudmachinetemplate_webhook.go"), "spec"),
	machineTemplate("HetznerBareMetalMachineTemplate", hetzner("api/v1beta1/hetznerbaremetalmachinetemplate_webhook.go"), "spec"),
	machineTemplate("ProxmoxMachineTemplate", kinds.Project("ionos-cloud/cluster-api-provider-proxmox", "v0.9.0", "%s")("internal/webhook/proxmoxmachinetemplate_webhook.go"), "spec"),
	machineTemplate("DOMachineTemplate", kinds.Project("kubernetes-sigs/cluster-api-provider-digitalocean", "v1.6.0", "%s")("api/v1beta1/domachinetemplate_webhook.go"), "spec"),
	machineTemplate("TinkerbellMachineTemplate", kinds.Project("tinkerbell/cluster-api-provider-tinkerbell", "v0.7.0", "%s")("api/v1beta1/tinkerbellmachinetemplate_webhook.go"), "spec"),
	{
		Kinds: kindsIn(bootstrapGroup, "TalosConfigTemplate"),
		Rules: list(frozenMachines(kinds.Project("siderolabs/cluster-api-bootstrap-provider-talos", "v0.6.12", "%s")("api/v1alpha3/talosconfigtemplate_webhook.go"), "spec")),
	},
}
