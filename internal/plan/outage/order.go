package outage

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/reference"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// checkOrder finds a sync that hangs: the deployer waits for a workload to be ready, and applies something that the workload
// needs only afterwards.
func (s *Surroundings) checkOrder(c *change.Change) {
	p := c.Pair
	if p.After.Object == nil || !s.Kinds.IsWorkload(p.ID.GroupKind) || p.After.In.Deployer() == syncpolicy.Flux || !s.mayBearOnReferences(c) {
		return
	}
	fresh, _ := s.newLinks(p)
	for _, l := range fresh {
		if !l.Need.OfPods || l.Need.Gravity != kinds.Grave {
			continue
		}
		supplies := slices.DeleteFunc(s.after().Supplies(l.Target), func(now supply) bool { return !now.Has(l.Part) || !s.mayBeTogether(p, now.From.Site) })
		if len(supplies) == 0 || slices.ContainsFunc(supplies, func(now supply) bool { return s.holderOf(p, now.From.Site) == "" }) {
			continue
		}
		late, needed := supplies[0].From.Site, reference.Describe(l.Target)
		if l.Part != (kinds.Part{}) && s.wasSupplied(link{Reference: kinds.Reference{Target: l.Target}, From: l.From}) {
			needed = "the " + reference.DescribePart(l.Part) + " of " + needed
		}
		c.Raise(effect.Harm{
			Risk: effect.Outage, Cause: "it needs " + needed + ", which " + string(s.holderOf(p, late)) + " applies only after it, so the sync hangs",
			Affected: []manifest.ID{late.ID}, Remedy: "add that in an earlier change, or " + howToComeFirst(p.After.Object, s.holderOf(p, late)),
		})
	}
}

// holderOf returns the tool, Helm or Argo CD, that applies the needed object only after the workload is ready. It returns ""
// if nothing orders the two that way.
func (s *Surroundings) holderOf(workload, needed *match.Pair) syncpolicy.Tool {
	first, second, unit := workload.After.Object, needed.After.Object, workload.After.In
	if second == nil || needed.After.In != unit {
		return ""
	}
	tool, isInstall := unit.Deployer(), false
	if d := s.DeploymentOf(unit); d != nil {
		isInstall = d.IsInstalled()
	}
	if tool == "" {
		tool, isInstall = syncpolicy.OrderedBy(first, second), !slices.ContainsFunc(s.Pairs, (*match.Pair).Stays)
	}
	if syncpolicy.HoldsBack(first, second, tool, isInstall) {
		return tool
	}
	return ""
}

func howToComeFirst(workload *manifest.Object, tool syncpolicy.Tool) string {
	switch events := syncpolicy.HookEvents(workload); {
	case tool == syncpolicy.FluxHelm:
		return "make that a " + events + " hook with a lower hook-weight"
	case events != "":
		return "make that a " + events + " hook in an earlier wave"
	default:
		return "put that in an earlier sync wave"
	}
}
