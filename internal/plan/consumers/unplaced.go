package consumers

import (
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/reference"
)

// doubtUnplaced handles a workload that reads a ConfigMap or Secret which the input does not have in the workload's
// namespace. An edited object with the same name and no namespace may still land there. Its edit gets a
// [change.Change.Doubt] that says so.
func (x *Config) doubtUnplaced(workload *match.Pair, targets configTargets) {
	namespace := workload.ID.Namespace
	if namespace == "" {
		return
	}
	for _, pods := range x.Kinds.PodTemplates(workload.After.Object) {
		for _, use := range x.Kinds.ConfigUses(pods) {
			id := manifest.ID{GroupKind: use.Kind, Namespace: namespace, Name: use.Name}
			unplaced := targets[id.WithoutNamespace()]
			if unplaced == nil || x.Find(workload.After, id) != nil {
				continue
			}
			for _, edits := range unplaced.byEdit {
				for _, target := range edits {
					if target.Doubt == "" && reference.MayBeSame(target.Pair.ClusterKey(), workload.ClusterKey()) && target.affects(use) {
						target.used = true
						target.Doubt = "it has no namespace, and if it lands in " + namespace + ", workloads there read what changes; pass --namespace " + namespace
					}
				}
			}
		}
	}
}
