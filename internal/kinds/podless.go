package kinds

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// podlessDomains are the domains of the API groups whose operators make no pods for their objects.
//
// A selector that mentions a custom object's name is usually taken to select pods that an operator makes for that object.
// But the objects of these groups, such as routes, are often just named after an app. A missing entry can hide a warning
// that a selector matches nothing, and a wrong entry can cause a false warning.
var podlessDomains = []string{
	// Clouds' load balancers and services.
	"cloud.google.com", "networking.gke.io", "monitoring.googleapis.com", "elbv2.k8s.aws", "services.k8s.aws",
	"vpcresources.k8s.aws", "aws.upbound.io", "azure.upbound.io", "gcp.upbound.io",
	// Routing and network policy.
	"cilium.io", "configuration.konghq.com", "getambassador.io", "k8s.nginx.org", "linkerd.io", "networking.istio.io",
	"projectcalico.org", "projectcontour.io", "route.openshift.io", "security.istio.io", "telemetry.istio.io",
	"traefik.containo.us", "traefik.io",
	// Certificates and secrets.
	"bitnami.com", certManagerGroup, externalSecretsGroup, "secrets-store.csi.x-k8s.io", "secrets.hashicorp.com",
	// Images, sources, scaling, monitoring and policy.
	"image.openshift.io", "image.toolkit.fluxcd.io", "notification.toolkit.fluxcd.io", FluxSourceGroup,
	kedaGroup, monitoringGroup, "gatekeeper.sh", "kyverno.io",
}

// podlessEndings are the endings of the names of kinds that make no pods, in any group. "Config" and "Policy" are not
// listed, since some operators run pods for such kinds.
var podlessEndings = []string{"Certificate", "Issuer", "Route", "Secret", "Topic", "User"}

// MayMakePods reports whether an operator may make pods for an object of the kind, even if the object has no pod template.
func MayMakePods(kind manifest.GroupKind) bool {
	if kind.Kind == "Gateway" {
		return true
	}
	within := func(domain string) bool { return IsWithin(kind.Group, domain) }
	return IsThirdParty(kind) && !slices.ContainsFunc(podlessDomains, within)
}

// ServesOtherPods reports whether a kind, such as KafkaTopic, gets no pods of its own, even if its operator runs pods for other kinds.
func ServesOtherPods(kind manifest.GroupKind) bool {
	return slices.ContainsFunc(podlessEndings, func(ending string) bool { return strings.HasSuffix(kind.Kind, ending) })
}
