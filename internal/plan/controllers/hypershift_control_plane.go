package controllers

import (
	"github.com/kascade/kascade/internal/hypershift"
	"github.com/kascade/kascade/internal/kinds"
)

var everyComponent = hyperShift("support/controlplane-component/defaults.go")

// restartsComponent returns the rule that some control-plane components restart when settings that they read change. Their
// pods carry a hash of their config, so a new config restarts them just as a new argument does.
func restartsComponent(components, file string, fields []string, annotations ...string) Rule {
	return Rule{
		Does: RestartsControlPlane, Fields: fields, Annotations: annotations, If: list(notEmptyBlock),
		Note:   "HyperShift restarts " + components,
		Source: hyperShift("control-plane-operator/controllers/hostedcontrolplane/v2/" + file),
	}
}

var (
	releaseFields       = list("spec.release", "spec.releaseImage")
	ownsRelease         = Condition{"the control plane has a release of its own", hasControlPlaneRelease}
	followsRelease      = Condition{"the control plane has no release of its own", func(s setting) bool { return !hasControlPlaneRelease(s) }}
	controlPlaneRelease = list("spec.controlPlaneRelease", "spec.controlPlaneReleaseImage")
)

func hasControlPlaneRelease(s setting) bool {
	return at(s.After, controlPlaneRelease[0]) != nil || at(s.After, controlPlaneRelease[1]) != nil
}

const newRelease = "a new release restarts the whole control plane, in the input or not"

var controlPlaneRestarts = []Rule{
	{
		Does: RestartsControlPlane, Fields: list("spec.labels"), If: list(notEmptyBlock), Source: everyComponent,
		Note: "HyperShift puts spec.labels on every control-plane pod, so the whole control plane restarts, in the input or not",
	},
	{
		Does: RestartsControlPlane, Annotations: list(hypershift.RestartDateAnnotation), If: list(isSet), Source: everyComponent,
		Note: "HyperShift restarts the whole control plane when the restart date changes, in the input or not",
	},
	{Does: RestartsControlPlane, Fields: releaseFields, If: list(followsRelease, goesOn), Note: newRelease, Source: everyComponent},
	{Does: RestartsControlPlane, Fields: controlPlaneRelease, If: list(goesOn), Note: newRelease, Source: everyComponent},
	{
		Does: RestartsControlPlane, Fields: releaseFields, If: list(ownsRelease), Source: everyComponent,
		Note: "the control plane has a release of its own, so only the components that roll the new one out restart",
	},
	{
		Does: RestartsControlPlane, Fields: list("spec.nodeSelector", "spec.tolerations"), If: list(notEmptyBlock), Source: everyComponent,
		Note: "HyperShift schedules every control-plane pod by this, so the whole control plane restarts",
	},
	{
		Does: RestartsControlPlane, Source: everyComponent, Note: "HyperShift restarts the control-plane components that the annotation is for",
		Annotations: append(kinds.Prefixed(hypershiftPrefix, "control-plane-priority-class", "api-critical-priority-class", "etcd-priority-class",
			"topology", "request-serving-node-additional-selector"), "resource-request-override."+hypershiftPrefix),
	},
	restartsComponent("kube-apiserver, and any other component that reads the setting", "kas/params.go",
		append(kinds.Under("spec.configuration", "apiServer", "authentication", "featureGate", "network"), "spec.auditWebhook")),
	restartsComponent("kube-apiserver", "kas/deployment.go", list("spec.secretEncryption", "spec.kubeAPIServerDNSName"),
		kinds.Prefixed(hypershiftPrefix, "kube-apiserver-gogc", "kube-apiserver-gomemlimit", "kube-apiserver-verbosity-level", "kube-apiserver-goaway-chance",
			"kube-apiserver-max-requests-inflight", "kube-apiserver-max-mutating-requests-inflight",
			"kube-apiserver-service-account-token-max-expiration", "portieris-image")...),
	restartsComponent("the OAuth server", "oauth/config.go", list("spec.configuration.oauth"),
		"idpoverrides."+hypershiftPrefix, "oauth."+hypershiftPrefix+"login-url-override"),
	restartsComponent("kube-scheduler", "kube_scheduler/config.go", list("spec.configuration.scheduler")),
	restartsComponent("the components that read the image settings, such as openshift-apiserver", "oapi/config.go", list("spec.configuration.image")),
	restartsComponent("the cluster autoscaler", "autoscaler/deployment.go", list("spec.autoscaling"), hypershiftPrefix+"cluster-autoscaler-image"),
	restartsComponent("the control plane operator, and any component that gets another image from it", "controlplaneoperator/deployment.go", nil,
		operatorImage, hypershiftPrefix+"image-overrides"),
	restartsComponent("the Konnectivity agent", "konnectivity_agent/deployment.go", nil, hypershiftPrefix+"konnectivity-agent-image"),
	restartsComponent("the catalog", "olm/catalogs/deployment.go", nil, kinds.Prefixed(hypershiftPrefix, "certified-operators-catalog-image",
		"community-operators-catalog-image", "redhat-marketplace-catalog-image", "redhat-operators-catalog-image")...),
	restartsComponent("the components that the annotation lists", "kas/params.go", nil, hypershiftPrefix+"disable-profiling"),
	restartsComponent("the cluster version operator", "cvo/deployment.go", list("spec.updateService")),
}
