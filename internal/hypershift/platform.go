package hypershift

import (
	"slices"
	"strings"
)

// Platform is the infrastructure under a hosted cluster.
type Platform string

// The platforms that HyperShift has.
const (
	Agent     Platform = "Agent"
	KubeVirt  Platform = "KubeVirt"
	None      Platform = "None"
	AWS       Platform = "AWS"
	Azure     Platform = "Azure"
	GCP       Platform = "GCP"
	IBMCloud  Platform = "IBMCloud"
	PowerVS   Platform = "PowerVS"
	OpenStack Platform = "OpenStack"
)

// BareMetal is OpenShift's name for the platform that HyperShift calls Agent or None.
const BareMetal Platform = "BareMetal"

var platforms = []Platform{Agent, BareMetal, KubeVirt, None, AWS, Azure, GCP, IBMCloud, PowerVS, OpenStack}

// KnownPlatforms lists the platforms for a message.
func KnownPlatforms() string {
	names := make([]string, len(platforms))
	for i, platform := range platforms {
		names[i] = string(platform)
	}
	return strings.Join(names, ", ")
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "", " ", "")

// ParsePlatform reads a platform's name in any letter case and with any separators, so bare-metal gives BareMetal. An
// unknown name is returned as it is.
func ParsePlatform(name string) Platform {
	joined := withoutSeparators.Replace(name)
	for _, platform := range platforms {
		if strings.EqualFold(joined, string(platform)) {
			return platform
		}
	}
	return Platform(name)
}

// IsKnown reports whether the platform is one of the constants.
func (p Platform) IsKnown() bool { return slices.Contains(platforms, p) }

// LacksLoadBalancers reports whether a LoadBalancer Service stays pending, unless something like MetalLB is added.
func (p Platform) LacksLoadBalancers() bool {
	return p == Agent || p == BareMetal || p == KubeVirt || p == None
}
