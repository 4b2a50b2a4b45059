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
	if found := s.ask(id, ""); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (s *scope) List(kind manifest.GroupKind, labelKey string) []*manifest.Object {
	return s.ask(manifest.ID{GroupKind: kind}, labelKey)
}

func (s *scope) ask(id manifest.ID, labelKey string) []*manifest.Object {
	found := s.find(id, labelKey)
	s.answers = append(s.answers, answer{id, labelKey, found})
	return found
}

// find returns the objects that match id and labelKey. It looks first in the unit that holds the deployer, then in the
// units with the same entry point, and last in the cluster's other units.
func (s *scope) find(id manifest.ID, labelKey string) (found []*manifest.Object) {
	holders := slices.DeleteFunc(s.round.objects.holders(labelledKind{id.GroupKind, labelKey}, id.Name), func(n *Node) bool {
		return n.Cluster != s.in.Cluster && (n.Cluster != "" || n.Deployment != nil)
	})
	slices.SortStableFunc(holders, func(a, b *Node) int { return s.distanceTo(a) - s.distanceTo(b) })
	seen := map[manifest.ID]bool{}
	for _, n := range slices.Concat([]*Node{s.in}, holders) {
		for _, object := range n.Build().Objects {
			if object.GroupKind() != id.GroupKind {
				continue
			}
			at := kinds.Resolve(object.ID(), n.Namespace)
			if !seen[at] && matches(at, id) && (labelKey == "" || object.Node().Get("metadata", "labels", labelKey) != nil && !s.isForAnother(n, at)) {
				seen[at], found = true, append(found, object)
			}
		}
		if id.Name != "" && len(found) > 0 {
			break
		}
	}
	return found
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

// matches reports whether an object is the wanted one. An object with no namespace matches any, since it lands wherever it
// is applied.
func matches(id, wanted manifest.ID) bool {
	return id.GroupKind == wanted.GroupKind && (wanted.Name == "" || id.Name == wanted.Name) &&
		(id.Namespace == wanted.Namespace || id.Namespace == "" || wanted.Namespace == "")
}
