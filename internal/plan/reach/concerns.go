package reach

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/reference"
	"github.com/kascade/kascade/internal/reloader"
	"github.com/kascade/kascade/internal/source/graph"
)

// concern describes the units that a changed object may affect even though they never name it. Such a unit may select the
// object by label, match it by a pattern, or create something that the object now needs.
type concern struct {
	// about is the changed object. A unit that defines it too is another overlay of the same base, and is not concerned.
	about     placedID
	namespace string
	// word is a text that must appear in a unit's files for the concern to apply. If word is empty, the concern applies to
	// every unit with objects in the namespace.
	word string
}

// lostLabel is a label that some pods of a namespace lose.
type lostLabel struct {
	kinds.Label
	namespace string
}

func (u outlined) isConcerned(c concern) bool {
	isThere := c.namespace == "" || u.namespaces[c.namespace] || u.namespaces[""] || u.Open && u.Mentions(c.namespace)
	return isThere && !u.certain[c.about.ID] && (c.word == "" || u.Mentions(c.word))
}

// addConcerns adds the concerns of one changed object. before or after is nil if that side lacks it.
func (r *relations) addConcerns(in *graph.Node, table kinds.Table, before, after *manifest.Object, isOffered func(manifest.ID) bool) {
	about := placedID{kinds.Resolve(cmp.Or(after, before).ID(), in.Namespace), in.Cluster}
	add := func(namespace, word string) { r.concerns[concern{about, namespace, word}] = true }
	if after != nil {
		for _, target := range reference.NewTargets(table, before, after) {
			switch target = kinds.ResolveTarget(target, about.Namespace); {
			case isOffered(target):
			case target.Namespace == about.Namespace && !kinds.IsClusterWideTarget(target.GroupKind):
				// Any unit with objects in this namespace could create the target without naming it. All those units must be
				// built before the plan can report the target as missing.
				add(target.Namespace, "")
			default:
				add(target.Namespace, target.Name)
			}
		}
	}
	if before == nil {
		return
	}
	for _, offer := range table.Offers(before) {
		id := kinds.ResolveTarget(offer.ID, about.Namespace)
		if offer.Everywhere {
			id.Namespace = ""
		}
		if offer.Made || offer.Everywhere {
			r.changed = append(r.changed, placedID{id, in.Cluster})
		}
		if after != nil && (id.GroupKind == kinds.ConfigMap || id.GroupKind == kinds.Secret) {
			add(id.Namespace, reloader.ListKey(id.GroupKind))
		}
	}
	if after != nil && reference.AimsElsewhere(table, before, after) {
		add(about.Namespace, "")
	}
	for _, label := range reference.LabelsAtStake(table, before, after) {
		r.lost[lostLabel{label, about.Namespace}] = true
		add(about.Namespace, label.Value)
	}
}

// followSelectorsIn finds the objects in a unit that select a [lostLabel], such as a Service. Whether the selector still
// matches a pod depends on every workload in its namespace. If it matches none, the objects that name the Service are
// affected too. Every unit with objects in that namespace, and every unit that may name the Service, is therefore marked
// as needed.
func (r *relations) followSelectorsIn(p *Pair) {
	if len(r.lost) == 0 || p.Later == nil || r.searched[p] {
		return
	}
	r.searched[p] = true
	for _, object := range p.Later.Objects {
		id := placedID{kinds.Resolve(object.ID(), p.Node().Namespace), p.Node().Cluster}
		if slices.ContainsFunc(reference.AskedLabels(p.Later.Kinds, object), func(label kinds.Label) bool { return r.lost[lostLabel{label, id.Namespace}] }) {
			r.concerns[concern{id, id.Namespace, ""}], r.changed = true, append(r.changed, id)
		}
	}
}

// offeredBy returns a function that reports whether a unit provides an object. The unit may hold the object itself, or
// hold another that creates it, as an ExternalSecret creates a Secret.
func offeredBy(in *graph.Node, b *graph.Build) func(manifest.ID) bool {
	var offered map[manifest.ID]bool
	return func(id manifest.ID) bool {
		if offered == nil {
			offered = map[manifest.ID]bool{}
			for _, object := range b.Objects {
				for _, offer := range b.Kinds.Offers(object) {
					offered[kinds.ResolveTarget(offer.ID, cmp.Or(object.ID().Namespace, in.Namespace))] = true
				}
			}
		}
		return offered[id]
	}
}

// findConcerns adds the concerns of each object that differs between the sides of a unit.
func (r *relations) findConcerns(p *Pair) {
	table, isOffered := cmp.Or(p.Later, p.Earlier).Kinds, offeredBy(p.Node(), p.Later)
	earlier, kept := map[manifest.ID]*manifest.Object{}, map[*manifest.Object]bool{}
	for _, object := range p.Earlier.All() {
		earlier[object.ID()] = object
	}
	for _, object := range p.Later.All() {
		old := earlier[object.ID()]
		if kept[old] = true; old == nil || !manifest.Equal(old.Node(), object.Node()) {
			r.addConcerns(p.Node(), table, old, object, isOffered)
		}
	}
	for _, object := range p.Earlier.All() {
		if !kept[object] {
			r.addConcerns(p.Node(), table, object, nil, isOffered)
		}
	}
}
