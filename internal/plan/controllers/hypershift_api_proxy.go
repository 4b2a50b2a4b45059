package controllers

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
)

// Each node reaches its API server through a proxy pod, whose manifest is part of the node's config.
var apiProxy = nodePoolSource("apiserver-haproxy/haproxy.go")

const (
	operatorImage = hypershiftPrefix + "control-plane-operator-image"
	noProxy       = "spec.configuration.proxy.noProxy"
)

var (
	leavesDefaultAddress = Condition{"it is added or removed, and is not the default", func(s setting) bool {
		return toggled.holds(s) && !slices.Contains(list("6443", "172.20.0.1", "fd00::1"), s.was.Text()+s.is.Text())
	}}

	// If the cluster has an HTTPS proxy, each node's proxy pod runs the control plane operator's image. That image is part
	// of the control plane's release, so a new release changes every node's config.
	runsOperatorImage = Condition{"a public cluster has an HTTPS proxy, and its control plane gets a new release", func(s setting) bool {
		access := at(s.After, "spec.platform.aws.endpointAccess").Text() + at(s.After, "spec.platform.azure.topology").Text()
		return at(s.After, "spec.configuration.proxy.httpsProxy").Text() != "" && (access == "" || access == "Public") &&
			(s.field.Under(controlPlaneRelease...) || followsRelease.holds(s)) && goesOn.holds(s) && notAnnotated(operatorImage).holds(s)
	}}
)

var apiProxyRollouts = []Rule{
	{
		Does: ReconfiguresNodePools, Fields: list("spec.platform.aws.endpointAccess"), If: list(switches("Public")), Source: apiProxy,
		Note: "the nodes reach the API server at another address when it is private",
	},
	{Does: ReconfiguresNodePools, Fields: kinds.Under("spec.networking.apiServer", "advertiseAddress", "port"), If: list(leavesDefaultAddress), Source: apiProxy},
	{
		Does: ReconfiguresNodePools, Fields: spec("release", "controlPlaneRelease"), If: list(runsOperatorImage, lacking(noProxy)), Source: apiProxy,
		Note: "nodes behind an HTTPS proxy run an image of the control plane's release, so they roll with it",
	},
	{
		Fields: spec("release", "controlPlaneRelease"), If: list(runsOperatorImage, having(noProxy)), Source: apiProxy,
		Note: "every NodePool rolls too, unless noProxy covers the API server or names the service or cluster network",
	},
}
