package controllers

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// plainDomains are the API domains whose kinds need no controller rules. They hold Kubernetes' own kinds, and the kinds of
// Flux and Argo CD, which plan handles elsewhere. They also hold kinds such as routes and policies, whose edits do only what
// their diff shows.
var plainDomains = []string{
	"k8s.io", "argoproj.io", "fluxcd.io",
	"cert-manager.io", "external-secrets.io", "bitnami.com", "keda.sh",
	"monitoring.coreos.com", "grafana.integreatly.org", "operator.victoriametrics.com",
	"networking.istio.io", "security.istio.io", "telemetry.istio.io", "cilium.io", "projectcalico.org", "metallb.io", "k8s.cni.cncf.io",
	"traefik.io", "traefik.containo.us", "projectcontour.io", "configuration.konghq.com", "gateway.envoyproxy.io",
	"kyverno.io", "gatekeeper.sh", "tekton.dev",
	"route.openshift.io", "authorization.openshift.io", "user.openshift.io", "console.openshift.io",
}

// runPods lists the kinds that are exceptions within plainDomains. Their controllers start or stop pods, by rules that
// kascade does not have.
var runPods = slices.Concat(
	kindsIn("argoproj.io", "ArgoCD", "EventBus", "EventSource", "RolloutManager", "Sensor"),
	kindsIn("autoscaling.k8s.io", "VerticalPodAutoscaler"),
	kindsIn("gateway.envoyproxy.io", "EnvoyProxy"),
	kindsIn("keda.sh", "KedaController"),
	kindsIn("metallb.io", "MetalLB"),
	kindsIn("operator.external-secrets.io", "OperatorConfig"),
	kindsIn("operator.tekton.dev", "TektonChain", "TektonConfig", "TektonDashboard", "TektonPipeline", "TektonResult", "TektonTrigger"),
	kindsIn("operator.victoriametrics.com", "VLAgent", "VLCluster", "VLSingle", "VLogs", "VMAnomaly", "VTCluster", "VTSingle"),
	kindsIn("projectcontour.io", "ContourDeployment"),
)

// IsKnown reports whether kascade knows what a kind's controller does when an object is edited.
func IsKnown(kind manifest.GroupKind, row *kinds.Row) bool {
	if !strings.Contains(kind.Group, ".") || row.Kind == kind || len(Of(kind).Rules) > 0 {
		return true
	}
	return !slices.Contains(runPods, kind) &&
		slices.ContainsFunc(plainDomains, func(domain string) bool { return kinds.IsWithin(kind.Group, domain) })
}

// HasUnknownFields reports whether kascade knows only some of the fields that restart a kind's pods. That is the case if an
// operator builds the pods from the object's settings, and this package has no rules for the operator. [kinds.Row.PodFields]
// then lists the known fields, but any other field may restart the pods too.
func HasUnknownFields(row *kinds.Row) bool {
	return row.OnEdit == kinds.RestartsPods && len(row.PodFields) > 0 && len(Of(row.Kind).Rules) == 0
}

// UnknownFieldEffects is the note for an edit to a field that is not known, in a kind for which [HasUnknownFields] is true.
const UnknownFieldEffects = "the effects are not known: kascade has rules for only some of this kind's fields, and its operator may restart pods for others"

// UnknownEffects is the note for an edit to a kind for which [IsKnown] is false.
const UnknownEffects = "the effects are not known: kascade has no rules for this kind's controller"
