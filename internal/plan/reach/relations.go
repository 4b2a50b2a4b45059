package reach

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/reference"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/source/kustomize"
)

// relations finds the untouched units that a plan must still build. What a plan says about a changed object can depend on
// other objects: those that name it, those that it names, its CRD, and other definitions of it. A unit is built if its
// outline shows that it may hold such an object, or that a [concern] applies to it.
type relations struct {
	pairs []*Pair
	// changed has the objects that differ between the sides. It also has those that the change affects indirectly: the
	// objects that a changed one generates, and those that select a [lostLabel].
	// moved has the objects that leave one unit and enter another.
	changed []placedID
	moved   map[manifest.ID]bool
	// kinds has the kinds whose CRDs the plan needs.
	kinds map[manifest.GroupKind]bool
	// named maps each string that [relations.follow] has found to the objects that contain it.
	named map[string][]referrer
	// followed has the objects whose strings [relations.follow] has already added to the map named.
	followed  map[*manifest.Object]bool
	addsKinds bool
	concerns  map[concern]bool
	lost      map[lostLabel]bool
	// searched has the units whose selectors have been compared with the lost labels.
	searched map[*Pair]bool
}

// placedID is an object's identity in a cluster. If cluster is "", it may be in any.
type placedID struct {
	manifest.ID
	cluster string
}

// referrer is an object that may name another object. own has the kinds and names of the objects in the referrer's own
// unit. A name that is found there needs no other unit to be built.
type referrer struct {
	cluster, namespace string
	own                map[manifest.ID]bool
	kind               manifest.GroupKind
}

func newRelations(pairs []*Pair) *relations {
	r := &relations{
		pairs: pairs, moved: map[manifest.ID]bool{}, kinds: map[manifest.GroupKind]bool{},
		named: map[string][]referrer{}, followed: map[*manifest.Object]bool{}, addsKinds: addsKinds(pairs),
		concerns: map[concern]bool{}, lost: map[lostLabel]bool{}, searched: map[*Pair]bool{},
	}
	if !slices.ContainsFunc(pairs, func(p *Pair) bool { return p.Outline != nil }) {
		return r
	}
	left, entered := map[manifest.ID]bool{}, map[manifest.ID]bool{}
	for _, p := range pairs {
		if !p.IsUntouched {
			earlier, later := p.Earlier.All(), p.Later.All()
			r.addChanges(p.Node(), earlier, later, left)
			r.addChanges(p.Node(), later, earlier, entered)
			r.findConcerns(p)
		}
	}
	for id := range left {
		if left[id] && entered[id] {
			r.moved[id] = true
		}
	}
	for _, p := range pairs {
		// plan recognises a move between clusters by comparing all the objects of the two units. For that it must know
		// whether each of their kinds is namespaced, which its CRD says.
		if !p.IsUntouched && len(r.moved) > 0 {
			for _, object := range slices.Concat(p.Earlier.All(), p.Later.All()) {
				r.kinds[object.GroupKind()] = true
			}
		}
	}
	slices.SortFunc(r.changed, func(a, b placedID) int { return cmp.Or(a.Compare(b.ID), cmp.Compare(a.cluster, b.cluster)) })
	r.changed = slices.Compact(r.changed)
	return r
}

// addChanges records the objects that the other side of their unit lacks, or has in another form. In lacking, it marks the
// objects that the other side lacks altogether.
func (r *relations) addChanges(in *graph.Node, objects, others []*manifest.Object, lacking map[manifest.ID]bool) {
	own, byID := namesOf(objects), indexByID(others)
	for _, object := range objects {
		id := object.ID()
		if byID.hasEqual(object) {
			continue
		}
		lacking[id.WithoutNamespace()] = lacking[id.WithoutNamespace()] || byID[id] == nil
		r.changed, r.kinds[id.GroupKind] = append(r.changed, placedID{kinds.Resolve(id, in.Namespace), in.Cluster}), true
		r.follow(in, object, own)
	}
}

// follow records every string in an object, outside its metadata, as a name that may refer to another object. In {name: a,
// namespace: b}, the name "a" is taken to refer to an object in the namespace "b".
func (r *relations) follow(in *graph.Node, object *manifest.Object, own map[manifest.ID]bool) {
	r.followed[object] = true
	type seenKey struct{ text, namespace string }
	seen := map[seenKey]bool{}
	var walk func(node *manifest.Node, namespace string)
	walk = func(node *manifest.Node, namespace string) {
		if key := (seenKey{node.Text(), namespace}); node.Kind() == manifest.String && !seen[key] {
			seen[key], r.named[key.text] = true, append(r.named[key.text], referrer{in.Cluster, namespace, own, object.GroupKind()})
		}
		if inner := node.Get("namespace").Text(); inner != "" {
			namespace = inner
		}
		for _, value := range node.Entries() {
			walk(value, namespace)
		}
		for _, item := range node.Items() {
			walk(item, namespace)
		}
	}
	for key, value := range object.Node().Entries() {
		if key != "metadata" {
			walk(value, cmp.Or(object.ID().Namespace, in.Namespace))
		}
	}
}

// next returns the units that are needed and not yet built. Call it again once they are built, since they may name more.
func (r *relations) next() (wanted []*Pair) {
	for followed := -1; followed < len(r.followed) && len(r.changed) > 0; {
		followed = len(r.followed)
		for _, p := range r.pairs {
			r.followNamedIn(p.Node(), p.Later.All())
		}
	}
	for _, p := range r.pairs {
		r.followSelectorsIn(p)
		r.learnScopesIn(p.Later.All())
	}
	for _, p := range r.pairs {
		if p.Outline != nil && len(r.changed) > 0 && r.needs(p.Node().Cluster, *p.Outline) {
			wanted = append(wanted, p)
		}
	}
	return wanted
}

// learnScopesIn drops the namespace of each changed object whose CRD is among the given objects and has the scope Cluster.
// kustomize does not know that such a kind is cluster-scoped, so it gives the object its overlay's namespace. Two overlays
// may therefore define the same object under different namespaces.
func (r *relations) learnScopesIn(objects []*manifest.Object) {
	for _, crd := range objects {
		if !kinds.IsCRD(crd) || !kinds.DefinesClusterScoped(crd) || !r.kinds[kinds.DefinedKind(crd)] {
			continue
		}
		for i, id := range r.changed {
			if id.GroupKind == kinds.DefinedKind(crd) {
				r.changed[i].Namespace = ""
			}
		}
	}
}

// followNamedIn calls follow on each ClusterClass that a changed object names, since the plan also needs the templates
// that the class names. Flux Kustomizations form chains too, through dependsOn. They need no such step, because every
// unit that holds one is already built.
func (r *relations) followNamedIn(in *graph.Node, objects []*manifest.Object) {
	var own map[manifest.ID]bool
	for _, object := range objects {
		if id := object.ID(); id.GroupKind == kinds.ClusterClass && !r.followed[object] && r.named[id.Name] != nil {
			if own == nil {
				own = namesOf(objects)
			}
			r.follow(in, object, own)
		}
	}
}

func (r *relations) needs(cluster string, outline kustomize.Outline) bool {
	if outline.AddsKinds || slices.ContainsFunc(outline.Objects, func(s kustomize.Sketch) bool { return r.isNamed(cluster, s) || r.moved[s.WithoutNamespace()] }) {
		return true
	}
	u := newOutlined(outline)
	for kind := range r.kinds {
		if u.groups[kind.Group] && u.Mentions(kind.Kind) {
			return true
		}
	}
	for c := range r.concerns {
		if reference.MayBeSame(c.about.cluster, cluster) && u.isConcerned(c) {
			return true
		}
	}
	return slices.ContainsFunc(r.changed, func(id placedID) bool { return reference.MayBeSame(id.cluster, cluster) && u.mayRelateTo(id.ID) })
}

func (r *relations) isNamed(cluster string, sketch kustomize.Sketch) bool {
	return slices.ContainsFunc(r.named[sketch.Name], func(by referrer) bool {
		return !by.own[sketch.WithoutNamespace()] && (sketch.Uncertain || r.mayName(by.kind, sketch.GroupKind)) &&
			reference.MayBeSame(by.cluster, cluster) && (sketch.Uncertain || reference.MayBeSame(by.namespace, sketch.Namespace))
	})
}

// outlined is an outline, indexed for the questions about each changed object.
type outlined struct {
	kustomize.Outline
	certain map[manifest.ID]bool
	// hashed has the generated objects whose names get a hash suffix. The keys have no suffix.
	hashed     map[manifest.ID]bool
	uncertain  map[manifest.GroupKind]bool
	namespaces map[string]bool
	// groups has the API groups that the unit's CRDs define kinds in.
	groups map[string]bool
}

func newOutlined(outline kustomize.Outline) outlined {
	u := outlined{outline, map[manifest.ID]bool{}, map[manifest.ID]bool{}, map[manifest.GroupKind]bool{}, map[string]bool{}, map[string]bool{}}
	for _, sketch := range outline.Objects {
		switch {
		case sketch.Uncertain:
			u.uncertain[sketch.GroupKind] = true
		case sketch.Hashed:
			u.hashed[sketch.ID] = true
		default:
			u.certain[sketch.ID] = true
		}
		if _, group, _ := strings.Cut(sketch.Name, "."); sketch.GroupKind == kinds.CustomResourceDefinition {
			u.groups[group] = true
		} else if !kinds.IsClusterScoped(sketch.GroupKind) {
			u.namespaces[sketch.Namespace] = true
		}
	}
	return u
}

// mayRelateTo reports whether the unit may refer to an object that another unit holds. It also reports true if the unit
// may define that object itself, under a name that its outline could not predict.
func (u outlined) mayRelateTo(id manifest.ID) bool {
	if u.certain[id] {
		return false
	}
	// Mentions treats a host name such as web.shop.svc.cluster.local as one word, so the host name needs its own lookup.
	if id.GroupKind == kinds.Service && u.Mentions(kinds.HostOf(id)) {
		return true
	}
	// A reference from another namespace has to spell the namespace out.
	if id.Namespace != "" && !u.namespaces[id.Namespace] && !u.namespaces[""] && !u.Mentions(id.Namespace) {
		return false
	}
	base := id
	base.Name = id.Name[:max(0, strings.LastIndexByte(id.Name, '-'))]
	return u.hashed[base] || u.uncertain[id.GroupKind] || u.Mentions(id.Name)
}
