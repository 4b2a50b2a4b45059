package reference

import (
	"fmt"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
)

// Fault describes a reference that the input shows to be broken. Either its target lacks the key, port or listener that it
// names, or its target is missing and the input has an object that was probably meant.
type Fault struct {
	// Problem is a clause such as `ConfigMap settings has no key "mode"`, and Remedy an instruction.
	Problem, Remedy string
}

// Neighbours says which objects a reference may mean.
type Neighbours[S any] struct {
	// May reports whether an object may be in the same cluster as the object that holds the reference. Must reports whether
	// the two are certainly in the same cluster.
	May, Must func(*Member[S]) bool
	// Beside reports whether an object is applied together with the object that holds the reference. Only then does a
	// similar name suggest a mistake.
	Beside func(*Member[S]) bool
}

// OneUnit returns the neighbours in a graph whose objects are all applied together.
func OneUnit[S any]() Neighbours[S] {
	all := func(*Member[S]) bool { return true }
	return Neighbours[S]{May: all, Must: all, Beside: all}
}

// Check returns the fault of a reference. It returns nil if the object or the part that the reference names exists, or may
// well be defined outside the input.
func (g *Graph[S]) Check(link Link[S], near Neighbours[S]) *Fault {
	if placeholder.IsInName(link.Target.Name) || placeholder.IsInName(link.Target.Namespace) || placeholder.IsInName(link.Part.Name) {
		return nil
	}
	supplies := slices.DeleteFunc(g.Supplies(link.Target), func(s Supply[S]) bool { return !near.May(s.From) })
	switch {
	case link.Part != kinds.Part{}:
		return checkPart(link, supplies, near)
	case len(supplies) > 0:
		return nil
	}
	fault := g.findMeant(link, near)
	if fault == nil || g.MakerOf(link.Target, near.May) != nil {
		return nil
	}
	return fault
}

func checkPart[S any](link Link[S], supplies []Supply[S], near Neighbours[S]) *Fault {
	mayHaveIt := func(s Supply[S]) bool {
		return s.Has(link.Part) || slices.ContainsFunc(s.Parts, func(p kinds.Part) bool { return placeholder.IsInName(p.Name) })
	}
	at := slices.IndexFunc(supplies, func(s Supply[S]) bool { return near.Must(s.From) && s.ID == link.Target })
	if at < 0 || slices.ContainsFunc(supplies, mayHaveIt) {
		return nil
	}
	fault := &Fault{
		Problem: fmt.Sprintf("%s has no %s", Describe(link.Target), DescribePart(link.Part)),
		Remedy:  fmt.Sprintf("add the %s to %s, or name one that it has", link.Part.Kind, Describe(supplies[at].From.ID)),
	}
	if link.Part.Kind == kinds.DataKey && link.Need.OfPods && !slices.Contains(link.Field.Path(), manifest.Key("subPath")) {
		fault.Remedy += ", or mark the reference as optional"
	}
	return fault
}

// findMeant looks for the object that a reference was meant to name.
func (g *Graph[S]) findMeant(link Link[S], near Neighbours[S]) *Fault {
	target := link.Target
	offered := g.offered(target.GroupKind)
	for _, name := range offered.namesLike(target.Name) {
		for _, s := range offered.byName[name] {
			if !near.Beside(s.From) {
				continue
			}
			if fault := g.faultBeside(target, s.ID, near); fault != nil {
				return fault
			}
		}
	}
	if other, isConfig := otherConfigKind[target.GroupKind]; isConfig {
		id := manifest.ID{GroupKind: other, Namespace: target.Namespace, Name: target.Name}
		if slices.ContainsFunc(g.Supplies(id), func(s Supply[S]) bool { return near.Beside(s.From) && !s.Made }) && !g.isNamed(id, near) {
			return &Fault{Describe(target) + " is not in the input, but an unused " + other.Kind + " of that name is", "correct the kind"}
		}
	}
	return nil
}

// faultBeside returns a fault if like, an object with a similar name, is probably what the reference meant. Otherwise it returns nil.
func (g *Graph[S]) faultBeside(target, like manifest.ID, near Neighbours[S]) *Fault {
	missing, isHere := Describe(target)+" is not in the input, but ", MayBeSame(like.Namespace, target.Namespace)
	isHashed := like.Name != target.Name && manifest.WithoutGeneratorHash(like.Name) == target.Name
	// A Secret or Service of the same name in another namespace proves nothing, since copies are often made outside Git.
	mayBeMisplaced := like.Name == target.Name && target.GroupKind != kinds.Secret && target.GroupKind != kinds.Service
	switch {
	case isHashed && like.Namespace != target.Namespace && !g.isNamed(like, near):
		return &Fault{missing + like.Name + " is", "give the generator the namespace of the object that names it, so that kustomize adds the suffix here too"}
	case isHashed && isHere:
		return &Fault{missing + like.Name + " is", "have kustomize add the suffix here too, with a nameReference configuration, or set disableNameSuffixHash"}
	case isHere && isSlipOf(target.Name, like.Name) && !g.isNamed(like, near):
		return &Fault{missing + "the unused " + like.Name + " is", "correct the name"}
	case mayBeMisplaced && !g.isNamed(like, near):
		return &Fault{fmt.Sprintf("%s is in the namespace %s, and not in %s", Describe(target), like.Namespace, target.Namespace), "correct the namespace"}
	default:
		return nil
	}
}

var otherConfigKind = map[manifest.GroupKind]manifest.GroupKind{kinds.ConfigMap: kinds.Secret, kinds.Secret: kinds.ConfigMap}

// isNamed reports whether any object refers to the object with the given ID. An optional reference to a ConfigMap or Secret
// counts too.
func (g *Graph[S]) isNamed(id manifest.ID, near Neighbours[S]) bool {
	return slices.ContainsFunc(g.LinksTo(id), func(link Link[S]) bool { return near.May(link.From) }) ||
		slices.ContainsFunc(g.readersIn(id.Namespace)[id], near.May)
}

// readersIn maps each ConfigMap and Secret of a namespace to the workloads that read it. Unlike [Graph.LinksTo], it includes
// optional references.
func (g *Graph[S]) readersIn(namespace string) map[manifest.ID][]*Member[S] {
	if g.readers[namespace] == nil {
		readers := map[manifest.ID][]*Member[S]{}
		for _, m := range g.In(namespace) {
			for _, pods := range g.kinds.PodTemplates(m.Object.Clone()) {
				for _, use := range g.kinds.ConfigUses(pods) {
					id := manifest.ID{GroupKind: use.Kind, Namespace: namespace, Name: use.Name}
					readers[id] = append(readers[id], m)
				}
			}
		}
		g.readers[namespace] = readers
	}
	return g.readers[namespace]
}

// Describe returns words such as "ConfigMap settings". It leaves out the namespace, which is usually that of the object that
// the message is about.
func Describe(id manifest.ID) string { return id.WithoutNamespace().String() }

// DescribePart returns words such as `key "mode"`.
func DescribePart(part kinds.Part) string { return fmt.Sprintf("%s %q", part.Kind, part.Name) }
