package controllers

import "github.com/kascade/kascade/internal/kinds"

var azure = kinds.Project("kubernetes-sigs/cluster-api-provider-azure", "v1.26.0", "%s")

func azureWebhook(kind string) kinds.Source {
	return azure("internal/webhooks/" + kind + "_webhook.go")
}

const sshPublicKey = templateSpec + ".sshPublicKey"

// These lists hold immutable fields of AKS clusters and pools. The provider fills in defaults for many of them, so adding or
// removing such a field may change nothing. The fields in aksPoolFields are the exception. They have no defaults, so
// adding or removing one of them is refused too.
var (
	aksClusterFields = list("subscriptionID", "location", "dnsServiceIP", "networkPlugin", "networkPolicy", "networkDataplane", "loadBalancerSKU", "outboundType")

	aksPoolFields = list("sku", "osDiskSizeGB", "maxPods", "scaleSetPriority", "enableUltraSSD", "enableNodePublicIP", "nodePublicIPPrefixID",
		"kubeletConfig", "kubeletDiskType", "linuxOSConfig")
	aksFilledPoolFields = list("name", "osType", "osDiskType", "subnetName", "enableFIPS")
)

func aksPoolRefusals(source kinds.Source, block string) []Rule {
	return []Rule{
		fixed(source, kinds.Under(block, aksPoolFields...)),
		fixed(source, kinds.Under(block, aksFilledPoolFields...), bothSet),
		fixed(source, kinds.Under(block, "availabilityZones"), otherItems),
	}
}

var azureControllers = []Controller{
	{Kinds: kindsIn(infrastructureGroup, "AzureMachineTemplate"), Rules: []Rule{
		frozenMachines(azureWebhook("azuremachinetemplate"), templateSpec, sshPublicKey),
		frozenMachines(azureWebhook("azuremachinetemplate"), sshPublicKey).when(wasSet),
		editsTemplate,
	}},
	frozenTemplate("AzureClusterTemplate", azureWebhook("azureclustertemplate"), templateSpec),
	{Kinds: kindsIn(infrastructureGroup, "AzureCluster"), Rules: []Rule{
		fixed(azureWebhook("azurecluster"), spec("resourceGroup", "subscriptionID", "location", "azureEnvironment", "controlPlaneEndpoint.host",
			"controlPlaneEndpoint.port", "bastionSpec.azureBastion", "networkSpec.controlPlaneOutboundLB"), bothSet, wasSet),
		fixed(azureWebhook("azurecluster"), kinds.Under("spec.networkSpec", "privateDNSZoneName", "privateDNSZoneResourceGroup", "privateDNSZone"), notEmpty),
		fixed(azureWebhook("azurecluster"), spec("bastionSpec.azureBastion"), removed),
		fixed(azureWebhook("azurecluster"), kinds.Under("spec.networkSpec", "apiServerLB.availabilityZones", "nodeOutboundLB.availabilityZones"), otherItems),
	}},
	{Kinds: kindsIn(infrastructureGroup, "AzureManagedControlPlane"), Rules: []Rule{
		fixed(azureWebhook("azuremanagedcontrolplane"), append(spec(aksClusterFields...),
			spec("resourceGroupName", "nodeResourceGroupName", "sshPublicKey", "azureEnvironment", "dnsPrefix")...), bothSet),
		fixed(azureWebhook("azuremanagedcontrolplane"), spec("httpProxyConfig")),
	}},
	{
		Kinds: kindsIn(infrastructureGroup, "AzureManagedControlPlaneTemplate"),
		Rules: list(fixed(azureWebhook("azuremanagedcontrolplanetemplate"), kinds.Under(templateSpec, aksClusterFields...), bothSet)),
	},
	{Kinds: kindsIn(infrastructureGroup, "AzureManagedMachinePool"), Rules: append(aksPoolRefusals(azureWebhook("azuremanagedmachinepool"), "spec"),
		fixed(azureWebhook("azuremanagedmachinepool"), spec("enableEncryptionAtHost"), wasSet))},
	{Kinds: kindsIn(infrastructureGroup, "AzureManagedMachinePoolTemplate"), Rules: aksPoolRefusals(azureWebhook("azuremanagedmachinepooltemplate"), templateSpec)},
	{Kinds: kindsIn(infrastructureGroup, "AzureMachinePool"), Rules: []Rule{
		{Does: ReplacesPoolMachines, Fields: spec("template.vmSize", "template.image"), Source: azure("azure/types.go")},
	}},
}
