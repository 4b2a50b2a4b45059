package hypershift

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/loadbalancer"
	"github.com/kascade/kascade/internal/manifest"
)

// The names of a control plane's router Services.
const (
	Router        = "router"
	PrivateRouter = "private-router"
)

// IsPrivateRouter reports whether a Service is a private router. Any name that contains "private-router" counts, so that a
// prefix or suffix cannot make the Service public. So does a name that the Service had earlier in a kustomize build.
func IsPrivateRouter(service *manifest.Object) bool {
	return slices.ContainsFunc(service.Names(), func(name string) bool { return strings.Contains(name, PrivateRouter) })
}

var clouds = map[Platform]loadbalancer.Cloud{
	AWS: loadbalancer.AWS, Azure: loadbalancer.Azure, GCP: loadbalancer.GCP,
	IBMCloud: loadbalancer.IBM, PowerVS: loadbalancer.IBM, OpenStack: loadbalancer.OpenStack,
}

// Cloud returns the provider of the platform's load balancers, or zero.
func (p Platform) Cloud() loadbalancer.Cloud { return clouds[p] }

// PrivateRouterMark returns the annotation by which HyperShift makes a private-router's load balancer internal. Only
// AWS, Azure and GCP have one.
func (p Platform) PrivateRouterMark() (mark loadbalancer.InternalMark, found bool) {
	if p != AWS && p != Azure && p != GCP {
		return loadbalancer.InternalMark{}, false
	}
	return p.Cloud().UsualMark()
}
