package restart

import (
	"github.com/kascade/kascade/internal/hypershift"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/controllers"
	"github.com/kascade/kascade/internal/plan/effect"
)

// AssessControlPlanes finds the edits to a hosted cluster for which HyperShift restarts pods of its control plane.
func AssessControlPlanes(set *change.Set) {
	restarting := map[place]bool{}
	for _, c := range set.Changes {
		if c.Effect == effect.Restart {
			restarting[place{c.Pair.ClusterKey(), c.ID.Namespace}] = true
		}
	}
	for _, c := range set.Changes {
		if c.Effect != effect.Rejected && c.Effect != effect.Delete {
			restartControlPlane(c, restarting)
		}
	}
}

// place is a namespace in a cluster.
type place struct{ cluster, namespace string }

// restartControlPlane gives a hosted cluster the effect restart. If the plan already restarts a workload in the control
// plane's namespace, the cluster gets only notes, so that the restart is not counted twice.
func restartControlPlane(c *change.Change, restarting map[place]bool) {
	rules := c.Outcomes.Of(controllers.RestartsControlPlane)
	if len(rules) == 0 {
		return
	}
	c.Tell(rules)
	switch isIndefinite, until := hypershift.PauseOf(c.Pair.After.Object.Node()); {
	case isIndefinite:
		c.Note("it is paused; the control plane restarts when it is resumed")
		return
	case until != "":
		// A pause with a date ends by itself, and may be over already, so the restart still counts.
		c.Note("it is paused until " + until + ", so nothing restarts before then")
	}
	if !restarting[place{c.Pair.ClusterKey(), hypershift.ControlPlaneNamespace(c.ID)}] {
		c.DecideLate(effect.Restart, rules.Fields())
	}
}
