// Package privilege finds the subjects that gain rights, and the pods that gain more access to their nodes. An edit that
// only narrows or rewrites the same rights is not reported.
package privilege

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/reference"
)

// Find adds the risk privilege to each change by which a subject gains rights, or pods gain more access to their nodes.
func Find(set *change.Set) {
	allGrants, touchesRBAC := sync.OnceValue(func() *grants { return findGrants(set) }), false
	goneWorkloads := slices.DeleteFunc(slices.Clone(set.Changes), func(c *change.Change) bool {
		return c.Pair.After.Object != nil || !set.Kinds.IsWorkload(c.ID.GroupKind)
	})
	for _, c := range set.Changes {
		kind := c.ID.GroupKind
		if !c.TakesPlace() || c.Pair.After.Object == nil {
			continue
		}
		touchesRBAC = touchesRBAC || isRole(kind) || isBinding(kind)
		for _, gain := range gainsBySetting(kind, match.NodeOf(c.Pair.Before.Object), c.Applied.Node()) {
			c.Raise(gain)
		}
		if !set.Kinds.IsWorkload(kind) {
			continue
		}
		before, after := podSpecs(set, c.Pair.Before.Object), podSpecs(set, c.Applied)
		for i := range min(len(before), len(after)) {
			if was, is := accountIn(before[i], c.ID.Namespace), accountIn(after[i], c.ID.Namespace); was != is {
				allGrants().weighAccounts(c, was, is)
			}
		}
		weighHostAccess(set, c, before, after, goneWorkloads)
	}
	if touchesRBAC {
		allGrants().raiseGrants()
	}
}

func podSpecs(set *change.Set, workload *manifest.Object) (specs []*manifest.Node) {
	if workload == nil {
		return nil
	}
	for _, pods := range set.Kinds.PodTemplates(workload) {
		specs = append(specs, pods.Spec.Node())
	}
	return specs
}

func accountIn(podSpec *manifest.Node, namespace string) subject {
	return accountNamed(namespace, cmp.Or(reference.AccountOf(podSpec).Text(), "default"))
}

func weighHostAccess(set *change.Set, c *change.Change, before, after []*manifest.Node, goneWorkloads []*change.Change) {
	gains := hostGains(before, after)
	if len(gains) > 0 && c.Pair.Before.Object == nil {
		for _, gone := range goneWorkloads {
			if maySucceed(c.Pair, gone.Pair) {
				before = append(before, podSpecs(set, gone.Pair.Before.Object)...)
			}
		}
		gains = hostGains(before, after)
	} else if becomesRoot(before, after) {
		gains = append(gains, "the user root")
	}
	if len(gains) > 0 {
		c.Raise(effect.Harm{Risk: effect.Privilege, Cause: "its pods gain " + strings.Join(gains, ", "), Remedy: "leave out what they can do without"})
	}
}
