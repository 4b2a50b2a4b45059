package fleet

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/controllers"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/plan/rolling"
)

// role identifies a group of machines in a Cluster's topology or in a ClusterClass. It is either controlPlane, or a list of
// workers and a name in that list, such as {"machineDeployments", "md-0"}.
type role struct{ list, name string }

var (
	controlPlane = role{list: "controlPlane"}
	workerLists  = []string{"machineDeployments", "machinePools"}
)

// machineGroup is a Cluster's control plane, or one set of its workers.
type machineGroup struct {
	class    role
	replicas *int
	// failureDomain and rolloutTime are empty where the topology sets none.
	failureDomain, rolloutTime string
	// variables has the Cluster's variables, with the group's overrides applied.
	variables map[string]*manifest.Node
	// waits is set if an annotation defers or holds the group's upgrade to a new version.
	waits bool
}

// topology is what a Cluster asks of its ClusterClass, in v1beta1 or v1beta2.
type topology struct {
	class   manifest.ID
	version string
	groups  map[role]machineGroup
}

func topologyOf(cluster *manifest.Object, namespace string) topology {
	spec := cluster.Node().Get("spec", "topology")
	group := func(class role, block *manifest.Node) machineGroup {
		g := machineGroup{
			class: class, replicas: rolling.ReplicasIn(block), variables: map[string]*manifest.Node{},
			failureDomain: block.Get("failureDomain").Text(), rolloutTime: block.Get("rollout", "after").Text(),
		}
		for _, variables := range []*manifest.Node{spec.Get("variables"), block.Get("variables", "overrides")} {
			for _, variable := range variables.Items() {
				g.variables[variable.Get("name").Text()] = variable.Get("value")
			}
		}
		return g
	}
	t := topology{
		class: controllers.ClassOf(cluster.Node(), namespace), version: spec.Get("version").Text(),
		groups: map[role]machineGroup{controlPlane: group(controlPlane, spec.Get("controlPlane"))},
	}
	for _, list := range workerLists {
		held := false
		for _, workers := range spec.Get("workers", list).Items() {
			g, annotations := group(role{list, workers.Get("class").Text()}, workers), workers.Get("metadata", "annotations")
			held = held || annotations.Get(controllers.HoldUpgradeSequence) != nil
			g.waits = held || annotations.Get(controllers.DeferUpgrade) != nil
			t.groups[role{list, workers.Get("name").Text()}] = g
		}
	}
	return t
}

func topologiesOf(cluster *match.Pair) (before, after topology) {
	return topologyOf(cluster.Before.Object, cluster.ID.Namespace), topologyOf(cluster.After.Object, cluster.ID.Namespace)
}

// replaced returns the size of each group that exists before and after the change, and for which rolls is true.
func replaced(before, after topology, rolls func(was, is machineGroup) bool) (counts []*int) {
	for name, group := range after.groups {
		if old, stays := before.groups[name]; stays && rolls(old, group) {
			counts = append(counts, group.replicas)
		}
	}
	return counts
}

// assessTopology counts the machines that are replaced for an edit to a Cluster's spec.topology.
func (f *Fleet) assessTopology(e *change.Edit, rules controllers.Outcomes) {
	before, after := topologyOf(e.Pair.Before.Object, e.ID.Namespace), topologyOf(e.Applied, e.ID.Namespace)
	old, class := f.classAt(0, e.Pair.After, before.class), f.classAt(1, e.Pair.After, after.class)
	var patched, waits, guessed bool
	counts := replaced(before, after, func(was, is machineGroup) bool {
		isPatched := class.patchesMachines(is.class, changedVariables(was, is))
		patched, waits = patched || isPatched, waits || is.waits && before.version != after.version
		switch {
		case before.version != after.version && !is.waits, is.rolloutTime != "" && is.rolloutTime != was.rolloutTime, isPatched:
			return true
		case was.failureDomain != is.failureDomain &&
			cmp.Or(was.failureDomain, old.failureDomain(was.class)) != cmp.Or(is.failureDomain, class.failureDomain(is.class)):
			return true
		case before.class == after.class && was.class == is.class:
			return false
		case old == nil || class == nil:
			guessed = true
			return true
		default:
			return !manifest.Equal(old.patches, class.patches) || !slices.EqualFunc(old.templates[was.class], class.templates[is.class], sameTemplate)
		}
	})
	if guessed {
		e.Note("a ClusterClass is not in the input; machines are replaced only where the templates differ")
	}
	if waits {
		e.Note("workers whose upgrade is deferred or held keep their version, and are not counted")
	}
	changed := rules.Fields()
	if !patched {
		e.Tell(rules)
		changed = fields.Where(changed, func(c fields.Change) bool { return !slices.Contains(c.Path, manifest.Key("variables")) })
	}
	if len(counts) > 0 {
		replaceMachines(e, changed, rolling.Total(counts))
	}
}

func changedVariables(was, is machineGroup) (names []string) {
	for _, group := range []machineGroup{was, is} {
		for name := range group.variables {
			if !manifest.Equal(was.variables[name], is.variables[name]) {
				names = append(names, name)
			}
		}
	}
	return names
}
