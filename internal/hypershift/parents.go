package hypershift

import (
	"slices"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// Reach is a [Fleet] for one run of a function. It also notes which clusters have targets, which are the objects that
// the function changes.
type Reach struct {
	*Fleet
	run   *krm.Run
	tally krm.Tally[*Cluster]
}

// Parents finds the run's clusters, and reports those that clash.
func Parents(run *krm.Run) *Reach {
	fleet := Index(run.Objects(), run.DefaultNamespace())
	for _, clash := range fleet.Clashes {
		run.Errorf(clash.Second.Get("metadata", "name"),
			"its control-plane namespace %s is also that of %s; rename or remove one of them", clash.Namespace, clash.First)
	}
	return &Reach{Fleet: fleet, run: run}
}

// Over is like [Fleet.Of], and also counts the object as a target of its cluster.
func (r *Reach) Over(target *manifest.Object) *Cluster {
	cluster := r.Of(target)
	r.tally.Count(r.run, target, cluster)
	return cluster
}

// ReportIfIdle reports a cluster that reached no target, and says why. The target is a noun for the message, such as
// "workload".
func (r *Reach) ReportIfIdle(cluster *Cluster, severity krm.Severity, at manifest.Field, target string) {
	if cluster.Namespace == "" {
		r.run.Warnf(at, "reaches no %s, since without a namespace it has no control-plane namespace; %s", target, krm.GiveANamespace)
		return
	}
	r.tally.ReportIfIdle(r.run, cluster, severity, at, target+" in "+cluster.Namespace)
}

// LacksEarlierParent reports whether an earlier run of this step wrote to the target for a parent of the given kind,
// and the cluster now has no parent of that kind in the input. For example, the HostedCluster may be missing while the
// HostedControlPlane remains. The remaining parent may be out of date, so its values must not replace the earlier ones.
func (r *Reach) LacksEarlierParent(target *manifest.Object, gk manifest.GroupKind) bool {
	return *r.Of(target).fieldFor(gk) == nil &&
		slices.ContainsFunc(r.run.HiddenParents(target), func(parent krm.Parent) bool { return parent.GroupKind == gk })
}
