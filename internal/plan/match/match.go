// Package match finds, for each object after a change, the same object before it.
package match

import (
	"slices"
	"sync"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/workspace"
)

// Side holds the units of one version of the input, either before or after the change.
type Side struct {
	// Top is the side's root folder. The names of the side's files begin with it.
	Top   string
	Units []Unit
	// Bases has the folders that are a unit on the other side, but on this side are only the base of some kustomization.
	Bases map[string]bool
}

// Sides pairs each object's definition before the change with its definition after it. It looks first within a unit, then
// within a cluster, and then across the units whose clusters are not known. Objects that name no namespace land in the given
// namespace.
func Sides(before, after Side, namespace string) *Index {
	s := newScopes(before, after, namespace)
	objects := gather(before, after, s)
	// Most plans move nothing between units, so the layout is built only when it is first needed.
	units := sync.OnceValue(func() *layout { return newLayout(before, after, objects) })
	for _, c := range objects {
		c.pairWithinUnits()
		if c.pairWithinClusters(); c.canPair() {
			units().learnRenames(c)
		}
	}
	pairs := make([]*Pair, 0, len(objects))
	for _, c := range objects {
		if c.canPair() {
			units().pairMoved(c)
		}
		pairs = append(pairs, c.finish()...)
	}
	return newIndex(before, after, pairs, s)
}

// gather collects the definitions of each object, in the order of the input.
func gather(before, after Side, s scopes) []*candidates {
	var inOrder []*candidates
	byIdentity, shared := map[Identity]*candidates{}, sharedWithHooks(s, before, after)
	for at, side := range []Side{before, after} {
		for u := range side.Units {
			unit := &side.Units[u]
			for i, object := range slices.Concat(unit.Objects, unit.Local) {
				key := identify(object, s, unit, i >= len(unit.Objects))
				if shared[key] {
					key.Hook = syncpolicy.HookEvents(object)
				}
				c := byIdentity[key]
				if c == nil {
					c = &candidates{Identity: key}
					byIdentity[key], inOrder = c, append(inOrder, c)
				}
				c.all[at] = append(c.all[at], Definition{Object: object, File: side.fileOf(object), In: unit, AppliedWith: unit.Name, Unit: unit.Name})
			}
		}
	}
	for _, c := range inOrder {
		if c.unpaired = c.all; c.isShared() {
			separateDuplicates(c.all)
		}
	}
	return inOrder
}

// fileOf returns the path of an object's file relative to Top, or "" if the file lies outside Top.
func (s Side) fileOf(object *manifest.Object) string {
	file, _ := workspace.Within(s.Top, object.File())
	return file
}
