package loadbalancer

import (
	"cmp"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// WhyReplaced names a setting that differs between two versions of a LoadBalancer Service, and that
// cannot be changed on an existing load balancer. It returns "" if there is none.
func WhyReplaced(before, after *manifest.Node) string {
	tier := func(service *manifest.Node) string {
		return cmp.Or(service.Annotation("cloud.google.com/network-tier"), "Premium")
	}
	switch {
	case awsTypeOf(before) != awsTypeOf(after), isOracleNetworkBalancer(before) != isOracleNetworkBalancer(after):
		return "its type"
	case tier(before) != tier(after) && !IsInternalOn(GCP, after):
		return "its network tier"
	case IsInternalByDefault(after):
		return ""
	}
	for cloud, r := range rules {
		// A chart may set the internal annotations of several clouds at once. Adding or removing one of them counts only if
		// the Service as a whole turns public or internal.
		if !r.switchesInPlace && IsInternalOn(cloud, before) != IsInternalOn(cloud, after) && IsInternal(before) != IsInternal(after) {
			return "whether it is public"
		}
	}
	return ""
}

// addressKeys are the endings of the annotations by which a Service asks for an address that outlives its load balancer.
var addressKeys = []string{
	"/loadBalancerIPs", "/ips", "/lb-ipam-ips", "-eip-allocations", "-private-ipv4-addresses",
	"/azure-load-balancer-ipv4", "/azure-pip-name", "/load-balancer-ip-addresses",
}

// KeepsAddress reports whether a Service asks for a certain address, which a new load balancer would get too.
func KeepsAddress(service *manifest.Node) bool {
	for key := range service.Get("metadata", "annotations").Entries() {
		for _, ending := range addressKeys {
			if strings.HasSuffix(key, ending) {
				return true
			}
		}
	}
	return service.Get("spec", "loadBalancerIP").Text() != ""
}

// WhyIngressReplaced names a setting that differs between two versions of an Ingress, and for which the
// AWS Load Balancer Controller gives it another load balancer. It returns "" if there is none.
func WhyIngressReplaced(before, after *manifest.Node) string {
	// With no scheme, a new load balancer is internal, and one that exists stays as it is.
	switch was, is := before.Annotation(ALBPrefix+"scheme"), after.Annotation(ALBPrefix+"scheme"); {
	case was != is && was != "" && is != "", was == "" && is == InternetFacing:
		return "whether it is public"
	case before.Annotation(ALBPrefix+"group.name") != after.Annotation(ALBPrefix+"group.name"):
		return "its group"
	default:
		return ""
	}
}
