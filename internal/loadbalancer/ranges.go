package loadbalancer

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// SourceRangesAnnotation is the older form of spec.loadBalancerSourceRanges. It counts only if that field is empty.
const SourceRangesAnnotation = "service.beta.kubernetes.io/load-balancer-source-ranges"

// AnnotatedRanges returns the ranges in SourceRangesAnnotation.
func AnnotatedRanges(service *manifest.Node) []string {
	return manifest.SplitAtCommasAndSpaces(service.Annotation(SourceRangesAnnotation))
}

// SourceRanges returns the ranges in force, sorted and each once. With none, every address may connect.
func SourceRanges(service *manifest.Node) []string {
	var ranges []string
	for _, item := range service.Get("spec", "loadBalancerSourceRanges").Items() {
		ranges = append(ranges, strings.TrimSpace(item.Text()))
	}
	if len(ranges) == 0 {
		ranges = AnnotatedRanges(service)
	}
	slices.Sort(ranges)
	return slices.Compact(ranges)
}

// filters are the clouds' own annotations that list who may connect, by address range or by a name such as a security
// group's ID.
var filters = []string{
	beta + "azure-allowed-ip-ranges", beta + "azure-allowed-service-tags",
	beta + "aws-load-balancer-security-groups", beta + "aws-load-balancer-security-group-prefix-lists",
	beta + "alibaba-cloud-loadbalancer-acl-id", beta + "do-loadbalancer-allow-rules", "oci.oraclecloud.com/oci-network-security-groups",
}

// LimitsSources reports whether an annotation says who may connect.
func LimitsSources(key string) bool {
	return key == SourceRangesAnnotation || slices.Contains(filters, key)
}

// Sources is like [SourceRanges], and adds what the clouds' own annotations allow.
func Sources(service *manifest.Node) []string {
	sources := SourceRanges(service)
	for _, key := range filters {
		sources = append(sources, manifest.SplitAtCommasAndSpaces(service.Annotation(key))...)
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}
