package change

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/parallel"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/ignored"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/plan/rolling"
)

// Set holds the objects before and after the change, and the changes that have been found among them.
type Set struct {
	*match.Index
	Kinds kinds.Table
	// Changes lists the changes to objects that are applied to a cluster. It leaves out local objects, such as function
	// configs.
	Changes   []*Change
	Unchanged int

	byPair map[*match.Pair]*Change
}

// NewSet returns a set that has no changes yet.
func NewSet(index *match.Index, table kinds.Table) *Set {
	return &Set{Index: index, Kinds: table, byPair: map[*match.Pair]*Change{}}
}

// Fill calls changeOf for every object, in parallel, and keeps the changes that it returns. A nil result means that the
// object is unchanged.
func (s *Set) Fill(changeOf func(*match.Pair) *Change) {
	changes := make([]*Change, len(s.Pairs))
	parallel.Each(len(s.Pairs), func(i int) { changes[i] = changeOf(s.Pairs[i]) })
	for i, p := range s.Pairs {
		if changes[i] != nil {
			s.byPair[p] = changes[i]
		}
		switch {
		case p.Local:
		case changes[i] == nil:
			s.Unchanged++
		default:
			s.Changes = append(s.Changes, changes[i])
		}
	}
}

// Add gives a change to an object that was counted as unchanged.
func (s *Set) Add(c *Change) {
	c.Position = Locate(c.Pair.After.Object, nil)
	s.byPair[c.Pair], s.Changes, s.Unchanged = c, append(s.Changes, c), s.Unchanged-1
}

// ChangeOf returns what happens to an object, or nil if nothing does. It also answers for a local object, whose change is
// not in Changes.
func (s *Set) ChangeOf(p *match.Pair) *Change { return s.byPair[p] }

// ChangeFor returns an object's change. If the object has none, ChangeFor adds an update with no fields and returns that.
func (s *Set) ChangeFor(p *match.Pair) *Change {
	c := s.ChangeOf(p)
	if c == nil {
		c = New(p)
		c.Effect = effect.Update
		s.Add(c)
	}
	return c
}

// Sort puts the changes in order: by effect, gravest first, and then by object.
func (s *Set) Sort() {
	slices.SortStableFunc(s.Changes, func(a, b *Change) int {
		return cmp.Or(a.Effect.Compare(b.Effect), a.ID.Compare(b.ID), cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Unit, b.Unit))
	})
}

// IsCarriedOut reports whether an object has a change that reaches the cluster.
func (s *Set) IsCarriedOut(p *match.Pair) bool {
	c := s.ChangeOf(p)
	return c != nil && c.TakesPlace()
}

// Live returns the manifest that is in force in the cluster after the change, or nil if the object is gone. If the change is
// rejected or not applied, that is the earlier manifest.
func (s *Set) Live(p *match.Pair) *manifest.Object {
	switch c := s.ChangeOf(p); {
	case c == nil:
		return p.After.Object
	case c.TakesPlace():
		return c.Applied
	default:
		return p.Before.Object
	}
}

// ReplicasOf returns the replica count in a workload's manifest, or nil if there is none.
func (s *Set) ReplicasOf(workload *manifest.Object) *int {
	return rolling.Count(s.Kinds.ReplicasOf(workload))
}

// WritesReplicas reports whether an edit changes a workload's replica count. It is false if the deployer is set never to
// write that field.
func (s *Set) WritesReplicas(c *Change) bool {
	path, policy := s.Kinds.ReplicasPath(c.ID.GroupKind), c.Pair.After.In.Policy
	return slices.ContainsFunc(c.Fields, func(f Field) bool {
		return f.Under(path) && (policy == nil || !policy.RespectsIgnored ||
			!ignored.In(c.ID, policy.Ignored).Cover(f.Change, c.Pair.Before.Object.Node(), c.Pair.After.Object.Node()))
	})
}
