package match

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/reference"
)

// Definition is an object as one unit defines it. The zero value stands for no object.
type Definition struct {
	Object *manifest.Object
	// File is the path of the object's file relative to [Side.Top], or "" if the file lies outside that folder.
	File string
	// In is the unit that holds the object, and AppliedWith is that unit's name.
	In          *Unit
	AppliedWith string
	// Unit is a name that tells this definition from other definitions of the same object. It usually equals AppliedWith. If
	// one unit defines the object several times, Unit is the definition's folder or file.
	Unit string
}

// GoesWith reports whether two definitions are known to be applied to one cluster.
func (d Definition) GoesWith(other Definition) bool {
	return d.AppliedWith == other.AppliedWith || d.In.SharesCluster(other.In)
}

// NodeOf returns an object's content, or nil for a nil object.
func NodeOf(object *manifest.Object) *manifest.Node {
	if object == nil {
		return nil
	}
	return object.Node()
}

// Identity is what all definitions of one object have in common.
type Identity struct {
	// ID has the namespace in which the object lands.
	ID manifest.ID
	// Local is set for an object that is never applied, such as a function config.
	Local bool
	// Hook has the events of a Helm or Argo CD hook that shares its name with another object, to tell the two apart. It is
	// "" for any other hook, so that turning an object into a hook, or changing its events, counts as an edit.
	Hook string
}

// TellsClustersApart reports whether two units that both define the object must go to different clusters. It is false for a
// Namespace or a CRD, since several units of one cluster often repeat those.
func (i Identity) TellsClustersApart() bool {
	return !i.Local && i.ID.GroupKind != kinds.Namespace && i.ID.GroupKind != kinds.CustomResourceDefinition
}

// Pair is one object before and after the change. A created or deleted object has only one definition.
type Pair struct {
	Identity
	Before, After Definition
	// Shared is set if the object has more than one pair in its cluster, as when two overlays define it. All clusters with
	// no name count as one cluster.
	Shared bool
}

// Latest returns the definition after the change or, for a deleted object, before it.
func (p *Pair) Latest() Definition {
	if p.After.Object != nil {
		return p.After
	}
	return p.Before
}

// Earlier returns the object's manifest before the change, or nil if the object is new.
func (p *Pair) Earlier() *manifest.Object { return p.Before.Object }

// Cluster returns the name of the object's cluster, or "" if the input does not name the cluster.
func (p *Pair) Cluster() string { return p.Latest().In.Cluster }

// ClusterKey returns the [Unit.ClusterKey] of the object's cluster.
func (p *Pair) ClusterKey() string { return p.Latest().In.ClusterKey() }

// Stays reports whether the object is applied both before and after the change.
func (p *Pair) Stays() bool { return !p.Local && p.Before.Object != nil && p.After.Object != nil }

// Name returns the kind and the name, which is enough in a note on another object in the same namespace.
func (p *Pair) Name() string { return reference.Describe(p.ID) }

func identify(object *manifest.Object, s scopes, unit *Unit, local bool) Identity {
	id := s.resolve(object.ID(), unit)
	if id.Name == "" {
		id.Name = object.GenerateName() + "*"
	}
	return Identity{ID: id, Local: local}
}
