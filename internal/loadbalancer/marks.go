// Package loadbalancer reads what load balancer a cloud makes for a Service or an Ingress. Its functions take the object's root node,
// and read it as each cloud's controller does, down to the letter case of a value.
package loadbalancer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Cloud is a provider of load balancers.
type Cloud uint8

// The clouds whose annotations are known. The zero value is none of them.
const (
	AWS Cloud = iota + 1
	Azure
	GCP
	IBM
	OpenStack
	Oracle
	Alibaba
	DigitalOcean
	Tencent
	Baidu
	Hetzner
	Scaleway
)

const (
	beta = "service.beta.kubernetes.io/"

	gcpType, gcpOldType           = "networking.gke.io/load-balancer-type", "cloud.google.com/load-balancer-type"
	oracleType                    = "oci.oraclecloud.com/load-balancer-type"
	oracleMark, oracleNetworkMark = beta + "oci-load-balancer-internal", "oci-network-load-balancer.oraclecloud.com/internal"
	alibabaMark, alibabaOldMark   = beta + "alibaba-cloud-loadbalancer-address-type", beta + "alicloud-loadbalancer-address-type"
	tencentMark                   = "service.kubernetes.io/qcloud-loadbalancer-internal-subnetid"
	hetznerMark                   = "load-balancer.hetzner.cloud/disable-public-network"
	scalewayMark                  = beta + "scw-loadbalancer-private"
)

// InternalMark is an annotation that keeps a cloud's load balancer off the internet.
type InternalMark struct{ Key, Value string }

// rule is how a cloud chooses between a public and an internal load balancer.
type rule struct {
	// InternalMark is the usual way to ask for an internal load balancer. If the field isInternal is nil, no other way
	// exists.
	InternalMark
	otherKeys  []string
	isInternal func(service *manifest.Node) bool
	// switchesInPlace is set if the cloud can make an existing load balancer public or internal without replacing it.
	switchesInPlace bool
}

var rules = map[Cloud]rule{
	AWS:          {InternalMark: InternalMark{awsMark, "true"}, otherKeys: []string{AWSSchemeAnnotation}, isInternal: isInternalOnAWS},
	Azure:        {InternalMark: InternalMark{beta + "azure-load-balancer-internal", "true"}},
	GCP:          {InternalMark: InternalMark{gcpType, "Internal"}, otherKeys: []string{gcpOldType}, isInternal: isInternalOnGCP},
	IBM:          {InternalMark: InternalMark{"service.kubernetes.io/ibm-load-balancer-cloud-provider-ip-type", "private"}},
	OpenStack:    {InternalMark: InternalMark{beta + "openstack-internal-load-balancer", "true"}, switchesInPlace: true},
	Oracle:       {InternalMark: InternalMark{oracleMark, "true"}, otherKeys: []string{oracleNetworkMark}, isInternal: isInternalOnOracle},
	Alibaba:      {InternalMark: InternalMark{alibabaMark, "intranet"}, otherKeys: []string{alibabaOldMark}, isInternal: isInternalOnAlibaba},
	DigitalOcean: {InternalMark: InternalMark{beta + "do-loadbalancer-network", "INTERNAL"}},
	// Tencent's annotation has no fixed value: it holds the ID of the subnet for the load balancer.
	Tencent:  {InternalMark: InternalMark{Key: tencentMark}, isInternal: func(s *manifest.Node) bool { return s.Annotation(tencentMark) != "" }},
	Baidu:    {InternalMark: InternalMark{beta + "cce-load-balancer-internal-vpc", "true"}},
	Hetzner:  {InternalMark: InternalMark{hetznerMark, "true"}, isInternal: isSwitchedOn(hetznerMark), switchesInPlace: true},
	Scaleway: {InternalMark: InternalMark{scalewayMark, "true"}, isInternal: isSwitchedOn(scalewayMark)},
}

// isSwitchedOn returns a test for an annotation that its controller reads with [strconv.ParseBool], so that "True" and "1"
// count too.
func isSwitchedOn(key string) func(service *manifest.Node) bool {
	return func(service *manifest.Node) bool {
		isOn, _ := strconv.ParseBool(service.Annotation(key)) // Any other text asks for nothing.
		return isOn
	}
}

func isInternalOnGCP(service *manifest.Node) bool {
	// spec.loadBalancerClass takes precedence over both annotations, and the newer annotation over the older.
	if regional, found := strings.CutPrefix(classOf(service), "networking.gke.io/l4-regional-"); found {
		return strings.HasPrefix(regional, "internal")
	}
	annotations := service.Get("metadata", "annotations")
	chosen := cmp.Or(annotations.Get(gcpType), annotations.Get(gcpOldType)).Text()
	return chosen == "Internal" || chosen == "internal"
}

func isOracleNetworkBalancer(service *manifest.Node) bool {
	return strings.EqualFold(service.Annotation(oracleType), "nlb")
}

func isInternalOnOracle(service *manifest.Node) bool {
	key := oracleMark
	if isOracleNetworkBalancer(service) {
		key = oracleNetworkMark
	}
	return isSwitchedOn(key)(service)
}

func isInternalOnAlibaba(service *manifest.Node) bool {
	return strings.EqualFold(cmp.Or(service.Annotation(alibabaMark), service.Annotation(alibabaOldMark)), "intranet")
}

// IsAskedFor reports whether a Service has the type LoadBalancer.
func IsAskedFor(service *manifest.Node) bool {
	return service.Get("spec", "type").Text() == "LoadBalancer"
}

// UsualMark returns the annotation that usually asks the cloud for an internal load balancer. found is false if the cloud
// has no such annotation with a fixed value.
func (c Cloud) UsualMark() (mark InternalMark, found bool) {
	mark = rules[c].InternalMark
	return mark, mark.Value != ""
}

// ChoosesInternal reports whether an annotation chooses between a public and an internal load balancer.
func ChoosesInternal(key string) bool {
	for _, r := range rules {
		if r.Key == key || slices.Contains(r.otherKeys, key) {
			return true
		}
	}
	return false
}

// IsInternal reports whether any cloud gives a Service an internal load balancer. The class tailscale counts too, since only
// members of the tailnet can reach such a Service.
func IsInternal(service *manifest.Node) bool {
	if classOf(service) == "tailscale" {
		return true
	}
	for cloud := range rules {
		if IsInternalOn(cloud, service) {
			return true
		}
	}
	return false
}

// IsInternalOn is like IsInternal, for one cloud.
func IsInternalOn(cloud Cloud, service *manifest.Node) bool {
	r, found := rules[cloud]
	if r.isInternal != nil {
		return r.isInternal(service)
	}
	return found && service.Annotation(r.Key) == r.Value
}

func classOf(service *manifest.Node) string { return service.Get("spec", "loadBalancerClass").Text() }
