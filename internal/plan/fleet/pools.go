package fleet

import (
	"maps"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/consumers"
	"github.com/kascade/kascade/internal/plan/controllers"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/plan/rolling"
)

// AssessPools finds the edits that replace the machines of another object, a NodePool or a MachinePool. An example is a new
// proxy in a HostedCluster. A pool rolls only once, so its machines are counted under the first change that reaches them.
func (f *Fleet) AssessPools(configEdits []*consumers.ConfigEdit) {
	counted := map[*match.Pair]bool{}
	for _, c := range f.Changes {
		if c.Effect == effect.Rejected || c.Effect == effect.Delete {
			continue
		}
		f.rollOutNodePools(c, counted)
		f.rollOutMachinePool(c, counted)
	}
	for _, config := range configEdits {
		f.rollOutContent(config, counted)
	}
}

// replacePools gives a change the effect replace-machines, and counts the pools' machines under it. It skips a pool whose
// machines another change already counts.
func (f *Fleet) replacePools(c *change.Change, changed []fields.Change, pools []*match.Pair, counted map[*match.Pair]bool) {
	var counts []*int
	for _, pool := range pools {
		if own := f.ChangeOf(pool); !counted[pool] && (own == nil || own.Effect != effect.ReplaceMachines) {
			counted[pool], counts = true, append(counts, rolling.SpecReplicas(pool.After.Object))
		}
	}
	if (len(counts) > 0 || len(pools) == 0) && c.DecideLate(effect.ReplaceMachines, changed) && len(counts) > 0 {
		c.Machines = rolling.Total(counts)
	}
}

func (f *Fleet) rollOutMachinePool(c *change.Change, counted map[*match.Pair]bool) {
	if rules := c.Outcomes.Of(controllers.ReplacesPoolMachines); len(rules) > 0 {
		pools := f.pools[c.Pair]
		f.replacePools(c, rules.Fields(), pools, counted)
		for _, pool := range pools {
			c.Note("the provider replaces the machines of " + pool.Name())
		}
	}
}

func (f *Fleet) rollOutNodePools(c *change.Change, counted map[*match.Pair]bool) {
	rules := c.Outcomes.Of(controllers.ReconfiguresNodePools, controllers.ReplacesNodePools)
	if len(rules) == 0 {
		return
	}
	inPlaceToo := len(rules.Of(controllers.ReconfiguresNodePools)) > 0
	if pools, rolls := f.nodePoolsOf(c.Pair, inPlaceToo); rolls {
		f.replacePools(c, rules.Fields(), pools, counted)
		noteNodePools(c, pools)
		c.Tell(rules)
	}
}

// nodePoolsOf returns the pools that roll out for an edit to a NodePool or HostedCluster, and whether any pool does. For a
// cluster with no pool in the input, rolls can still be true, since its pools are most likely defined elsewhere.
func (f *Fleet) nodePoolsOf(p *match.Pair, inPlaceToo bool) (pools []*match.Pair, rolls bool) {
	all := f.pools[p]
	if p.ID.GroupKind == kinds.NodePool {
		all = []*match.Pair{p}
	}
	pools = slices.DeleteFunc(slices.Clone(all), func(pool *match.Pair) bool {
		node := pool.After.Object.Node()
		return !controllers.HasMachines(node) || !inPlaceToo && controllers.UpdatesInPlace(node)
	})
	return pools, len(pools) > 0 || len(all) == 0 && controllers.HasMachines(p.After.Object.Node())
}

// noteNodePools says what becomes of each pool's machines.
func noteNodePools(c *change.Change, pools []*match.Pair) {
	if len(pools) == 0 {
		c.Note("HyperShift rolls this out to every NodePool of the cluster; none is in the input")
	}
	byFate := map[string][]string{}
	for _, pool := range pools {
		node := pool.After.Object.Node()
		fate := "HyperShift replaces every machine of %"
		switch {
		case controllers.UpdatesInPlace(node):
			fate = "HyperShift updates % in place: each machine is drained and rebooted"
		case replacesOnDelete(node):
			fate = "HyperShift replaces each machine of % when it is deleted"
		}
		if pausesMachines(node) {
			fate += ", once the pool is resumed"
		}
		byFate[fate] = append(byFate[fate], pool.Name())
	}
	for _, fate := range slices.Sorted(maps.Keys(byFate)) {
		c.Note(strings.Replace(fate, "%", phrase.ListSome(byFate[fate]), 1))
	}
}

// rollOutContent gives the effect replace-machines to a ConfigMap or Secret whose new data NodePools roll out.
func (f *Fleet) rollOutContent(config *consumers.ConfigEdit, counted map[*match.Pair]bool) {
	var pools []*match.Pair
	anyRolls := false
	for _, reader := range config.Rolls {
		more, rolls := f.nodePoolsOf(reader, true)
		pools = append(pools, slices.DeleteFunc(more, func(pool *match.Pair) bool { return slices.Contains(pools, pool) })...)
		anyRolls = anyRolls || rolls
	}
	if anyRolls {
		f.replacePools(config.Change, config.Outcomes.Fields(), pools, counted)
		noteNodePools(config.Change, pools)
		config.Tell(config.Outcomes)
	}
}
