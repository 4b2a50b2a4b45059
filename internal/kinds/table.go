// Package kinds holds what kascade knows about each kind: where it keeps its templates, selectors and
// references, what its controller makes, and what an edit or a deletion sets off. Every function, lint
// and plan read it. Kinds are matched with their API group, at any version.
package kinds

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// Row describes one kind: its templates and selectors, and what its controller does. Other facts about kinds have
// tables of their own in this package, such as referencePlaces, operands, losses and clusterScoped.
type Row struct {
	Kind manifest.GroupKind
	// Source is the upstream file, usually a CRD, against which the row of a custom kind was checked.
	Source Source
	// Workload is set if the kind makes pods, VMs or disks, or is one.
	Workload bool

	Templates []TemplatePlace
	Selectors []SelectorPlace
	// NeedsSelector is set if the kind is refused with a selector that is missing or empty.
	NeedsSelector bool
	// Config is where the kind names ConfigMaps and Secrets for its pods, outside a pod spec.
	Config []ConfigPlace

	// OnEdit is what the controller does when a pod template changes.
	OnEdit OnEdit
	// Holds are the exceptions to OnEdit. The usual two, spec.paused and the OnDelete strategy, need not be listed.
	Holds    []Hold
	Compares Comparison
	// PodFields are the paths of the fields outside the templates that an operator copies into its pods.
	// In them, * stands for any key or item.
	PodFields []string
	// Replicas is the path of the count of replicas, if that is not spec.replicas.
	Replicas string
	// ReplicaSize is the path of the field that multiplies the number of pods, such as a Prometheus's spec.shards.
	ReplicaSize string
	// Partition is the path of the field that says how many replicas keep the old template in a rollout. It is empty if the
	// kind has no such field, or has it at the same path as a StatefulSet.
	Partition string

	// PodLabelKeys are the label keys that the controller puts on pods. One that ends in "/" stands
	// for every key with that prefix.
	PodLabelKeys []string
	// PodLabels are the labels that the controller puts on pods, where their values are fixed.
	PodLabels []Label
	// PodLabelMaps are the paths of other maps of labels that only some pods get, such as a Rollout's canary labels.
	PodLabelMaps []string
	// MorePodLabels is set if the operator also gives pods labels that the row does not list.
	MorePodLabels bool

	// Generates lists the ConfigMaps and Secrets that a controller makes from the object.
	Generates []Generator
	// Installs is set if a controller applies manifests for the object that are not in the input.
	Installs *Installer
}

// Source is a file in a release of a project on GitHub.
type Source struct{ Repository, Version, File string }

// Project returns a function that makes the Sources of one project. The function's argument replaces the %s in file.
func Project(repository, version, file string) func(name string) Source {
	return func(name string) Source { return Source{repository, version, fmt.Sprintf(file, name)} }
}

// Label is a label's key and value.
type Label struct{ Key, Value string }

// OnEdit is what a controller does when its pod template changes.
type OnEdit uint8

// The things that a controller may do. The zero value means that nothing is known to happen.
const (
	// RestartsPods replaces the running pods.
	RestartsPods OnEdit = iota + 1
	// NextPod leaves running pods alone, and uses the template for new ones.
	NextPod
	// NextJob leaves running Jobs alone, and uses the template for the next one.
	NextJob
	// NextBoot leaves running VMs alone until they boot again.
	NextBoot
	// Refuses is for a kind whose webhook refuses every edit to what its pods are made from.
	Refuses
)

var builtIn = index(BuiltIn())

// BuiltIn returns the rows that kascade comes with.
func BuiltIn() []Row {
	return slices.Concat(kubernetesRows, kubevirtRows, clusterAPIRows, appRows, batchRows, computeRows, dataRows, monitoringRows, generatorRows, installerRows)
}

// IsBuiltInName reports whether a built-in row has a kind of that name, in any group.
func IsBuiltInName(name string) bool {
	return slices.ContainsFunc(BuiltIn(), func(row Row) bool { return row.Kind.Kind == name })
}

func index(rows []Row) map[manifest.GroupKind]*Row {
	byKind := make(map[manifest.GroupKind]*Row, len(rows))
	for i := range rows {
		byKind[rows[i].Kind] = &rows[i]
	}
	return byKind
}

// Table is the built-in rows, and those that a user has added. The zero value has the built-in ones.
type Table struct{ added map[manifest.GroupKind]*Row }

// With returns a table that also has the rows. Each replaces any earlier row of its kind.
func (t Table) With(rows ...Row) Table { return t.Union(Table{index(rows)}) }

// Union returns a table with the rows of both tables. If both have added a row for a kind, the row of other is kept.
func (t Table) Union(other Table) Table {
	if len(other.added) == 0 {
		return t
	}
	added := maps.Clone(other.added)
	for kind, row := range t.added {
		if added[kind] == nil {
			added[kind] = row
		}
	}
	return Table{added}
}

// Added returns the rows that are not built in, in no order.
func (t Table) Added() []Row {
	rows := make([]Row, 0, len(t.added))
	for _, row := range t.added {
		rows = append(rows, *row)
	}
	return rows
}

var emptyRow Row

// Of returns the row of a kind, which is empty if the kind is unknown. The caller must not change it.
func (t Table) Of(kind manifest.GroupKind) *Row {
	if row := t.added[kind]; row != nil {
		return row
	}
	if row := builtIn[kind]; row != nil {
		return row
	}
	return &emptyRow
}

// ReplicasPath returns the path of a kind's count of replicas.
func (t Table) ReplicasPath(kind manifest.GroupKind) string {
	return cmp.Or(t.Of(kind).Replicas, "spec.replicas")
}

// ReplicasOf returns a workload's count of replicas as it is written, or nil.
func (t Table) ReplicasOf(workload *manifest.Object) *manifest.Node {
	return workload.Node().At(t.ReplicasPath(workload.GroupKind()))
}

// IsWorkload reports whether a kind makes pods, VMs or disks, or is one.
func (t Table) IsWorkload(kind manifest.GroupKind) bool { return t.Of(kind).Workload }
