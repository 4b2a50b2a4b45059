package selection

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// Labels is a label map that takes constant time to read and edit.
type Labels map[string]*manifest.Node

// LabelsOf returns the entries of a map.
func LabelsOf(node *manifest.Node) Labels {
	labels := make(Labels, node.Len())
	for key, value := range node.Entries() {
		labels[key] = value
	}
	return labels
}

// Set gives a key a value, or removes it for nil.
func (l Labels) Set(key string, value *manifest.Node) {
	if l[key] = value; value == nil {
		delete(l, key)
	}
}

func (l Labels) meet(requirements []kinds.Requirement) bool {
	return !slices.ContainsFunc(requirements, func(r kinds.Requirement) bool { return !r.Accepts(l[r.Key]) })
}

// group holds the selectors of one scope that have the same requirements, so that they need to be matched only once.
type group struct {
	scope        Scope
	requirements []kinds.Requirement
	// inNamespaces holds the requirements of the namespaceSelector that stands next to the selectors, if there is one.
	inNamespaces []kinds.Requirement
	selectors    []kinds.Selector

	// owners are the workloads that use the selector to find their own pods or VMs. Every other object with the
	// selector, such as a Service or a NetworkPolicy, is called a client.
	owners                    []*manifest.Object
	firstClient, firstService *manifest.Object
}

// finish sorts the selectors, and finds the owners and clients. It is called once the group has all its selectors.
func (g *group) finish() {
	slices.SortStableFunc(g.selectors, func(a, b kinds.Selector) int { return compareObjects(a.Field.Object(), b.Field.Object()) })
	for _, selector := range g.selectors {
		object := selector.Field.Object()
		if selector.Role == kinds.Owner {
			g.owners = append(g.owners, object)
			continue
		}
		g.firstClient = cmp.Or(g.firstClient, object)
		if kinds.RoutesToEndpoints(object) {
			g.firstService = cmp.Or(g.firstService, object)
		}
	}
}

// refuses reports whether the group's requirements rule out every label map in which the key has the value.
func (g *group) refuses(key string, value *manifest.Node) bool {
	return slices.ContainsFunc(g.requirements, func(r kinds.Requirement) bool { return r.Key == key && !r.Accepts(value) })
}
