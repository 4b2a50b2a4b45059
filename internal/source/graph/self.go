package graph

import (
	"context"
	"maps"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source"
)

// yieldToSelf handles an entry point that is applied by one of its own deployers, as with Flux's flux-system
// Kustomization. That deployer may patch the entry point's other deployers, or fill in their variables. The units of the
// unpatched deployers are therefore dropped here. The next level of [round.grow] finds the patched deployers, and follows
// them instead. children[i] has the units of owners[i].
func (r *round) yieldToSelf(ctx context.Context, owners []placed, children [][]*Node, seen map[string][]string) {
	given := map[int]bool{}
	for i, owner := range owners {
		for at, child := range children[i] {
			if !r.buildsFileOf(child, owner) {
				continue
			}
			if again := r.ownersGivenBy(child, owners); again[i] {
				children[i][at] = r.asAppliedBy(ctx, child, owner)
				children[i][at].HoldsOwner = true
				maps.Copy(given, again)
			}
		}
	}
	for i := range given {
		if !slices.ContainsFunc(children[i], func(child *Node) bool { return child.HoldsOwner }) {
			key, file := keyOf(owners[i].object, owners[i].in.Namespace, owners[i].in.Cluster), r.fileOf(owners[i].object)
			children[i], seen[key] = nil, slices.DeleteFunc(seen[key], func(other string) bool { return other == file })
		}
	}
}

// asAppliedBy handles a unit, self, that applies its own deployer and may patch it. The cluster then runs the patched
// deployer. asAppliedBy returns the unit of the patched deployer, if that unit still applies the deployer. Otherwise it
// returns self.
func (r *round) asAppliedBy(ctx context.Context, self *Node, owner placed) *Node {
	ownerIn := func(n *Node) *manifest.Object {
		objects := n.Build().Objects
		if at := slices.IndexFunc(objects, func(object *manifest.Object) bool { return object.ID() == owner.object.ID() }); at >= 0 {
			return objects[at]
		}
		return nil
	}
	edited := ownerIn(self)
	if edited == nil || self.Deployment.Generator != nil || manifest.Equal(edited.Node().Get("spec"), owner.object.Node().Get("spec")) {
		return self
	}
	owner.object = edited
	e := r.expand(owner)
	r.looksUp = r.looksUp || len(e.answers) > 0
	if units := r.childrenOf(ctx, owner, e); len(units) == 1 && ownerIn(units[0]) != nil {
		return units[0]
	}
	return self
}

// buildsFileOf reports whether a unit reads the file that owner comes from. If owner is not in plain manifests, that file
// is the kustomization, Chart.yaml or Kptfile of its entry point.
func (r *round) buildsFileOf(n *Node, owner placed) bool {
	if owner.in.Kind == source.Plain {
		return slices.Contains(r.readBy(n), r.fileOf(owner.object))
	}
	return slices.Contains(r.readBy(n), r.anchor(owner.in))
}

// ownersGivenBy returns the indexes of the owners that a unit builds again from their own files. It compares kinds and
// names only, since the unit may set another namespace.
func (r *round) ownersGivenBy(n *Node, owners []placed) map[int]bool {
	if len(r.deployerKindsIn(n)) == 0 {
		return nil
	}
	held, given := map[manifest.ID]bool{}, map[int]bool{}
	for _, object := range r.deployersIn(n, nil) {
		held[object.ID().WithoutNamespace()] = true
	}
	for i, owner := range owners {
		if held[owner.object.ID().WithoutNamespace()] && r.buildsFileOf(n, owner) {
			given[i] = true
		}
	}
	return given
}
