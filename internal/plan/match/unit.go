package match

import (
	"strings"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/unfinished"
)

// Unit is what is applied together, such as one overlay. Two units may define the same object.
type Unit struct {
	// Name is the unit's folder within its side, or "." for the top. A deployed unit has the same name on both sides.
	Name    string
	Objects []*manifest.Object
	// Local are the objects that are never applied. An edit to one can still be the cause of a change.
	Local []*manifest.Object

	// Cluster is empty if nothing names it.
	Cluster string
	// Namespace is where the objects that name no namespace land. If it is empty, they land in the namespace given to
	// [Sides].
	Namespace string
	// Owner is the Kustomization, HelmRelease or Application that deploys the unit, or nil for a plain folder.
	Owner *manifest.Object
	// Generator is the ApplicationSet that made the owner, or nil if the owner is in Git.
	Generator *manifest.Object
	// Policy is nil if no deployer is known.
	Policy *syncpolicy.Policy
	// Origin says whether the objects may still be patched or filled in.
	Origin unfinished.Origin
	// Server has the version of the cluster, and its CRDs for the objects that change in the unit.
	Server apiserver.Cluster
	// Root is the entry point that the unit hangs under, and Parent the name of the unit that holds its owner.
	Root, Parent string
	// Unbuilt is set if the unit's objects are not known. It then has none on either side.
	Unbuilt bool
	// Partial is set if a part of the unit, such as a remote base, was left out. PartDiffers is set if the sides differ in such a part.
	Partial, PartDiffers bool
	// Untouched is set if the unit's inputs are known to be the same on both sides.
	Untouched bool
	// ServerSide is set if the config file asks for server-side apply in the units that have no known deployer.
	ServerSide bool
}

// OwnerName returns the kind and name of the unit's owner or, if it has none, the unit's own name.
func (u *Unit) OwnerName() string {
	if u.Owner == nil {
		return u.Name
	}
	return u.Owner.GroupKind().Kind + " " + u.Owner.Name()
}

// Deployer returns the tool that applies the unit, or "" if none is known.
func (u *Unit) Deployer() syncpolicy.Tool {
	if u.Policy == nil {
		return ""
	}
	return u.Policy.Tool
}

// SyncPolicy returns how the unit is applied: as its deployer says, or else as the config file does.
func (u *Unit) SyncPolicy() syncpolicy.Policy {
	return syncpolicy.InEffect(u.Policy, u.Owner, u.ServerSide)
}

// AppliesServerSide reports whether one of the unit's objects is merged by the server, and not by a client.
func (u *Unit) AppliesServerSide(object *manifest.Object) bool {
	return apiserver.ModeOf(u.SyncPolicy(), object) == apiserver.ServerSide
}

// Destination stands for the cluster that a unit goes to. Units with the same destination go to the same
// cluster, unless it is the zero value, which stands for any.
type Destination struct{ cluster, root string }

// destinationOf identifies a cluster by its name or, if it has none, by its entry point. A made-up name is qualified by the
// entry point, since the same made-up name means different clusters to the Argo CD of staging and of production.
func destinationOf(cluster, root string) Destination {
	if cluster != "" && !strings.HasPrefix(cluster, placeholder.Cluster) {
		return Destination{cluster: cluster}
	}
	return Destination{cluster: cluster, root: root}
}

// Destination returns the cluster that the unit goes to.
func (u *Unit) Destination() Destination { return destinationOf(u.Cluster, u.Root) }

// ClusterKey identifies the unit's cluster, or is "" if nothing names it. It differs from Cluster only for a made-up name,
// which stands for a different cluster under each entry point. It is not for messages.
func (u *Unit) ClusterKey() string {
	if to := u.Destination(); to.cluster != "" && to.root != "" {
		return to.cluster + "\x00" + to.root
	}
	return u.Cluster
}

// HasKnownCluster reports whether the unit's cluster has a name, or follows from a deployer under an entry point.
func (u *Unit) HasKnownCluster() bool { return u.Cluster != "" || u.Root != "" && u.Owner != nil }

// SharesCluster reports whether two units are known to go to the same cluster.
func (u *Unit) SharesCluster(other *Unit) bool {
	return u.Destination() == other.Destination() && u.HasKnownCluster() && other.HasKnownCluster()
}
