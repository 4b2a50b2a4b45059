package match

import (
	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/destination"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/unfinished"
)

// Unit is a set of objects that are applied together, such as one overlay or one Helm release. Two units may define the same
// object.
type Unit struct {
	// Name is the unit's folder within its side, or "." for the top folder. A unit with an Owner is instead named after
	// that object. If such a unit's name changes, [Index.DeploymentOf] still links the two versions.
	Name    string
	Objects []*manifest.Object
	// Local are the objects that are never applied. An edit to one can still be the cause of a change.
	Local []*manifest.Object

	// Cluster is the name of the cluster that the unit goes to, or "" if the input does not name it.
	Cluster string
	// Remote is set if the unit is known to go to another cluster than its entry point does.
	Remote bool
	// Namespace is where the objects that name no namespace land. If it is empty, they land in the namespace given to
	// [Sides].
	Namespace string
	// Owner is the Kustomization, HelmRelease or Application that deploys the unit, or nil for a plain folder.
	Owner *manifest.Object
	// Generator is the ApplicationSet that made the owner, or nil if the owner is in Git.
	Generator *manifest.Object
	// Policy says how Flux, Helm or Argo CD applies and prunes the unit. It is nil if no such deployer is known.
	Policy *syncpolicy.Policy
	// Origin says whether the objects may still be patched or filled in.
	Origin unfinished.Origin
	// Server has the cluster's Kubernetes version, and the cluster's CRDs for the kinds that change in the unit.
	Server apiserver.Cluster
	// Root is the unit's entry point: the folder at the top of its chain of owners, which nothing else deploys. It is "" for
	// a unit that is itself an entry point.
	// Parent is the name of the unit that holds this unit's Owner.
	Root, Parent string
	// Unbuilt is set if the unit could not be built, or if its objects are left out because they would wrongly seem new or
	// deleted. Objects is then empty both before and after the change.
	Unbuilt bool
	// Breaks is set if the change adds a fault that keeps the unit's deployer from building it.
	Breaks bool
	// Partial is set if a part of the unit, such as a remote base, was left out.
	// PartDiffers is set if the change touches a part that was left out.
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

// Destination identifies the cluster that a unit goes to.
type Destination = destination.ID

// Destination returns the cluster that the unit goes to.
func (u *Unit) Destination() Destination { return destination.Of(u.Cluster, u.Root) }

// ClusterKey returns a map key for the unit's cluster, or "" if the cluster has no name. The key equals Cluster, except that
// a made-up name (see [destination.Of]) is combined with the entry point. Do not show the key in messages.
func (u *Unit) ClusterKey() string {
	if to := u.Destination(); to.Cluster != "" && to.Root != "" {
		return to.Cluster + "\x00" + to.Root
	}
	return u.Cluster
}

// HasKnownCluster reports whether the unit's cluster can be identified. That needs either a cluster name, or both an owner
// and an entry point.
func (u *Unit) HasKnownCluster() bool { return u.Cluster != "" || u.Root != "" && u.Owner != nil }

// SharesCluster reports whether two units are known to go to the same cluster.
func (u *Unit) SharesCluster(other *Unit) bool {
	return u.Destination() == other.Destination() && u.HasKnownCluster() && other.HasKnownCluster()
}

// IsAwayFrom reports whether u goes to a remote cluster (see [Unit.Remote]), while other stays in the cluster of u's entry
// point. The two units are then known to be in different clusters, even if one of those clusters has no name.
func (u *Unit) IsAwayFrom(other *Unit) bool {
	return u.Remote && !other.Remote && (other.Root == u.Root || other.Name == u.Root)
}
