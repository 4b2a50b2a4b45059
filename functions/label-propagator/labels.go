package labelpropagator

import (
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/labelvalue"
	"github.com/kascade/kascade/internal/namecheck"
	"github.com/kascade/kascade/internal/placeholder"
	"github.com/kascade/kascade/internal/propagate"
	"github.com/kascade/kascade/sdk"
)

// reservedKeys are labels that controllers put on particular objects, and later act on. A copy on another object would
// mislead them.
var reservedKeys = []string{
	"hypershift.openshift.io/is-kubevirt-rhcos", // This label leaves an object out of backups.
	"hypershift.openshift.io/nodepool-name",
	"hypershift.openshift.io/infra-id",
	"kubevirt.io/vm",
	"kubevirt.io/created-by",
	"cluster.x-k8s.io/cluster-name",
	"cluster.x-k8s.io/role",
}

// notInherited lists the labels by which GitOps tools track their objects. If a child got a copy of such a label, the
// tool would take the child for its own object and prune it.
var notInherited = []propagate.Exception{{
	Keys: sdk.Globs{"app.kubernetes.io/instance", "argocd.argoproj.io/*", "fluxcd.io/*", "*.fluxcd.io/*", "applyset.kubernetes.io/*"},
	Why:  "GitOps tools track their own objects by it",
}}

// namespaceOnly lists the labels that configure a Namespace itself. On a pod they mean nothing or, like istio.io/rev,
// overrule what the pod has chosen for itself.
var namespaceOnly = sdk.Globs{
	"kubernetes.io/metadata.name", "pod-security.kubernetes.io/*", "*hnc.x-k8s.io/*", "kubernetes.azure.com/*",
	"istio-injection", "istio.io/*", "topology.istio.io/*", "maistra.io/*", "kuma.io/*", "*linkerd.io/*",
	"appmesh.k8s.aws/*", "elbv2.k8s.aws/*", "eventing.knative.dev/injection", "openservicemesh.io/*",
	"admission.gatekeeper.sh/*", "policy.sigstore.dev/*", "*cert-manager.io/disable-validation", "goldilocks.fairwinds.com/*",
	"openshift.io/*", "security.openshift.io/*", "*network.openshift.io/*", "k8s.ovn.org/*", "olm.operatorgroup.uid/*",
	"hypershift.openshift.io/hosted-control-plane", "hypershift.openshift.io/monitoring",
	"field.cattle.io/*", "capsule.clastix.io/*",
}

// validValue returns the value to write for a label.
func (s *Spec) validValue(key, value string) (string, error) {
	if err := namecheck.LabelKey(key); err != nil {
		return "", err
	}
	switch {
	case labelvalue.Valid(value):
		return value, nil
	case placeholder.IsVariableIn(value):
		return "", diag.Errorf("%q holds a placeholder; fill it in before this step", value)
	case s.InvalidValues == Hash:
		return labelvalue.Hash(value), nil
	case s.InvalidValues == Readable:
		return labelvalue.Readable(value), nil
	default:
		return "", diag.Errorf("%q is not a label value: %s; change it, or set invalidValues to hash or readable", value, labelvalue.Problem(value))
	}
}
