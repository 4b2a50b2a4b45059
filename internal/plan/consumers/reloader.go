package consumers

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/plan/restart"
	"github.com/kascade/kascade/internal/plan/rolling"
	"github.com/kascade/kascade/internal/reloader"
)

// addReloaded records a workload on each edit for which Stakater's Reloader restarts or runs the workload. The argument all
// lists the edited objects in the workload's namespace, and the edited objects that are copied to every namespace.
func (x *Config) addReloaded(p *match.Pair, pods kinds.Template, edited configLookup, all ...[]manifest.ID) {
	uses := x.Kinds.MountedConfigUses(pods)
	for _, kind := range []manifest.GroupKind{kinds.ConfigMap, kinds.Secret} {
		rule := reloader.RuleOf(pods, kind)
		check := func(of manifest.GroupKind, name string, isUsed bool) {
			if of != kind {
				return
			}
			for _, target := range edited(kind, name) {
				if rule.Covers(name, target.Pair.After.Object, isUsed) {
					target.used, target.reloaded, target.Consumers = true, appendOnce(target.reloaded, p), appendOnce(target.Consumers, p)
				}
			}
		}
		for _, use := range uses {
			check(use.Kind, use.Name, true)
		}
		if rule.HasList() {
			for _, id := range slices.Concat(all...) {
				check(id.GroupKind, id.Name, false)
			}
		}
	}
}

// Reload gives the effect restart to each workload that Reloader restarts, even if the workload's manifest is unchanged.
func (x *Config) Reload() {
	for _, config := range x.Edits {
		for _, p := range config.reloaded {
			if p.Before.Object == nil {
				continue
			}
			workload, c := x.Live(p).Node(), x.ChangeOf(p)
			switch count := x.ReplicasOf(x.Live(p)); {
			case count != nil && *count == 0:
			case c != nil && c.Effect == effect.Rejected:
				config.Note("Reloader still acts on " + p.Name() + " for this, although that workload's own edit is rejected")
			case c != nil && c.Effect.Compare(effect.Restart) <= 0:
			case p.ID.GroupKind == kinds.Job || p.ID.GroupKind == kinds.CronJob:
				config.Note("Reloader runs " + p.Name() + " at once for this")
			case rolling.KeepsOldPods(workload):
				config.Note("Reloader changes the template of " + p.Name() + " for this, but its rollout is held back")
			default:
				x.restartByReloader(p, config)
			}
		}
	}
}

func (x *Config) restartByReloader(p *match.Pair, config *ConfigEdit) {
	c := x.ChangeFor(p)
	if c.Unapplied {
		c.Applied = p.Before.Object // The pods restart, but the workload's own edit is still not applied.
	}
	c.Effect, c.Unapplied = effect.Restart, false
	for i := range c.Fields {
		c.Fields[i].Decisive = false
	}
	c.Note("Reloader restarts it, as " + config.Pair.Name() + " changes")
	restart.CountRollout(c, x.Kinds, c.Applied.Node())
}
