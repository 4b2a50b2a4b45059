package kinds

import (
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// ClusterNameLabel is the label by which Cluster API ties an object to its Cluster.
const ClusterNameLabel = clusterAPIGroup + "/cluster-name"

// IsClusterAPI reports whether a kind belongs to Cluster API or to one of its providers.
func IsClusterAPI(gk manifest.GroupKind) bool { return IsWithin(gk.Group, clusterAPIGroup) }

// ClusterNamePath returns the path at which a kind of Cluster API names its Cluster, or "" for any other kind.
func ClusterNamePath(gk manifest.GroupKind) string {
	// On a GCPManagedControlPlane, the field names the cluster in GKE.
	if IsClusterAPI(gk) && gk.Kind != "GCPManagedControlPlane" {
		return "spec.clusterName"
	}
	return ""
}

// ProviderRole is the part of a cluster's machines that a Cluster API provider's template describes.
type ProviderRole uint8

// The roles. The zero value is for a kind that describes no machines.
const (
	// MachineInfrastructure is a machine's size, image and network.
	MachineInfrastructure ProviderRole = iota + 1
	// MachineBootstrap is what a machine runs to become a node.
	MachineBootstrap
	// ControlPlaneMachines is the template of a ClusterClass's control plane. It may refer to templates of the other roles.
	ControlPlaneMachines
)

// ProviderRoleOf returns a kind's role. It goes by Cluster API's naming contract, so it works for providers that kascade
// does not know. machine-template-hasher renames exactly the kinds that have a role.
func ProviderRoleOf(gk manifest.GroupKind) ProviderRole {
	switch {
	case IsWithin(gk.Group, infrastructureGroup) && strings.HasSuffix(gk.Kind, "MachineTemplate"):
		return MachineInfrastructure
	case IsWithin(gk.Group, bootstrapGroup) && strings.HasSuffix(gk.Kind, "ConfigTemplate"):
		return MachineBootstrap
	case gk == kind(controlPlaneGroup, "KubeadmControlPlaneTemplate"):
		return ControlPlaneMachines
	default:
		return 0
	}
}
