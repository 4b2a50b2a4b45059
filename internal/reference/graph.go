// Package reference follows the names and selectors by which objects need each other. It also knows
// which objects controllers make from those in the input. Its indexes are built on first use.
package reference

import (
	"maps"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// Member is an object of a graph. Site is the caller's own data about it, such as the unit that defines it.
type Member[S any] struct {
	Object *manifest.Object
	// ID has the namespace that the object is applied to, or "" if that is not known.
	ID   manifest.ID
	Site S
}

// Link is a reference, with the namespace of its target filled in.
type Link[S any] struct {
	kinds.Reference
	From *Member[S]
}

// Supply is something that a reference can name: a member, or an object that a controller makes from one. Its namespace is filled in.
type Supply[S any] struct {
	kinds.Offer
	From *Member[S]
}

// Graph holds objects, and finds the references between them. The objects may belong to several clusters, which the caller
// tells apart by [Member.Site]. A Graph is not safe for concurrent use.
type Graph[S any] struct {
	kinds       kinds.Table
	byKind      map[manifest.GroupKind][]*Member[S]
	byNamespace map[string][]*Member[S]
	// inOrder has each kind once, so that no answer depends on the order of a map.
	inOrder []manifest.GroupKind

	supplies map[manifest.GroupKind]*offered[S]
	// links caches references, first by the scope that was searched and then by target.
	links map[scope]map[manifest.ID][]Link[S]
	// readers and makers cache the results of readersIn and MayMakeIn, by namespace.
	readers map[string]map[manifest.ID][]*Member[S]
	makers  map[string][]*Member[S]
}

// scope is a set of objects whose references are indexed together. If all is set, it is every object. If across is set, it
// is the objects whose kind can refer to other namespaces. Otherwise it is the remaining objects of one namespace.
type scope struct {
	namespace   string
	across, all bool
}

// New returns the graph of some objects.
func New[S any](table kinds.Table, members []*Member[S]) *Graph[S] {
	g := &Graph[S]{
		kinds: table, byKind: map[manifest.GroupKind][]*Member[S]{}, byNamespace: map[string][]*Member[S]{},
		supplies: map[manifest.GroupKind]*offered[S]{}, links: map[scope]map[manifest.ID][]Link[S]{},
		readers: map[string]map[manifest.ID][]*Member[S]{}, makers: map[string][]*Member[S]{},
	}
	for _, m := range members {
		if g.byKind[m.ID.GroupKind] == nil {
			g.inOrder = append(g.inOrder, m.ID.GroupKind)
		}
		g.byKind[m.ID.GroupKind] = append(g.byKind[m.ID.GroupKind], m)
		g.byNamespace[m.ID.Namespace] = append(g.byNamespace[m.ID.Namespace], m)
	}
	return g
}

// In returns the objects of a namespace.
func (g *Graph[S]) In(namespace string) []*Member[S] { return g.byNamespace[namespace] }

// LinksOf returns an object's references.
func LinksOf[S any](table kinds.Table, m *Member[S]) []Link[S] {
	references := table.References(m.Object)
	links := make([]Link[S], len(references))
	for i, r := range references {
		r.Target = kinds.ResolveTarget(r.Target, m.ID.Namespace)
		links[i] = Link[S]{r, m}
	}
	return links
}

// SuppliesOf returns an object itself, and then what controllers make from it.
func SuppliesOf[S any](table kinds.Table, m *Member[S]) []Supply[S] {
	offers := table.Offers(m.Object)
	offers[0].ID = m.ID
	supplies := make([]Supply[S], len(offers))
	for i, offer := range offers {
		offer.ID = kinds.ResolveTarget(offer.ID, m.ID.Namespace)
		supplies[i] = Supply[S]{offer, m}
	}
	return supplies
}

// offered indexes the supplies of one kind: the objects of that kind, and those that controllers make.
type offered[S any] struct {
	byName map[string][]Supply[S]
	// In byID, a supply that is made in every namespace has a key with no namespace.
	byID map[manifest.ID][]Supply[S]
	// byLikeness maps each key from likenessesOf to the names that have that key. It is built when a target is first found
	// missing.
	byLikeness map[string][]string
}

func (g *Graph[S]) offered(target manifest.GroupKind) *offered[S] {
	if g.supplies[target] != nil {
		return g.supplies[target]
	}
	all := &offered[S]{byName: map[string][]Supply[S]{}, byID: map[manifest.ID][]Supply[S]{}}
	for _, kind := range g.inOrder {
		if !g.kinds.MayOffer(kind, target) {
			continue
		}
		for _, m := range g.byKind[kind] {
			for _, s := range SuppliesOf(g.kinds, m) {
				if s.ID.GroupKind == target {
					all.add(s)
				}
			}
		}
	}
	g.supplies[target] = all
	return all
}

func (o *offered[S]) add(s Supply[S]) {
	id := s.ID
	if s.Everywhere {
		id.Namespace = ""
	}
	o.byName[id.Name], o.byID[id] = append(o.byName[id.Name], s), append(o.byID[id], s)
}

// namesLike returns, sorted, the known names that are similar enough to the given name to be worth comparing with it.
func (o *offered[S]) namesLike(name string) (names []string) {
	if o.byLikeness == nil {
		o.byLikeness = map[string][]string{}
		for known := range o.byName {
			for _, likeness := range likenessesOf(known) {
				o.byLikeness[likeness] = append(o.byLikeness[likeness], known)
			}
		}
	}
	for _, likeness := range likenessesOf(name) {
		names = append(names, o.byLikeness[likeness]...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Supplies returns the supplies that may be the target. A namespace that is not known matches any.
func (g *Graph[S]) Supplies(target manifest.ID) []Supply[S] {
	all := g.offered(target.GroupKind)
	if target.Namespace == "" {
		return slices.Clone(all.byName[target.Name])
	}
	return slices.Concat(all.byID[target], all.byID[target.WithoutNamespace()])
}

// MayBeSame reports whether two namespaces, or two clusters, may be the same. An empty name is not known, so it matches any.
func MayBeSame(a, b string) bool { return a == b || a == "" || b == "" }

// LinksTo returns the references to a target and to its parts.
func (g *Graph[S]) LinksTo(target manifest.ID) []Link[S] {
	if kinds.IsClusterWideTarget(target.GroupKind) {
		return g.linksIn(scope{all: true})[target]
	}
	return slices.Concat(g.linksIn(scope{namespace: target.Namespace})[target], g.linksIn(scope{across: true})[target])
}

// PossibleLinksTo returns the references that have the target's kind and name, where either the reference or the target has
// no namespace, but not both. Whether they lead to the target depends on where objects with no namespace land.
func (g *Graph[S]) PossibleLinksTo(target manifest.ID) (links []Link[S]) {
	switch {
	case kinds.IsClusterWideTarget(target.GroupKind):
		return nil
	case target.Namespace != "":
		return g.LinksTo(target.WithoutNamespace())
	}
	for _, namespace := range slices.Sorted(maps.Keys(g.byNamespace)) {
		if target.Namespace = namespace; namespace != "" {
			links = append(links, g.LinksTo(target)...)
		}
	}
	return links
}

func (g *Graph[S]) linksIn(s scope) map[manifest.ID][]Link[S] {
	if g.links[s] != nil {
		return g.links[s]
	}
	var members []*Member[S]
	if s.all || s.across {
		for _, kind := range g.inOrder {
			if s.all || kinds.RefersAcrossNamespaces(kind) {
				members = append(members, g.byKind[kind]...)
			}
		}
	} else {
		members = slices.DeleteFunc(slices.Clone(g.In(s.namespace)), func(m *Member[S]) bool { return kinds.RefersAcrossNamespaces(m.ID.GroupKind) })
	}
	byTarget := map[manifest.ID][]Link[S]{}
	for _, m := range members {
		for _, link := range LinksOf(g.kinds, m) {
			byTarget[link.Target] = append(byTarget[link.Target], link)
		}
	}
	g.links[s] = byTarget
	return byTarget
}
