package apiserver

import (
	security "k8s.io/pod-security-admission/api"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// PolicyKinds returns the kinds that admission reads. The list leaves out the parameters of a ValidatingAdmissionPolicy,
// which may be of any kind.
func PolicyKinds() []manifest.GroupKind {
	return []manifest.GroupKind{kinds.Namespace, kinds.ResourceQuota, kinds.LimitRange, kinds.ValidatingAdmissionPolicy, kinds.ValidatingAdmissionPolicyBinding}
}

// IsPolicy reports whether a kind is one of [PolicyKinds].
func IsPolicy(kind manifest.GroupKind) bool {
	return IsNamespacePolicy(kind) || IsAdmissionPolicy(kind)
}

// IsNamespacePolicy reports whether a kind is Namespace, ResourceQuota or LimitRange, which apply to one namespace.
func IsNamespacePolicy(kind manifest.GroupKind) bool {
	return kind == kinds.Namespace || kind == kinds.ResourceQuota || kind == kinds.LimitRange
}

// IsAdmissionPolicy reports whether a kind is ValidatingAdmissionPolicy or its binding, which apply to every namespace.
func IsAdmissionPolicy(kind manifest.GroupKind) bool {
	return kind == kinds.ValidatingAdmissionPolicy || kind == kinds.ValidatingAdmissionPolicyBinding
}

// PoliciesAmong returns the objects that admission reads. Those are the objects of [PolicyKinds], and the objects of any
// kind that a ValidatingAdmissionPolicy names as its paramKind.
func PoliciesAmong(objects []*manifest.Object) (policies []*manifest.Object) {
	parameters := map[manifest.GroupKind]bool{}
	for _, object := range objects {
		if kind := object.Node().Get("spec", "paramKind"); object.GroupKind() == kinds.ValidatingAdmissionPolicy && kind != nil {
			parameters[manifest.KindNamedBy(kind)] = true
		}
	}
	for _, object := range objects {
		if IsPolicy(object.GroupKind()) || parameters[object.GroupKind()] {
			policies = append(policies, object)
		}
	}
	return policies
}

// IsQuota reports whether a kind is ResourceQuota, the one policy whose verdict on an object depends on the other objects.
func IsQuota(kind manifest.GroupKind) bool { return kind == kinds.ResourceQuota }

// GovernedNamespace returns the one namespace that a policy applies to. It is "" if the policy applies to all, or if its namespace is not known.
func GovernedNamespace(policy manifest.ID) string {
	switch {
	case policy.GroupKind == kinds.Namespace:
		return policy.Name
	case IsNamespacePolicy(policy.GroupKind):
		return policy.Namespace
	default:
		return ""
	}
}

// ReachOf returns the namespace in which a policy can refuse objects, or "" for every namespace. reaches is false if the
// policy refuses nothing, or if its namespace is not known. It is also false for an object that is not a policy, so the
// caller must handle a ValidatingAdmissionPolicy's parameters itself.
//
// hasAdmissionPolicy says whether the cluster has a ValidatingAdmissionPolicy. Such a policy may read any label or field of
// a Namespace, so reaches is then true for every Namespace.
func ReachOf(object Placed, hasAdmissionPolicy bool) (namespace string, reaches bool) {
	kind := object.GroupKind()
	namespace = GovernedNamespace(object.AppliedID())
	if kind == kinds.Namespace {
		level := object.Label(security.EnforceLevelLabel)
		return namespace, hasAdmissionPolicy || level != "" && level != string(security.LevelPrivileged)
	}
	return namespace, namespace != "" || IsAdmissionPolicy(kind)
}

// MayCause reports whether a change to an object of the kind can bring about a problem with the cause. A kind that is not one
// of [PolicyKinds] is taken to be that of a ValidatingAdmissionPolicy's parameters.
func MayCause(kind manifest.GroupKind, cause Cause) bool {
	switch cause {
	case PodSecurity:
		return kind == kinds.Namespace
	case OverQuota: // a LimitRange's defaults count against a quota
		return kind == kinds.ResourceQuota || kind == kinds.LimitRange
	case OutOfRange:
		return kind == kinds.LimitRange
	default:
		return cause == DeniedByPolicy && (IsAdmissionPolicy(kind) || kind == kinds.Namespace || !IsPolicy(kind))
	}
}
