package match

import (
	"path"
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// Address names an object in one unit.
type Address struct {
	Unit string
	ID   manifest.ID
}

// spot is the key of an object in a cluster. Its field cluster holds a [Unit.ClusterKey]. Setting root narrows the spot to
// one entry point ([Unit.Root]), and setting unit narrows it to one unit.
type spot struct {
	cluster, root, unit string
	id                  manifest.ID
}

// Index holds all pairs, and follows references from one object to another.
type Index struct {
	Before, After Side
	Pairs         []*Pair
	Deployments   []*Deployment

	scopes scopes
	// inCluster has the first pair of each object in each cluster.
	// nearby is for an object that has several pairs in a cluster. It has each pair by its unit and by its entry point.
	inCluster, nearby map[spot]*Pair
	// definitions has the CustomResourceDefinition of each custom kind.
	definitions map[manifest.GroupKind]manifest.ID
	deployments map[string]*Deployment
}

func newIndex(before, after Side, pairs []*Pair, s scopes) *Index {
	x := &Index{
		Before: before, After: after, Pairs: pairs, scopes: s,
		inCluster: make(map[spot]*Pair, len(pairs)), nearby: map[spot]*Pair{}, definitions: map[manifest.GroupKind]manifest.ID{},
	}
	for _, p := range pairs {
		d := p.Latest()
		if p.ID.GroupKind == kinds.CustomResourceDefinition {
			x.definitions[kinds.DefinedKind(d.Object)] = p.ID
		}
		x.place(p, d)
		// The key of a made-up cluster includes its entry point (see [Unit.ClusterKey]), so renaming the entry point changes
		// the key. A deleted object still looks for its neighbours under the old key, so the pair is stored there too.
		if was := p.Before.In; was != nil && was.Cluster == d.In.Cluster && was.ClusterKey() != d.In.ClusterKey() {
			x.place(p, p.Before)
		}
	}
	x.findDeployments()
	return x
}

// place stores a pair under the cluster, unit and entry point of one of its definitions.
func (x *Index) place(p *Pair, d Definition) {
	cluster := d.In.ClusterKey()
	offer(x.inCluster, spot{cluster: cluster, id: p.ID}, p)
	if p.Shared {
		offer(x.nearby, spot{cluster: cluster, unit: d.Unit, id: p.ID}, p)
		offer(x.nearby, spot{cluster: cluster, root: d.In.Root, id: p.ID}, p)
	}
}

// offer stores a pair at a spot that is still free. An ordinary object also takes the spot from a Helm or Argo CD hook of
// the same name, since the ordinary object stays in the cluster after the hook has gone.
func offer(pairs map[spot]*Pair, at spot, p *Pair) {
	if first := pairs[at]; first == nil || first.Hook != "" && p.Hook == "" && !p.Local {
		pairs[at] = p
	}
}

// NamespaceOf returns the namespace in which a unit's objects land if their manifests name no namespace.
func (x *Index) NamespaceOf(unit *Unit) string { return x.scopes.namespaceOf(unit) }

// Resolve returns an ID with the namespace that the object gets if it is applied in from's unit. A cluster-scoped object
// gets no namespace.
func (x *Index) Resolve(from Definition, id manifest.ID) manifest.ID {
	return x.scopes.resolve(id, from.In)
}

// Find follows a reference from one definition to the object with the given ID. It returns nil if the input has no such
// object. It looks in the referrer's cluster first, and then in the folders that have no known deployer. If the object is
// defined several times, Find prefers the definition in the referrer's own unit, and then one under the same entry point.
func (x *Index) Find(from Definition, id manifest.ID) *Pair {
	id = x.Resolve(from, id)
	if p := x.findIn(from.In.ClusterKey(), from, id); p != nil || from.In.Cluster == "" {
		return p
	}
	if p := x.findIn("", from, id); p != nil && p.Latest().In.Owner == nil {
		return p
	}
	return nil
}

func (x *Index) findIn(cluster string, from Definition, id manifest.ID) *Pair {
	first := x.inCluster[spot{cluster: cluster, id: id}]
	if first == nil || !first.Shared {
		return first
	}
	for _, unit := range []string{from.Unit, from.File, path.Dir(from.File), from.In.Name} {
		if p := x.nearby[spot{cluster: cluster, unit: unit, id: id}]; p != nil && unit != "" {
			return p
		}
	}
	if p := x.nearby[spot{cluster: cluster, root: from.In.Root, id: id}]; p != nil {
		return p
	}
	return first
}

// BothSides is like [Index.Find], and returns the object before and after the change. Each is nil where the input lacks it.
func (x *Index) BothSides(from Definition, id manifest.ID) (before, after *manifest.Node) {
	p := x.Find(from, id)
	if p == nil {
		return nil, nil
	}
	return NodeOf(p.Before.Object), NodeOf(p.After.Object)
}

// CRDsOf returns the CRDs of an object's kind before and after the change. It prefers the CRDs in the unit's [Unit.Server],
// and otherwise takes the CRD that [Index.Find] finds in the input.
func (x *Index) CRDsOf(p *Pair) (before, after []*manifest.Object) {
	if !apiserver.IsCustom(p.ID.GroupKind) {
		return nil, nil
	}
	var nearest Pair
	if found := x.Find(p.Latest(), x.definitions[p.ID.GroupKind]); found != nil {
		nearest = *found
	}
	crdsOf := func(own, nearest Definition) (crds []*manifest.Object) {
		if own.In != nil {
			crds = slices.DeleteFunc(slices.Clone(own.In.Server.CRDs), func(crd *manifest.Object) bool {
				return !kinds.DefinesInAnyCase(crd, p.ID.GroupKind)
			})
		}
		if len(crds) == 0 && nearest.Object != nil && kinds.IsCRD(nearest.Object) {
			crds = append(crds, nearest.Object)
		}
		return crds
	}
	return crdsOf(p.Before, nearest.Before), crdsOf(p.After, nearest.After)
}
