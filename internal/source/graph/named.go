package graph

import (
	"path"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/deploy"
)

// tie says how clearly an object belongs to the cluster of a deployer that names it. A lower value is clearer.
type tie int

const (
	// deployedHere means that the object and the deployer are under the same entry point, or go to the same cluster.
	deployedHere tie = iota
	// inOwnFolder means that a folder in the object's path has the cluster's name, as in bootstrap/prod/vars.yaml.
	inOwnFolder
	// unassigned means that nothing says which cluster the object is for.
	unassigned
	// inOthersFolder means that a folder in the object's path has the name of another cluster.
	inOthersFolder
)

// findNamed answers a query for one name. It returns the matches that have the clearest [tie] to the deployer's cluster,
// and never a match in another cluster's folder. The search for the named object itself ends at the first match that is
// deployedHere. The search for generators goes on, since several of them can merge keys into one Secret.
func (s *scope) findNamed(q query) []*manifest.Object {
	searched := []manifest.GroupKind{q.id.GroupKind}
	if q.withGenerators {
		searched = append(searched, kinds.GeneratorKinds(q.id.GroupKind)...)
	}
	var found [inOthersFolder + 1][]*manifest.Object
	for _, kind := range searched {
		// The index may have a unit twice, from this round and from the last. Only the newer one is searched.
		seen := map[[2]string]bool{}
	units:
		for _, n := range s.possibleHolders(kind, q.id) {
			key := [2]string{n.Root.Key, n.Key}
			if seen[key] {
				continue
			}
			for _, object := range n.Build().Objects {
				if object.GroupKind() != kind || !provides(object, n.Namespace, q.id) {
					continue
				}
				t := s.tieOf(n, object)
				seen[key], found[t] = true, append(found[t], object)
				if t == deployedHere && kind == q.id.GroupKind {
					break units
				}
			}
		}
	}
	for _, objects := range found[:inOthersFolder] {
		if len(objects) > 0 {
			return objects
		}
	}
	return nil
}

// possibleHolders returns the units that may hold the wanted object, or a generator of it that has the given kind.
func (s *scope) possibleHolders(kind manifest.GroupKind, wanted manifest.ID) []*Node {
	if kind == wanted.GroupKind {
		return s.holders(labelledKind{GroupKind: kind}, wanted.Name)
	}
	// A generator can have another name than its Secret, so the unit's text is searched too.
	return slices.DeleteFunc(s.holders(labelledKind{GroupKind: kind}, ""), func(n *Node) bool {
		return n != s.in && !n.mayMention(wanted.Name) &&
			!slices.ContainsFunc(n.namesOf(kind), func(name string) bool { return name == wanted.Name || deploy.HasVariable(name) })
	})
}

// provides reports whether an object is the wanted one, or a generator of it. namespace is that of the object's unit.
func provides(object *manifest.Object, namespace string, wanted manifest.ID) bool {
	if object.GroupKind() == wanted.GroupKind {
		return deploy.Matches(kinds.Resolve(object.ID(), namespace), wanted)
	}
	return slices.ContainsFunc(kinds.Table{}.Generated(object), func(made kinds.Generated) bool {
		if !made.Everywhere {
			made.ID = kinds.Resolve(made.ID, namespace)
		}
		return deploy.Matches(made.ID, wanted)
	})
}

func (s *scope) tieOf(holder *Node, object *manifest.Object) tie {
	switch {
	case s.distanceTo(holder) == 0 || holder.Cluster != "":
		return deployedHere
	case s.in.Cluster == "":
		return unassigned
	}
	dir := s.round.pathOf(holder.Name)
	if holder.Kind == source.Plain {
		dir = path.Dir(s.round.fileOf(object))
	}
	clusters := append(slices.Clone(s.Clusters()), s.Cluster())
	for _, root := range s.round.roots {
		clusters = append(clusters, deploy.Cluster{Name: root.Cluster})
	}
	switch source.ClusterOf(dir, clusters) {
	case s.in.Cluster:
		return inOwnFolder
	case "":
		return unassigned
	}
	return inOthersFolder
}
