// Package selection finds the selectors that an edit to a label map would affect. The time for a lookup does not grow
// with the number of unaffected selectors.
package selection

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/podindex"
)

// Subject is the sort of object that gets the labels of a map. For a Deployment's template it is Pods. It decides which
// selectors can match those labels.
type Subject uint8

// These are the subjects. The zero Subject stands for labels that no known selector looks at.
const (
	Pods Subject = iota + 1
	VirtualMachines
	Services
	Namespaces
)

// SubjectOf returns the subject of a template's labels.
func SubjectOf(product kinds.Product) Subject {
	switch product {
	case kinds.Pods:
		return Pods
	case kinds.VirtualMachines:
		return VirtualMachines
	default:
		return 0
	}
}

// OwnSubject returns the subject of the labels in an object's own metadata.
func OwnSubject(kind manifest.GroupKind) Subject {
	switch kind {
	case kinds.Pod:
		return Pods
	case kinds.VirtualMachine:
		return VirtualMachines
	case kinds.Service:
		return Services
	case kinds.Namespace:
		return Namespaces
	default:
		return 0
	}
}

// Scope is what a selector chooses among, such as the pods of one namespace.
type Scope struct {
	Subject   Subject
	Namespace string
}

// anyNamespace stands for the namespaces that a namespaceSelector may match.
const anyNamespace = "*"

// Index holds the selectors of an input.
type Index struct {
	run    *krm.Run
	groups map[spelling]*group
	byKey  map[scopedKey][]*group
	// namespacesUsing lists, for each label key, the namespaces in which a selector of pods uses it.
	namespacesUsing map[string][]string
	// tables are made from byKey on demand, since few keys are ever edited.
	tables map[scopedKey]table
	// unedited holds copies of the objects as they were when the Index was made.
	unedited []*manifest.Object
	// pods finds the pods that a selector matches among the unedited objects. It is nil until hasPods needs it.
	pods *podindex.Index
}

type scopedKey struct {
	Scope
	key string
}

type spelling struct {
	Scope
	selector, namespaceFilter string
}

// NewIndex reads a run's selectors. Call it before any pod's labels are edited.
func NewIndex(run *krm.Run) *Index {
	x := &Index{
		run: run, groups: map[spelling]*group{}, byKey: map[scopedKey][]*group{},
		namespacesUsing: map[string][]string{}, tables: map[scopedKey]table{},
	}
	for _, object := range run.Objects() {
		if !object.IsLocalConfig() {
			x.unedited = append(x.unedited, object.Clone())
			run.Survey(object, func() { x.addSelectorsOf(object) })
		}
	}
	for _, g := range x.groups {
		g.finish()
	}
	for at := range x.byKey {
		if at.Subject == Pods {
			x.namespacesUsing[at.key] = append(x.namespacesUsing[at.key], at.Namespace)
		}
	}
	return x
}

func (x *Index) addSelectorsOf(object *manifest.Object) {
	table, namespace := x.run.Kinds(), x.run.Namespace(object)
	for _, selector := range table.Selectors(object) {
		switch {
		case selector.Role == kinds.Owner:
		case selector.Role == kinds.Client:
			x.add(Scope{Pods, namespace}, selector, selector.Requirements(), manifest.Field{})
		case selector.Role == kinds.Namespaces:
			x.add(Scope{Subject: Namespaces}, selector, selector.Requirements(), manifest.Field{})
		case selector.Role == kinds.Services:
			x.addAcrossNamespaces(Services, selector, namespace)
		case selector.SelectsPods():
			x.addAcrossNamespaces(Pods, selector, namespace)
		}
	}
	if owner := OwnerOf(x.run, object); len(owner.Requirements) > 0 {
		x.add(Scope{owner.Subject, namespace}, kinds.Selector{Field: owner.field, Role: kinds.Owner}, owner.Requirements, manifest.Field{})
	}
}

// addAcrossNamespaces adds a selector that stands beside a list of namespaces or a namespaceSelector.
func (x *Index) addAcrossNamespaces(subject Subject, selector kinds.Selector, own string) {
	term := selector.Field.Parent()
	filter := term.Node().Get("namespaceSelector")
	names := append(term.Node().Get("namespaces").Texts(), filter.Get("matchNames").Texts()...)
	// A PodMonitor or ServiceMonitor keeps its selector under the key "selector". Its namespaceSelector is not a label
	// selector: it has only the fields "any" and "matchNames".
	isMonitor := selector.Field.Last().Key == "selector"
	switch name := filter.Get("matchLabels", namespaceNameLabel).Text(); {
	case name != "":
		names = append(names, name)
	case filter.Get("any").IsTrue():
		names = []string{anyNamespace}
	case filter.Kind() == manifest.Map && !isMonitor:
		x.add(Scope{subject, anyNamespace}, selector, selector.Requirements(), term.Get("namespaceSelector"))
	case len(names) == 0:
		names = []string{own}
	}
	for _, name := range names {
		x.add(Scope{subject, name}, selector, selector.Requirements(), manifest.Field{})
	}
}

func (x *Index) add(scope Scope, selector kinds.Selector, requirements []kinds.Requirement, namespaceFilter manifest.Field) {
	inNamespaces := kinds.Selector{Field: namespaceFilter}.Requirements()
	at := spelling{scope, kinds.Signature(requirements), kinds.Signature(inNamespaces)}
	g := x.groups[at]
	if g == nil {
		g = &group{scope: scope, requirements: requirements, inNamespaces: inNamespaces}
		x.groups[at] = g
		for _, requirement := range requirements {
			key := scopedKey{scope, requirement.Key}
			if known := x.byKey[key]; len(known) == 0 || known[len(known)-1] != g {
				x.byKey[key] = append(known, g)
			}
		}
	}
	g.selectors = append(g.selectors, selector)
}

// relyingOn returns the groups that match the labels, and would not if the key had the other value. A nil value means
// that the key is removed.
func (x *Index) relyingOn(scope Scope, labels Labels, key string, other *manifest.Node) []*group {
	return x.relyingIn([]string{scope.Namespace, anyNamespace}, scope.Subject, labels, key, other)
}

// relyingIn is like relyingOn, for the selectors that look in the given namespaces.
func (x *Index) relyingIn(namespaces []string, subject Subject, labels Labels, key string, other *manifest.Node) []*group {
	var found []*group
	for _, namespace := range namespaces {
		at := scopedKey{Scope{subject, namespace}, key}
		if len(x.byKey[at]) == 0 {
			continue
		}
		if x.tables[at] == nil {
			x.tables[at] = newTable(key, x.byKey[at])
		}
		found = append(found, x.tables[at].relyingOn(labels, key, other)...)
	}
	return found
}

// BrokenBy returns an object with a selector that matches a pod's labels, and would stop if the key had
// the value. A nil value means that the key is removed. Workloads' own selectors are left out, since a workload
// loses nothing when it stops matching another workload's pods.
//
// BrokenBy counts every selector that may apply to the pods, even where that is uncertain. An object with no namespace
// may land in any namespace. A Namespace may get the labels that a namespaceSelector needs from outside the input.
func (x *Index) BrokenBy(namespace string, labels Labels, key string, value *manifest.Node) *manifest.Object {
	namespaces := []string{namespace, anyNamespace, ""}
	if namespace == "" {
		namespaces = x.namespacesUsing[key]
	}
	var users []*manifest.Object
	for _, g := range x.relyingIn(namespaces, Pods, labels, key, value) {
		if g.firstClient != nil {
			users = append(users, g.firstClient)
		}
	}
	return first(users)
}

// Claimant returns an object whose selector matches the target's labels, but did not while the key had its old value.
// It looks first for a Service that already has pods, and then for another workload. It returns nil if there is
// neither.
func (x *Index) Claimant(target *manifest.Object, scope Scope, labels Labels, key string, old *manifest.Node) *manifest.Object {
	var services, workloads []*manifest.Object
	for _, g := range x.relyingOn(scope, labels, key, old) {
		if g.firstService != nil && x.hasPods(g) {
			services = append(services, g.firstService)
		}
		if at := slices.IndexFunc(g.owners, func(owner *manifest.Object) bool { return owner != target }); at >= 0 {
			workloads = append(workloads, g.owners[at])
		}
	}
	return cmp.Or(first(services), first(workloads))
}

// hasPods reports whether the group's selector matched any pods before this step's edits. It also counts
// the pods that an operator or a HelmRelease in the input may make.
func (x *Index) hasPods(g *group) bool {
	if x.pods == nil {
		table := x.run.Kinds()
		x.pods = podindex.New(table)
		for _, object := range x.unedited {
			if templates := table.PodTemplates(object); len(templates) > 0 {
				x.pods.Add(x.run.Namespace(object), object, templates)
			} else {
				x.pods.AddOther(x.run.Namespace(object), object)
			}
		}
	}
	return !x.pods.SelectsNothing([]string{g.scope.Namespace}, g.requirements)
}

// first returns the object that sorts first, so that a message does not depend on the order of the input.
func first(objects []*manifest.Object) *manifest.Object {
	if len(objects) == 0 {
		return nil
	}
	return slices.MinFunc(objects, compareObjects)
}

func compareObjects(a, b *manifest.Object) int { return a.ID().Compare(b.ID()) }
