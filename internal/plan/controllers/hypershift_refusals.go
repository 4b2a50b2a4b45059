package controllers

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

const (
	hypershiftCRDs = "cmd/install/assets/crds/hypershift-operator/zz_generated.crd-manifests/"
	ovn            = "spec.operatorConfiguration.clusterNetworkOperator.ovnKubernetesConfig"
	newCluster     = "; restore the value, or create a new cluster"
)

func block(key string, value *manifest.Node) *manifest.Node {
	return manifest.NewMap(manifest.Entry{Key: key, Value: value})
}

func cidrs(cidr string) *manifest.Node {
	return manifest.NewList(block("cidr", manifest.NewString(cidr)))
}

// hostedClusterDefaults are the defaults in the CRD, plus fips, which the operator writes back as false.
var hostedClusterDefaults = map[string]*manifest.Node{
	"spec.capabilities":                               manifest.NewMap(),
	"spec.controllerAvailabilityPolicy":               manifest.NewString("HighlyAvailable"),
	"spec.etcd.managed.storage.persistentVolume.size": manifest.NewString("8Gi"),
	"spec.platform.aws.endpointAccess":                manifest.NewString("Public"),
	"spec.fips":                                       manifest.NewBool(false),
	"spec.issuerURL":                                  manifest.NewString("https://kubernetes.default.svc"),
	"spec.networking.clusterNetwork":                  cidrs("10.132.0.0/14"),
	"spec.networking.serviceNetwork":                  cidrs("172.31.0.0/16"),
	"spec.olmCatalogPlacement":                        manifest.NewString("management"),
	"spec.platform.azure.resourceGroup":               manifest.NewString("default"),
	"spec.platform.kubevirt.storageDriver.type":       manifest.NewString("Default"),

	"spec.operatorConfiguration.clusterNetworkOperator.disableMultiNetwork": manifest.NewBool(false),

	"spec.networking": manifest.NewMap(),
	"spec.etcd": block("managed", block("storage", block("persistentVolume", manifest.NewMap()))).
		With("managementType", manifest.NewString("Managed")),
}

func clusterRefusal(why string, fields []string, conditions ...Condition) Rule {
	return Rule{
		Does: RefusesBySchema, Fields: fields, If: conditions, Note: "HyperShift " + why + newCluster,
		Source: hyperShift(hypershiftCRDs + "hostedclusters-Hypershift-Default.crd.yaml"),
	}
}

const (
	fixedField   = "does not let this field change"
	keptField    = "does not let this field be removed"
	fixedPresent = "does not let this field be added or removed"
)

var (
	ovnSubnets = kinds.Under(ovn, "mtu", "v4InternalSubnet", "v6InternalSubnet", "ipv6.internalJoinSubnet", "ipv6.internalTransitSwitchSubnet")

	// A CEL transition rule on a map runs only if the map exists before and after the edit. These conditions hold if the
	// edit keeps the map.
	keepsOVN   = having("spec.operatorConfiguration.clusterNetworkOperator")
	keepsAzure = having("spec.platform.azure")
)

var hostedClusterRefusals = []Rule{
	clusterRefusal(fixedField, slices.Concat(
		kinds.Under("spec", "capabilities", "configuration.ingress.domain", "controllerAvailabilityPolicy", "dns.baseDomainPrefix", "issuerURL",
			"olmCatalogPlacement", "operatorConfiguration.clusterNetworkOperator.disableMultiNetwork", "platform.type"),
		kinds.Under("spec.etcd", "managementType", "managed.storage.persistentVolume.size", "managed.storage.persistentVolume.storageClassName",
			"managed.storage.restoreSnapshotURL"),
		kinds.Under("spec.networking", "allocateNodeCIDRs", "apiServer.advertiseAddress", "apiServer.port", "clusterNetwork", "machineNetwork", "serviceNetwork"),
		kinds.Under("spec.platform.azure", "location", "resourceGroup", "securityGroupID", "subnetID", "subscriptionID", "vnetID",
			"private.type", "private.privateLink.natSubnetID", "private.swift.podNetworkInstance"),
		kinds.Under("spec.platform.kubevirt", "baseDomainPassthrough", "credentials.infraKubeConfigSecret", "credentials.infraNamespace", "generateID", "storageDriver"),
		ovnSubnets,
	), bothSet),
	clusterRefusal(fixedField, list("spec.fips"), isSet),
	clusterRefusal(fixedField, kinds.Under("spec", "clusterID", "infraID", "dns.baseDomain", "dns.privateZoneID", "dns.publicZoneID"), bothSet, wasSet),
	clusterRefusal(fixedField, list("spec.services"), bothSet, unless("spec.platform.type", "IBMCloud")),
	clusterRefusal("does not let a cluster leave this feature set", list("spec.configuration.featureGate.featureSet"),
		bothSet, from("CustomNoUpgrade", "TechPreviewNoUpgrade", "DevPreviewNoUpgrade")),
	clusterRefusal("does not let a cluster move between public and private", list("spec.platform.azure.topology"), bothSet, switches("Public")),
	clusterRefusal(keptField, list("spec.secretEncryption"), removed),
	clusterRefusal(keptField, list("spec.platform.azure.topology"), removed, keepsAzure),
	clusterRefusal(keptField, list("spec.platform.kubevirt.generateID"), removed, having("spec.platform.kubevirt")),
	clusterRefusal(keptField, list(ovn), removed, keepsOVN),
	clusterRefusal(keptField, ovnSubnets, removed, keepsOVN),
	clusterRefusal(fixedPresent, list("spec.etcd.managed.storage.restoreSnapshotURL"), toggled, inBoth("spec.etcd.managed.storage")),
	clusterRefusal(fixedPresent, list("spec.platform.azure.private"), toggled, inBoth("spec.platform.azure")),
	clusterRefusal(fixedPresent, list("spec.secretEncryption.kms.azure.kms"), toggled, inBoth("spec.secretEncryption.kms.azure")),
	{
		Fields: list("spec.infraID", "spec.clusterID"), If: list(added),
		Note:   "HyperShift has generated this ID already, and refuses any other value",
		Source: hostedClusterController,
	},
}

var nodePoolDefaults = map[string]*manifest.Node{
	"spec.arch": manifest.NewString("amd64"),

	"spec.platform.azure.diagnostics.storageAccountType":         manifest.NewString("Disabled"),
	"spec.platform.azure.encryptionAtHost":                       manifest.NewString("Enabled"),
	"spec.platform.azure.image.azureMarketplace.imageGeneration": manifest.NewString("Gen2"),
	"spec.platform.kubevirt.attachDefaultNetwork":                manifest.NewBool(true),
	"spec.platform.aws.rootVolume.type":                          manifest.NewString("gp3"),
	"spec.platform.kubevirt.compute":                             block("cores", manifest.NewInt(2)),
	"spec.platform.kubevirt.rootVolume.cacheStrategy.type":       manifest.NewString("None"),
	"spec.platform.kubevirt.compute.memory":                      manifest.NewString("8Gi"),
	"spec.platform.kubevirt.compute.qosClass":                    manifest.NewString("Burstable"),
	"spec.platform.kubevirt.networkInterfaceMultiqueue":          manifest.NewString("Enable"),
	"spec.platform.kubevirt.rootVolume.persistent.size":          manifest.NewString("32Gi"),
	"spec.platform.kubevirt.rootVolume.type":                     manifest.NewString("Persistent"),
	"spec.platform.powervs.imageDeletePolicy":                    manifest.NewString("delete"),
	"spec.platform.powervs.memoryGiB":                            manifest.NewInt(32),
	"spec.platform.powervs.processorType":                        manifest.NewString("shared"),
	"spec.platform.powervs.processors":                           manifest.NewString("0.5"),
	"spec.platform.powervs.storageType":                          manifest.NewString("tier1"),
	"spec.platform.powervs.systemType":                           manifest.NewString("s922"),
}

var nodePoolCRD = hyperShift(hypershiftCRDs + "nodepools-Default.crd.yaml")

var nodePoolRefusals = []Rule{{
	Does: RefusesBySchema, Fields: kinds.Under("spec", "arch", "clusterName", "management.upgradeType", "platform.type", "platform.azure.subnetID"),
	If: list(bothSet), Note: "HyperShift " + fixedField + "; add a new NodePool, and then remove this one",
	Source: nodePoolCRD,
}, {
	Does: RefusesBySchema, Fields: spec("replicas", "autoScaling"), If: list(having("spec.replicas"), having("spec.autoScaling")),
	Note: "a NodePool cannot have both replicas and autoScaling; remove one of them", Source: nodePoolCRD,
}}
