package controllers

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

var (
	aws = kinds.Project("kubernetes-sigs/cluster-api-provider-aws", "v2.11.1", "%s")

	awsCluster        = aws("webhooks/awscluster_webhook.go")
	awsMachines       = aws("webhooks/awsmachinetemplate_webhook.go")
	awsLaunchTemplate = aws("pkg/cloud/services/ec2/launchtemplate.go")
	eksControlPlane   = aws("controlplane/eks/webhooks/awsmanagedcontrolplane_webhook.go")
	eksPool           = aws("exp/webhooks/awsmanagedmachinepool_webhook.go")
)

const metadataOptions = templateSpec + ".instanceMetadataOptions"

// comparedInLaunchTemplate are the fields whose change makes the provider write a new version of a launch template.
var comparedInLaunchTemplate = append(kinds.Under("spec.awsLaunchTemplate", "ami", "imageLookupFormat", "imageLookupOrg", "imageLookupBaseOS",
	"iamInstanceProfile", "instanceType", "instanceMetadataOptions", "spotMarketOptions", "capacityReservationId", "privateDnsName", "sshKeyName",
	"additionalSecurityGroups"), "spec.additionalTags")

var uncomparedInLaunchTemplate = Rule{
	Fields: list("spec.awsLaunchTemplate"), Except: comparedInLaunchTemplate, Source: awsLaunchTemplate,
	Note: "the provider does not compare this field, so it reaches no machine until another edit makes a new launch template",
}

var lowersAuthentication = Condition{"it goes back towards config_map", func(s setting) bool {
	return s.was.Text() == "api" || s.was.Text() == "api_and_config_map" && s.is.Text() == "config_map"
}}

// eksRefusals returns the refusals that an EKS control plane shares with its template. The argument block is the path of the
// control plane's spec: "spec", or "spec.template.spec" in a template.
func eksRefusals(source kinds.Source, block string) []Rule {
	return []Rule{
		fixed(source, kinds.Under(block, "region", "encryptionConfig.provider"), bothSet),
		fixed(source, kinds.Under(block, "encryptionConfig"), removed),
		{Does: Refuses, Fields: kinds.Under(block, "version"), If: list(lowersVersion), Note: "EKS cannot go back to an earlier version; restore it", Source: source},
	}
}

var awsControllers = []Controller{
	{Kinds: kindsIn(infrastructureGroup, "AWSMachineTemplate"), Rules: []Rule{
		frozenMachines(awsMachines, templateSpec, metadataOptions),
		frozenMachines(awsMachines, metadataOptions).when(wasSet),
		editsTemplate,
	}},
	frozenTemplate("AWSClusterTemplate", aws("webhooks/awsclustertemplate_webhook.go"), "spec"),
	{
		Kinds:    kindsIn(infrastructureGroup, "AWSCluster"),
		Defaults: map[string]*manifest.Node{"spec.controlPlaneLoadBalancer.scheme": manifest.NewString("internet-facing")},
		Rules: []Rule{
			fixed(awsCluster, spec("region", "controlPlaneLoadBalancer.scheme")),
			fixed(awsCluster, spec("controlPlaneEndpoint.host", "controlPlaneEndpoint.port", "network.vpc.id"), wasSet),
			fixed(awsCluster, spec("controlPlaneLoadBalancer.name", "controlPlaneLoadBalancer.targetGroupIPType",
				"secondaryControlPlaneLoadBalancer.name", "secondaryControlPlaneLoadBalancer.scheme"), bothSet),
			fixed(awsCluster, spec("controlPlaneLoadBalancer.healthCheckProtocol"), bothSet, where("spec.controlPlaneLoadBalancer.loadBalancerType", "nlb", "alb", "elb")),
			fixed(awsCluster, spec("controlPlaneLoadBalancer.loadBalancerType"), switches("disabled")),
		},
	},
	{Kinds: kindsIn(controlPlaneGroup, "AWSManagedControlPlane"), Rules: append(eksRefusals(eksControlPlane, "spec"),
		fixed(eksControlPlane, spec("eksClusterName"), bothSet, wasSet),
		fixed(eksControlPlane, spec("accessConfig"), removed),
		fixed(eksControlPlane, spec("accessConfig.authenticationMode"), bothSet, lowersAuthentication),
		fixed(eksControlPlane, spec("network.vpc.ipv6"), toggled),
	)},
	{
		Kinds: kindsIn(controlPlaneGroup, "AWSManagedControlPlaneTemplate"),
		Rules: eksRefusals(aws("controlplane/eks/webhooks/awsmanagedcontrolplanetemplate_webhook.go"), templateSpec),
	},
	{Kinds: kindsIn(infrastructureGroup, "AWSMachinePool"), Rules: []Rule{
		{Does: ReplacesPoolMachines, Fields: comparedInLaunchTemplate, If: list(notEmpty, unless("spec.refreshPreferences.disable", "true")), Source: awsLaunchTemplate},
		{
			Fields: comparedInLaunchTemplate, If: list(where("spec.refreshPreferences.disable", "true")), Source: aws("exp/controllers/awsmachinepool_controller.go"),
			Note: "its instance refresh is disabled, so running machines stay as they are; only new ones get the launch template",
		},
		uncomparedInLaunchTemplate,
	}},
	{
		Kinds:    kindsIn(infrastructureGroup, "AWSManagedMachinePool"),
		Defaults: map[string]*manifest.Node{"spec.amiType": manifest.NewString("AL2_x86_64"), "spec.capacityType": manifest.NewString("onDemand")},
		Rules: []Rule{
			fixed(eksPool, spec("subnetIDs", "diskSize", "amiType", "remoteAccess", "capacityType", "availabilityZones", "availabilityZoneSubnetType",
				"awsLaunchTemplate.name"), notEmpty),
			fixed(eksPool, spec("eksNodegroupName", "roleName"), bothSet, wasSet),
			fixed(eksPool, spec("awsLaunchTemplate"), toggled),
			{Does: ReplacesPoolMachines, Fields: spec("amiVersion"), If: list(isSet), Source: aws("pkg/cloud/services/eks/nodegroup.go")},
			{Does: ReplacesPoolMachines, Fields: comparedInLaunchTemplate, If: list(notEmpty, having("spec.awsLaunchTemplate")), Source: awsLaunchTemplate},
			uncomparedInLaunchTemplate,
		},
	},
	{
		Kinds: kindsIn(infrastructureGroup, "ROSAMachinePool"),
		Rules: list(fixed(aws("exp/webhooks/rosamachinepool_webhook.go"), spec("additionalSecurityGroups", "additionalTags"), notEmptyBlock)),
	},
}
