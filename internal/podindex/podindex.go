// Package podindex matches selectors against the pods that an input makes, allowing for the labels that controllers add.
package podindex

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// Index holds the labels of pod templates. Once it is filled, it is safe for concurrent reads.
type Index struct {
	// namespaces is keyed by name. The key "" holds the pods whose namespace is not known, and which may therefore be in any
	// namespace.
	namespaces map[string]*namespace
	kinds      kinds.Table
}

type namespace struct {
	// groups are keyed by the label keys that their controllers add.
	groups   map[string]*group
	operands operands
	unknown  bool
}

// everywhere is the key of an extra entry that holds the pods of all namespaces. No real namespace can have this name.
const everywhere = "*"

// New returns an empty index.
func New(table kinds.Table) *Index { return &Index{namespaces: map[string]*namespace{}, kinds: table} }

func (x *Index) placesOf(name string) [2]*namespace {
	var places [2]*namespace
	for i, name := range [2]string{name, everywhere} {
		if x.namespaces[name] == nil {
			x.namespaces[name] = &namespace{groups: map[string]*group{}, operands: newOperands()}
		}
		places[i] = x.namespaces[name]
	}
	return places
}

// Add records the pods that a workload makes from the templates. A label whose key is in unknownKeys may have any value, for
// example because it holds a placeholder.
func (x *Index) Add(namespace string, workload *manifest.Object, templates []kinds.Template, unknownKeys ...string) {
	row := x.kinds.Of(workload.GroupKind())
	added := append(addedKeys(row, workload), unknownKeys...)
	id := strings.Join(added, " ")
	for _, n := range x.placesOf(namespace) {
		if n.groups[id] == nil {
			n.groups[id] = newGroup(added)
		}
		for _, template := range templates {
			n.groups[id].add(withFixedLabels(row, template.Labels().Node()))
		}
		if row.MorePodLabels {
			n.operands.add(workload)
		}
	}
}

// AddUnknown records that a namespace has pods whose labels cannot be read.
func (x *Index) AddUnknown(namespace string) {
	for _, n := range x.placesOf(namespace) {
		n.unknown = true
	}
}

// AddOther records an object that has no pod template, in case a controller still makes or installs pods for it.
func (x *Index) AddOther(namespace string, object *manifest.Object) {
	if installer := x.kinds.Of(object.GroupKind()).Installs; installer != nil {
		x.AddUnknown(installer.NamespaceOf(object, namespace))
	} else if kinds.MayMakePods(object.GroupKind()) {
		for _, n := range x.placesOf(namespace) {
			n.operands.add(object)
		}
	}
}

func (x *Index) hasPods(namespace string) bool {
	return x.namespaces[namespace] != nil && len(x.namespaces[namespace].groups) > 0
}

// SelectsNothing reports whether each of the namespaces has workloads in the input, and none of
// their pods can meet the requirements.
func (x *Index) SelectsNothing(namespaces []string, requirements []kinds.Requirement) bool {
	for _, name := range namespaces {
		other := x.namespaces[""]
		if name == "" {
			other = x.namespaces[everywhere]
		}
		if !x.hasPods(name) || x.namespaces[name].mayMatch(requirements) || other != nil && other.mayMatch(requirements) {
			return false
		}
	}
	return true
}

func (n *namespace) mayMatch(requirements []kinds.Requirement) bool {
	// If a template meets a requirement, the requirement is taken to be about that template, even if it also mentions a
	// custom object.
	isAboutOperand := func(r kinds.Requirement) bool { return n.operands.explain(r) && !n.hasMatch([]kinds.Requirement{r}) }
	return n.unknown || n.hasMatch(requirements) || slices.ContainsFunc(requirements, isAboutOperand)
}

func (n *namespace) hasMatch(requirements []kinds.Requirement) bool {
	for _, g := range n.groups {
		if g.mayMatch(requirements) {
			return true
		}
	}
	return false
}
