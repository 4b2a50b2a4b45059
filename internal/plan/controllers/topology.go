package controllers

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// These annotations make a set of workers in a topology keep its version when the Cluster is upgraded. HoldUpgradeSequence
// also holds back the sets that are listed after it.
const (
	DeferUpgrade        = "topology." + clusterAPIGroup + "/defer-upgrade"
	HoldUpgradeSequence = "topology." + clusterAPIGroup + "/hold-upgrade-sequence"
)

const unsafeTopology = "unsafe.topology." + clusterAPIGroup + "/"

var desiredState = clusterAPI("exp/topology/desiredstate/desired_state.go")

// ClassOf returns the ClusterClass that a Cluster names, in v1beta1 or v1beta2.
func ClassOf(cluster *manifest.Node, namespace string) manifest.ID {
	topology := at(cluster, "spec.topology")
	return manifest.ID{
		GroupKind: kinds.ClusterClass,
		Namespace: cmp.Or(at(topology, "classRef.namespace").Text(), topology.Get("classNamespace").Text(), namespace),
		Name:      cmp.Or(at(topology, "classRef.name").Text(), topology.Get("class").Text()),
	}
}

// TemplateOf returns the template that a part of a ClusterClass names, in v1beta1 or v1beta2.
func TemplateOf(holder *manifest.Node, namespace string) manifest.ID {
	return kinds.TargetOf(cmp.Or(holder.Get("templateRef"), holder.Get("ref")), "", namespace)
}

var (
	checksVersion = notAnnotated(unsafeTopology + "disable-update-version-check")

	hasNoUpgradePlan = Condition{"no class in the input plans upgrades", func(s setting) bool {
		_, class := s.Find(ClassOf(s.After, s.ID.Namespace))
		return at(class, "spec.kubernetesVersions").Len() == 0 && at(class, "spec.upgrade.external.generateUpgradePlanExtension") == nil
	}}

	removesItem = Condition{"an item is removed", func(s setting) bool {
		return s.is == nil && !s.field.Path[len(s.field.Path)-1].IsKey() && !s.field.Under("spec.topology.workers.*.*.*")
	}}

	endsDeferral = Condition{"the annotation that defers an upgrade is removed", func(s setting) bool {
		return s.is == nil && slices.Contains(list(DeferUpgrade, HoldUpgradeSequence), s.field.Key())
	}}
)

var clusterRules = []Rule{
	{
		Does: Refuses, Fields: kinds.Under("spec", "infrastructureRef", "controlPlaneRef", "topology"), If: list(removed), Source: coreWebhook("Cluster"),
		Note: "Cluster API does not let this field be removed; restore it",
	},
	{
		Does: Refuses, Fields: list("spec.topology"), If: list(added, notAnnotated(unsafeTopology+"disable-update-class-name-check")), Source: coreWebhook("Cluster"),
		Note: "Cluster API does not let an existing Cluster take a class; create a new cluster",
	},
	{
		Does: Refuses, Fields: list("spec.topology.version"), If: list(lowersVersion, checksVersion), Source: coreWebhook("Cluster"),
		Note: "Cluster API does not let a topology's version go down; restore it",
	},
	{
		Does: Refuses, Fields: list("spec.topology.version"), If: list(skipsMinor, checksVersion, hasNoUpgradePlan), Source: coreWebhook("Cluster"),
		Note: "Cluster API does not skip a minor version, unless the ClusterClass lists kubernetesVersions; upgrade one minor version at a time",
	},
	{
		Does: ReplacesClassMachines, Source: desiredState,
		Fields: kinds.Under("spec.topology", "version", "class", "classNamespace", "classRef", "controlPlane.rollout.after",
			"workers.*.*.class", "workers.machineDeployments.*.failureDomain", "workers.machineDeployments.*.rollout.after"),
	},
	{
		Does: ReplacesClassMachines, Fields: kinds.Under("spec.topology", "variables", "controlPlane.variables", "workers.*.*.variables"), Source: desiredState,
		Note: "machines are replaced if its class patches the variable into their templates",
	},
	{
		Fields: list("spec.topology.workers.*.*.metadata.annotations"), If: list(endsDeferral), Source: desiredState,
		Note: "any workers that were waiting for the cluster's version are replaced now",
	},
	{
		Fields: list("spec.topology.workers.*.*"), If: list(removesItem), Source: reconcileState,
		Note: "the machines of a set of workers that leaves the topology are drained and deleted",
	},
}

// infrastructureKinds returns the kind of each infrastructure and control plane template in a ClusterClass, keyed by its
// place in the class. Cluster API does not let these kinds change.
func infrastructureKinds(class *manifest.Node) map[string]manifest.GroupKind {
	found := map[string]manifest.GroupKind{}
	for _, path := range list("infrastructure", "controlPlane", "controlPlane.machineInfrastructure") {
		found[path] = TemplateOf(at(class, "spec."+path), "").GroupKind
	}
	for name, classes := range at(class, "spec.workers").Entries() {
		for _, workers := range classes.Items() {
			found[name+"."+workers.Get("class").Text()] = TemplateOf(cmp.Or(workers.Get("template"), workers).Get("infrastructure"), "").GroupKind
		}
	}
	return found
}

var swapsKind = Condition{"a template, other than a bootstrap template, gets another kind", func(s setting) bool {
	if key := s.field.Key(); key != "kind" && key != "apiVersion" {
		return false
	}
	earlier := infrastructureKinds(s.Before)
	for part, kind := range infrastructureKinds(s.After) {
		if was, existed := earlier[part]; existed && was != kind {
			return true
		}
	}
	return false
}}

// hasWorkerClass reports whether a ClusterClass has a class of workers in one of its lists, such as machineDeployments.
func hasWorkerClass(class *manifest.Node, listName, name string) bool {
	for _, workers := range at(class, "spec.workers").Get(listName).Items() {
		if workers.Get("class").Text() == name {
			return true
		}
	}
	return false
}

var dropsUsedClass = Condition{"it drops a class of workers that a Cluster in the input still uses", func(s setting) bool {
	if s.field.Under("spec.workers.*.*.*") && s.field.Key() != "class" {
		return false
	}
	for _, cluster := range s.Clusters {
		for listName, sets := range at(cluster, "spec.topology.workers").Entries() {
			for _, workers := range sets.Items() {
				if name := workers.Get("class").Text(); hasWorkerClass(s.Before, listName, name) && !hasWorkerClass(s.After, listName, name) {
					return true
				}
			}
		}
	}
	return false
}}

var classRules = []Rule{
	{
		Does: Refuses, Fields: list("spec.workers"), If: list(dropsUsedClass), Source: coreWebhook("ClusterClass"),
		Note: "Cluster API does not let a class of workers go while a Cluster uses it; move those workers to another class first",
	},
	{
		Does: Refuses, Fields: kinds.Under("spec", "infrastructure", "controlPlane", "workers"), If: list(swapsKind),
		Note:   "Cluster API does not let a class's template change its kind; add a new class",
		Source: clusterAPI("internal/topology/check/compatibility.go"),
	},
	{Does: ReplacesClassMachines, Fields: list("spec.controlPlane", "spec.workers"), Source: desiredState},
	{
		Fields: list("spec.patches"), Source: desiredState,
		Note: "in every Cluster of this class, machines are replaced if the patches now give them other templates",
	},
}

var reconcileState = clusterAPI("core/reconcilers/topology/cluster/reconcile_state.go")

// editsTemplate is the rule for an in-place edit to a machine template, where the provider accepts the edit.
var editsTemplate = Rule{
	Does: ReplacesClassMachines, Fields: list("spec"), Source: reconcileState,
	Note: "unless a ClusterClass uses it, running machines stay as they are; to roll the change out, give the template a new name (machine-template-hasher does that)",
}
