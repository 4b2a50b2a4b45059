package annotationpropagator

import (
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/namecheck"
	"github.com/kascade/kascade/internal/propagate"
	"github.com/kascade/kascade/sdk"
)

// notInherited lists the annotations that are never copied, because they describe only the object that has them.
var notInherited = []propagate.Exception{
	{
		Why: "deployers track, order and prune their own objects by it",
		Keys: sdk.Globs{
			"argocd.argoproj.io/*", "*.argocd.argoproj.io/*", "argocd-image-updater.argoproj.io/*", "notifications.argoproj.io/*", "*.notifications.argoproj.io/*",
			"helm.sh/*", "*.helm.sh/*", "fluxcd.io/*", "*.fluxcd.io/*", "kapp.k14s.io/*", "kbld.k14s.io/*", "werf.io/*", "*.spinnaker.io/*",
			"kpt.dev/*", "*.kpt.dev/*", "config.k8s.io/*", "*.config.k8s.io/*", "*.config.kubernetes.io/*", "*cli-utils.sigs.k8s.io/*",
			"client.lifecycle.config.k8s.io/*", "configmanagement.gke.io/*", "configsync.gke.io/*", "applyset.kubernetes.io/*",
			"objectset.rio.cattle.io/*", "fleet.cattle.io/*", "crossplane.io/*", "pulumi.com/*",
		},
	},
	{
		Why: "a controller or client keeps that object's state in it",
		Keys: sdk.Globs{
			"*last-applied*", "*last-handled-configuration", "kubectl.kubernetes.io/*", "kubernetes.io/change-cause",
			"deployment.kubernetes.io/*", "deprecated.daemonset.template.generation", "rollout.argoproj.io/*",
			"batch.kubernetes.io/*", "cronjob.kubernetes.io/*", "autoscaling.alpha.kubernetes.io/*", "endpoints.kubernetes.io/*",
			"control-plane.alpha.kubernetes.io/*", "pv.kubernetes.io/*", "volume.kubernetes.io/*", "volume.beta.kubernetes.io/*",
			"kubernetes.io/service-account.*", "kubernetes.io/config.*", "kubernetes.io/psp", "kubernetes.io/limit-ranger",
			"openshift.io/scc", "openshift.io/generated-by", "openshift.io/token-secret.*", "openshift.io/deployment*", "image.openshift.io/triggers",
			"serving.knative.dev/creator", "serving.knative.dev/lastModifier", "cattle.io/*", "field.cattle.io/*", "lifecycle.cattle.io/*",
			"k8s.ovn.org/*", "k8s.v1.cni.cncf.io/network*-status", "cni.projectcalico.org/podIP*", "cni.projectcalico.org/containerID",
			"kubevirt.io/latest-observed-api-version", "kubevirt.io/storage-observed-api-version", "checksum/*",
		},
	},
	{
		Why:  "it is an instruction to that object's controller",
		Keys: sdk.Globs{"hypershift.openshift.io/*", "*.hypershift.openshift.io/*", "cluster.x-k8s.io/*", "*.cluster.x-k8s.io/*"},
	},
	{
		Why:  "it names one of that object's containers",
		Keys: sdk.Globs{"container.apparmor.security.beta.kubernetes.io/*", "container.seccomp.security.alpha.kubernetes.io/*"},
	},
}

// namespaceOnly lists the annotations that configure a Namespace itself. On a pod they mean nothing or, like
// linkerd.io/inject, overrule what the pod has chosen for itself.
var namespaceOnly = sdk.Globs{
	"scheduler.alpha.kubernetes.io/*", "openshift.io/*", "*.openshift.io/*", "*hnc.x-k8s.io/*", "*linkerd.io/*",
	"instrumentation.opentelemetry.io/*", "sidecar.opentelemetry.io/*", "openservicemesh.io/*",
	"iam.amazonaws.com/permitted", "iam.amazonaws.com/allowed-roles", "cnrm.cloud.google.com/*", "operator.tekton.dev/*",
}

// validValue returns the value to write for an annotation, or an error if its key is not allowed. Any text is a valid
// value.
func validValue(key, value string) (string, error) {
	// A step may set this one annotation of kascade's, since no mutator reads it.
	if propagate.IsToolState(key) && key != krm.LintIgnoreAnnotation {
		return "", diag.Errorf("%s belongs to kascade, its host or kubectl, which would misread a copy; remove it", key)
	}
	return value, namecheck.AnnotationKey(key)
}
