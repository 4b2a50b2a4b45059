package controllers

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// plainDomains are the API domains whose kinds need no controller rules. They hold Kubernetes' own kinds, the deployers that
// plan follows, and kinds such as routes and policies, whose edits do only what their diff shows.
var plainDomains = []string{
	"k8s.io", "argoproj.io", "fluxcd.io",
	"cert-manager.io", "external-secrets.io", "bitnami.com", "keda.sh",
	"monitoring.coreos.com", "grafana.integreatly.org", "operator.victoriametrics.com",
	"networking.istio.io", "security.istio.io", "telemetry.istio.io", "cilium.io", "projectcalico.org", "metallb.io", "k8s.cni.cncf.io",
	"traefik.io", "traefik.containo.us", "projectcontour.io", "configuration.konghq.com", "gateway.envoyproxy.io",
	"kyverno.io", "gatekeeper.sh", "tekton.dev",
	"route.openshift.io", "authorization.openshift.io", "user.openshift.io", "console.openshift.io",
}

// runPods are the exceptions within plainDomains. Their controllers start or stop pods, by rules that kascade does not have.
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

// IsKnown reports whether plan can say what an edit to an object of a kind sets off.
func IsKnown(kind manifest.GroupKind, row *kinds.Row) bool {
	if !strings.Contains(kind.Group, ".") || row.Kind == kind || len(Of(kind).Rules) > 0 {
		return true
	}
	return !slices.Contains(runPods, kind) &&
		slices.ContainsFunc(plainDomains, func(domain string) bool { return kinds.IsWithin(kind.Group, domain) })
}

// HasUnknownFields reports whether an operator builds a kind's running pods from its settings, and kascade has no rules for
// that operator. The kind's row then lists some fields that restart the pods, but any other field may do so too.
func HasUnknownFields(row *kinds.Row) bool {
	return row.OnEdit == kinds.RestartsPods && len(row.PodFields) > 0 && len(Of(row.Kind).Rules) == 0
}

// UnknownFieldEffects is the note for an edit to a field that such a row does not list.
const UnknownFieldEffects = "the effects are not known: kascade has rules for only some of this kind's fields, and its operator may restart pods for others"

// UnknownEffects is the note for an edit of which nothing more can be said.
const UnknownEffects = "the effects are not known: kascade has no rules for this kind's controller"
