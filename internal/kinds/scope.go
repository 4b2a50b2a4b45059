package kinds

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// clusterScoped lists, by group, the built-in kinds that live in no namespace.
var clusterScoped = map[string][]string{
	"": {"ComponentStatus", "Namespace", "Node", "PersistentVolume"},
	admissionGroup: {
		"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration",
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
	},
	apiExtensionsGroup:             {"CustomResourceDefinition"},
	apiRegistrationGroup:           {"APIService"},
	"certificates.k8s.io":          {"CertificateSigningRequest", "ClusterTrustBundle"},
	"flowcontrol.apiserver.k8s.io": {"FlowSchema", "PriorityLevelConfiguration"},
	"internal.apiserver.k8s.io":    {"StorageVersion"},
	networkingGroup:                {"IngressClass", "IPAddress", "ServiceCIDR"},
	nodeGroup:                      {"RuntimeClass"},
	rbacGroup:                      {"ClusterRole", "ClusterRoleBinding"},
	"resource.k8s.io":              {"DeviceClass", "DeviceTaintRule", "ResourcePoolStatusRequest", "ResourceSlice"},
	schedulingGroup:                {"PriorityClass"},
	storageGroup:                   {"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"},
	"storagemigration.k8s.io":      {"StorageVersionMigration"},
}

// IsClusterScoped reports whether a built-in kind lives in no namespace.
func IsClusterScoped(gk manifest.GroupKind) bool {
	return slices.Contains(clusterScoped[gk.Group], gk.Kind)
}

// ClusterScopedIn returns the kinds of an API group for which [IsClusterScoped] is true.
func ClusterScopedIn(group string) []string { return clusterScoped[group] }

// Resolve returns the identity that an object has once it is applied with a default namespace.
func Resolve(id manifest.ID, defaultNamespace string) manifest.ID {
	if IsClusterScoped(id.GroupKind) {
		id.Namespace = ""
	} else if id.Namespace == "" {
		id.Namespace = defaultNamespace
	}
	return id
}
