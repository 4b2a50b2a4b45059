package consumers

import (
	"cmp"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/reference"
)

// doubtUnplaced handles a workload that reads a ConfigMap or Secret which the input does not have in the workload's
// namespace. An edited object with the same name may still be the one that is read, if either it or the workload has no
// namespace. Its edit gets a [change.Change.Doubt] that says so. byName has the targets' IDs by kind and name.
func (x *Config) doubtUnplaced(workload *match.Pair, targets configTargets, byName map[manifest.ID][]manifest.ID) {
	for _, pods := range x.Kinds.PodTemplates(workload.After.Object) {
		for _, use := range x.Kinds.ConfigUses(pods) {
			read := manifest.ID{GroupKind: use.Kind, Namespace: workload.ID.Namespace, Name: use.Name}
			for _, edited := range byName[read.WithoutNamespace()] {
				if edited != read && reference.MayBeSame(edited.Namespace, read.Namespace) && x.Find(workload.After, read) == nil {
					targets[edited].doubt(workload, use, cmp.Or(edited.Namespace, read.Namespace))
				}
			}
		}
	}
}

// doubt sets Doubt on each edit to data that the workload may read. The workload reads it only if objects with no
// namespace land in the given namespace.
func (all *namesakes) doubt(workload *match.Pair, use *kinds.ConfigUse, namespace string) {
	reason := "it has no namespace, and if it lands in " + namespace + ", workloads there read what changes"
	if workload.ID.Namespace == "" {
		reason = workload.Name() + " has no namespace, and if it lands in " + namespace + ", it reads what changes"
	}
	for _, edits := range all.byEdit {
		for _, target := range edits {
			if target.Doubt == "" && reference.MayBeSame(target.Pair.ClusterKey(), workload.ClusterKey()) && target.affects(use) {
				target.used, target.Doubt = true, reason+"; pass --namespace "+namespace
			}
		}
	}
}
