package exposure

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
)

// AssessEdit gives an edit the effect exposure if it changes who can reach a Service, or lets more traffic through.
func AssessEdit(e *change.Edit) {
	if e.ID.GroupKind == kinds.Service {
		assessServiceExposure(e)
	} else if isJudged(e.ID.GroupKind) {
		if changed := fields.Where(e.Sent, func(c fields.Change) bool { return c.Under("spec") || isGuard(c.Key()) }); len(changed) > 0 {
			expose(e.Change, opened(e.ID, e.Pair.Before.Object.Node(), e.Applied.Node()), changed)
		}
	}
}

func expose(c *change.Change, notes []string, decisive []fields.Change) {
	if len(notes) > 0 && c.Impose(effect.Exposure, decisive) {
		for _, note := range notes {
			c.Note(note)
		}
	}
}

// WeighPolicies judges each NetworkPolicy that is created, is deleted, selects more pods or gains a direction. Policies add up,
// so the result depends on the other policies in the namespace. Only policies in the same [match.Unit] count, since the plan
// may not have built other units.
func WeighPolicies(set *change.Set) {
	isWanted := func(c *change.Change) bool { return c.ID.GroupKind == kinds.NetworkPolicy }
	if !slices.ContainsFunc(set.Changes, isWanted) {
		return
	}
	type namespace struct{ unit, name string }
	earlier, later := map[namespace][]*manifest.Node{}, map[namespace][]*manifest.Node{}
	add := func(policies map[namespace][]*manifest.Node, p *match.Pair, unit string, policy *manifest.Object) {
		if key := (namespace{unit, p.ID.Namespace}); policy != nil && !p.Local && p.ID.GroupKind == kinds.NetworkPolicy {
			policies[key] = append(policies[key], policy.Node())
		}
	}
	for _, p := range set.Pairs {
		add(earlier, p, p.Before.AppliedWith, p.Before.Object)
		add(later, p, p.Latest().AppliedWith, set.Live(p))
	}
	for _, c := range set.Changes {
		policy := c.Pair.Latest()
		switch in := (namespace{policy.AppliedWith, c.ID.Namespace}); {
		case !isWanted(c):
		case c.Effect == effect.Create:
			expose(c, openedBeside(earlier[in], policy.Object.Node(), directions...), nil)
		case c.Effect == effect.Delete && isLifted(policy.Object.Node(), later[in]):
			c.Note("any pod that it selected is open to all traffic, unless another policy limits it")
		case (c.Effect == effect.Update || c.Effect == effect.Exposure) && c.Pair.Stays() && c.TakesPlace():
			weighWiderSelector(c, earlier[in])
			weighNewDirections(c, earlier[in])
		}
	}
}

// weighWiderSelector handles a NetworkPolicy whose podSelector now selects more pods. The edit is an exposure if the policy
// allows traffic that other policies had denied to those pods.
func weighWiderSelector(c *change.Change, earlier []*manifest.Node) {
	before, after := c.Pair.Before.Object.Node(), c.Applied.Node()
	if coversSelector(podsOf(before), podsOf(after)) {
		return
	}
	exposeLate(c, "for the pods that it newly selects, ", openedBeside(earlier, after, directions...), "spec.podSelector")
}

// weighNewDirections handles a NetworkPolicy that gains its first ingress or egress rules. The edit is an exposure if the
// rules allow traffic that other policies had denied.
func weighNewDirections(c *change.Change, earlier []*manifest.Node) {
	for _, d := range directions {
		if !d.isLimitedBy(c.Pair.Before.Object.Node()) {
			exposeLate(c, "", openedBeside(earlier, c.Applied.Node(), d), "spec."+d.rules)
		}
	}
}

// exposeLate gives an edit that was already judged the effect exposure, if there are notes. Each note gets the prefix, and
// the fields under the path are marked as the cause.
func exposeLate(c *change.Change, prefix string, notes []string, path string) {
	if len(notes) > 0 && (c.Effect == effect.Exposure || c.DecideLate(effect.Exposure, fields.Under(c.AllFields(), path))) {
		for _, note := range notes {
			c.Note(prefix + note)
		}
	}
}

// AssessCreation gives a new object the effect exposure if it lets traffic in.
func AssessCreation(c *change.Change) {
	root, key := c.Pair.After.Object.Node(), "type"
	switch serviceType := root.Get("spec", "type").Text(); {
	case c.ID.GroupKind != kinds.Service:
		expose(c, opened(c.ID, nil, root), nil)
		return
	case serviceType == "LoadBalancer" || serviceType == "NodePort":
	case root.Get("spec", "externalIPs").Len() > 0:
		key = "externalIPs"
	default:
		return
	}
	c.Effect, c.Fields = effect.Exposure, []change.Field{{Change: fields.At(nil, root.Get("spec", key), "spec", key), Decisive: true}}
	c.Note("this new Service is " + reach(root))
}
