package helm

import (
	"fmt"
	"slices"
	"strconv"

	"helm.sh/helm/v4/pkg/chart/common"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kascade/kascade/internal/apilifecycle"
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/memo"
)

// DefaultKubeVersion is the version of Kubernetes that templates see, unless the release gives one.
var DefaultKubeVersion = fmt.Sprintf("v1.%d.0", apilifecycle.Newest)

func capabilitiesOf(release settings) (*common.Capabilities, error) {
	version, err := common.ParseKubeVersion(release.KubeVersion)
	if err != nil {
		return nil, diag.Errorf("%q is not a version of Kubernetes; write one such as %s", release.KubeVersion, DefaultKubeVersion)
	}
	minor, _ := strconv.Atoi(version.Minor) // Helm has formatted Minor from a number
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion = *version
	capabilities.APIVersions = slices.Concat(servedByMinor.Get(minor, func() []string { return servedAPIs(minor) }), release.APIVersions)
	return capabilities, nil
}

var servedByMinor memo.Map[int, []string]

// servedAPIs lists the API versions and kinds that a cluster of a Kubernetes minor version serves by default. Helm's own
// offline list is not used, because it has no kinds and has versions that were removed long ago.
func servedAPIs(minor int) []string {
	// APIService is added by hand, because its type is not in client-go.
	served := []string{"apiregistration.k8s.io/v1", "apiregistration.k8s.io/v1/APIService"}
	add := func(kind schema.GroupVersionKind, lifetime apilifecycle.Lifetime) {
		if version := kind.GroupVersion().String(); lifetime.IsServedIn(minor) {
			served = append(served, version, version+"/"+kind.Kind)
		}
	}
	for kind := range scheme.Scheme.AllKnownTypes() {
		object, _ := scheme.Scheme.New(kind) // The scheme has just listed the kind.
		// The scheme also has lists and options, which are not resources and have no ObjectMeta.
		if _, isResource := object.(metav1.Object); isResource {
			add(kind, apilifecycle.Of(object, kind.GroupVersion()))
		}
	}
	for kind, lifetime := range apilifecycle.Deleted {
		add(kind, lifetime)
	}
	slices.Sort(served)
	return slices.Compact(served)
}
