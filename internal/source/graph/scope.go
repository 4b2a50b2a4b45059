package graph

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/deploy"
)

// scope is the [deploy.Scope] of one deployer.
type scope struct {
	*source.Sources
	placed
	round   *round
	answers []answer
}

func (s *scope) Cluster() deploy.Cluster    { return s.round.Builder.ClusterNamed(s.in.Cluster) }
func (s *scope) Clusters() []deploy.Cluster { return s.round.Builder.Clusters }

func (s *scope) Namespace() string {
	return kinds.Resolve(s.object.ID(), cmp.Or(s.in.Namespace, s.round.Builder.Namespace)).Namespace
}

func (s *scope) Lookup(id manifest.ID) *manifest.Object {
	if id.Name == "" {
		return nil
	}
	if found := s.ask(query{id: id}); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (s *scope) Providers(id manifest.ID) []*manifest.Object {
	if id.Name == "" {
		return nil
	}
	return s.ask(query{id: id, withGenerators: true})
}

func (s *scope) List(kind manifest.GroupKind, labelKey string) []*manifest.Object {
	return s.ask(query{id: manifest.ID{GroupKind: kind}, labelKey: labelKey})
}

func (s *scope) ask(q query) []*manifest.Object {
	found := s.find(q)
	s.answers = append(s.answers, answer{q, found})
	return found
}

func (s *scope) find(q query) (found []*manifest.Object) {
	if q.id.Name != "" {
		return s.findNamed(q)
	}
	seen := map[manifest.ID]bool{}
	for _, n := range s.holders(labelledKind{q.id.GroupKind, q.labelKey}, "") {
		for _, object := range n.Build().Objects {
			if object.GroupKind() != q.id.GroupKind {
				continue
			}
			at := kinds.Resolve(object.ID(), n.Namespace)
			if !seen[at] && (q.labelKey == "" || object.Node().Get("metadata", "labels", q.labelKey) != nil && !s.isForAnother(n, at)) {
				seen[at], found = true, append(found, object)
			}
		}
	}
	return found
}

// holders returns the units to search for an object. The unit that holds the deployer comes first, then the units with
// the same entry point, and last the cluster's other units and the units that name no cluster.
func (s *scope) holders(kind labelledKind, name string) []*Node {
	holders := slices.DeleteFunc(s.round.objects.holders(kind, name), func(n *Node) bool {
		return n.Cluster != s.in.Cluster && (n.Cluster != "" || n.Deployment != nil)
	})
	slices.SortStableFunc(holders, func(a, b *Node) int { return s.distanceTo(a) - s.distanceTo(b) })
	return slices.Concat([]*Node{s.in}, holders)
}

// isForAnother reports whether a labelled object, such as Argo CD's Secret for a cluster, belongs to another installation
// of the controller. That is assumed if the object is built under another entry point than the deployer, and is in another
// namespace.
func (s *scope) isForAnother(holder *Node, id manifest.ID) bool {
	return holder.Kind != source.Plain && s.distanceTo(holder) > 0 && id.Namespace != "" && s.Namespace() != "" && id.Namespace != s.Namespace()
}

func (s *scope) distanceTo(n *Node) int {
	if n.Root.Key == s.in.Root.Key {
		return 0
	}
	return 1
}
