// Package apilifecycle says which releases of Kubernetes serve each built-in API. The API server's verdict and a
// chart's .Capabilities both come from here, so they agree. A release is named by its minor version: 36 is 1.36.
package apilifecycle

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Newest is the release of the Kubernetes code that is compiled in. A test in package apiserver compares it with go.mod.
const Newest = 37

// betasOffSince is the first release whose new beta APIs are off by default. Older beta APIs stayed on.
const betasOffSince = 24

// lateDefaultBeta is the one exception to betasOffSince. It came in 1.26 and was on by default, since flow control had no
// stable version yet.
var lateDefaultBeta = schema.GroupVersion{Group: "flowcontrol.apiserver.k8s.io", Version: "v1beta3"}

// Lifetime is the range of releases that have one version of one kind.
type Lifetime struct {
	// Introduced is the first release that has the API, and Removed the first that no longer has it. Each is 0 if there is none.
	Introduced, Removed int
	// IsOffByDefault is set if a cluster serves the API only after its administrator has switched it on.
	IsOffByDefault bool
}

// Of returns the lifetime of an object's Go type, which belongs to the given API version.
func Of(object runtime.Object, api schema.GroupVersion) (l Lifetime) {
	if typed, ok := object.(interface{ APILifecycleIntroduced() (major, minor int) }); ok {
		_, l.Introduced = typed.APILifecycleIntroduced()
	}
	if typed, ok := object.(interface{ APILifecycleRemoved() (major, minor int) }); ok {
		_, l.Removed = typed.APILifecycleRemoved()
	}
	isNewBeta := strings.Contains(api.Version, "beta") && l.Introduced >= betasOffSince && api != lateDefaultBeta
	l.IsOffByDefault = isNewBeta || strings.Contains(api.Version, "alpha")
	return l
}

// Deleted has the APIs whose Go types are no longer in Kubernetes' source, so that [Of] cannot be asked about them.
var Deleted = map[schema.GroupVersionKind]Lifetime{
	{Group: "autoscaling", Version: "v2beta1", Kind: "HorizontalPodAutoscaler"}: {Introduced: 8, Removed: 25},
	{Group: "autoscaling", Version: "v2beta2", Kind: "HorizontalPodAutoscaler"}: {Introduced: 12, Removed: 26},
	{Group: "extensions", Version: "v1beta1", Kind: "PodSecurityPolicy"}:        {Introduced: 2, Removed: 16},
	{Group: "policy", Version: "v1beta1", Kind: "PodSecurityPolicy"}:            {Introduced: 10, Removed: 25},
}

// IsRemovedIn reports whether the API was removed in the release, or in an earlier one.
func (l Lifetime) IsRemovedIn(release int) bool { return l.Removed != 0 && l.Removed <= release }

// IsServedIn reports whether a cluster of the release serves the API with its default settings.
func (l Lifetime) IsServedIn(release int) bool {
	return l.Introduced <= release && !l.IsRemovedIn(release) && !l.IsOffByDefault
}
