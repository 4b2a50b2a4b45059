// Package consumers finds who reads a ConfigMap or Secret whose data changes, and whether they get the new data.
package consumers

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/reloader"
)

// Config holds the edits to ConfigMaps and Secrets among a set of changes.
type Config struct {
	*change.Set
	Edits []*ConfigEdit
}

// ConfigEdit is an edit to the data of a ConfigMap or Secret. It may also be an edit to a generator, which is an object such
// as a SealedSecret from which a controller makes a ConfigMap or Secret.
type ConfigEdit struct {
	*change.Change
	// keys has the data keys that change. It is empty for a generator, since only the generator's controller knows the keys.
	keys map[string]bool
	// Consumers are the workloads that read a part of the data that changes.
	Consumers []*match.Pair
	// Rolls are the NodePools and HostedClusters that roll the new data out to their machines.
	Rolls []*match.Pair
	// reloaded are the consumers that Reloader restarts or runs because of this edit.
	reloaded []*match.Pair
	// used is set if anything refers to the object.
	used bool
}

// configTarget is one ConfigMap or Secret that an edit changes.
type configTarget struct {
	*ConfigEdit
	// affects reports whether the edit changes the keys that a pod reads through the given use.
	affects func(*kinds.ConfigUse) bool
}

// configTargets has the targets by ID. The ID has no namespace if a generator writes the target to every namespace.
type configTargets map[manifest.ID]*namesakes

// namesakes holds all the targets that share one ID. There can be several, since each overlay or cluster may define its own.
type namesakes struct {
	// edited has the distinct IDs of the edited objects: the ConfigMap or Secret itself, or the generators that make it.
	edited []manifest.ID
	byEdit map[*match.Pair][]configTarget
}

func (t configTargets) add(id manifest.ID, target configTarget) {
	if t[id] == nil {
		t[id] = &namesakes{byEdit: map[*match.Pair][]configTarget{}}
	}
	all := t[id]
	if !slices.Contains(all.edited, target.ID) {
		all.edited = append(all.edited, target.ID)
	}
	all.byEdit[target.Pair] = append(all.byEdit[target.Pair], target)
}

// beside returns the targets that a consumer reads. If an edited object is defined several times, only the definition that
// [match.Index.Find] picks for the consumer counts.
func (x *Config) beside(consumer match.Definition, all *namesakes) (targets []configTarget) {
	if all == nil {
		return nil
	}
	for _, id := range all.edited {
		targets = append(targets, all.byEdit[x.Find(consumer, id)]...)
	}
	return targets
}

// Find returns the edits to ConfigMaps and Secrets, each with the workloads that read the edited data.
func Find(set *change.Set) *Config {
	config := &Config{Set: set}
	config.Edits = config.findEdits()
	return config
}

func (x *Config) findEdits() []*ConfigEdit {
	var edits []*ConfigEdit
	inOneNamespace, everywhere := configTargets{}, configTargets{}
	for _, c := range x.Changes {
		// A Helm or Argo CD hook is skipped if it shares its name with another object. That object usually replaces the
		// hook before any pod reads it. Pair.Hook is "" for all other hooks, so their edits do count.
		if c.Effect != effect.Update || c.Unapplied || c.Pair.Hook != "" || !c.Pair.Stays() {
			continue
		}
		edit := &ConfigEdit{Change: c, keys: changedKeys(c)}
		if len(edit.keys) > 0 {
			inOneNamespace.add(c.ID, configTarget{edit, edit.affects})
		}
		if x.addGenerated(edit, inOneNamespace, everywhere) || len(edit.keys) > 0 {
			edits = append(edits, edit)
		}
	}
	byNamespace, byName := map[string][]manifest.ID{}, map[manifest.ID][]manifest.ID{}
	for _, id := range slices.SortedFunc(maps.Keys(inOneNamespace), manifest.ID.Compare) {
		byNamespace[id.Namespace] = append(byNamespace[id.Namespace], id)
		byName[id.WithoutNamespace()] = append(byName[id.WithoutNamespace()], id)
	}
	copied := slices.SortedFunc(maps.Keys(everywhere), manifest.ID.Compare)
	for _, p := range x.Pairs {
		if len(edits) > 0 && !p.Local && p.After.Object != nil {
			edited := x.editedFor(p, inOneNamespace, everywhere)
			x.addConsumer(p, edited)
			x.doubtUnplaced(p, inOneNamespace, byName)
			for _, pods := range x.Kinds.PodTemplates(cmp.Or(x.Live(p), p.After.Object)) {
				if reloader.IsAskedBy(pods) {
					x.addReloaded(p, pods, edited, byNamespace[p.ID.Namespace], copied)
				}
			}
		}
	}
	return edits
}

func changedKeys(c *change.Change) map[string]bool {
	if c.ID.GroupKind != kinds.ConfigMap && c.ID.GroupKind != kinds.Secret {
		return nil
	}
	keys := map[string]bool{}
	for _, field := range c.Fields {
		if field.Decisive && !field.Ineffective && field.Under("data", "binaryData") {
			keys[field.Key()] = true
		}
	}
	return keys
}

func (c *ConfigEdit) affects(use *kinds.ConfigUse) bool {
	return use.Whole || c.keys[fields.HiddenKeys] || slices.ContainsFunc(use.Keys, func(key string) bool { return c.keys[key] })
}

// addGenerated adds a target for each ConfigMap or Secret whose data a generator's edit changes. It reports whether it added
// any.
func (x *Config) addGenerated(edit *ConfigEdit, inOneNamespace, everywhere configTargets) (added bool) {
	earlier := x.Kinds.Generated(edit.Pair.Before.Object)
	for _, after := range x.Kinds.Generated(edit.Applied) {
		id := x.Resolve(edit.Pair.After, after.ID)
		at := slices.IndexFunc(earlier, func(before kinds.Generated) bool { return x.Resolve(edit.Pair.Before, before.ID) == id })
		affects := func(use *kinds.ConfigUse) bool { return earlier[at].Spec(use).Digest() != after.Spec(use).Digest() }
		if at < 0 || !affects(&kinds.ConfigUse{Whole: true}) {
			continue
		}
		targets := inOneNamespace
		if after.Everywhere {
			targets, id = everywhere, after.ID
		}
		targets.add(id, configTarget{edit, affects})
		added = true
	}
	return added
}

// configLookup returns the edits to a ConfigMap or Secret, given its kind and name. Each lookup resolves names for one
// referring object.
type configLookup func(kind manifest.GroupKind, name string) []configTarget

func (x *Config) editedFor(p *match.Pair, inOneNamespace, everywhere configTargets) configLookup {
	return func(kind manifest.GroupKind, name string) []configTarget {
		id := manifest.ID{GroupKind: kind, Namespace: p.ID.Namespace, Name: name}
		targets := x.beside(p.After, inOneNamespace[id])
		if len(targets) == 0 && x.Find(p.After, id) == nil {
			return x.beside(p.After, everywhere[id.WithoutNamespace()])
		}
		return targets
	}
}

// addConsumer records an object as a consumer on the edit of each ConfigMap or Secret that the object reads.
func (x *Config) addConsumer(p *match.Pair, edited configLookup) {
	for _, pods := range x.Kinds.PodTemplates(p.After.Object) {
		for _, use := range x.Kinds.ConfigUses(pods) {
			for _, target := range edited(use.Kind, use.Name) {
				target.addUse(p, use)
			}
		}
	}
	addHyperShiftUses(p, edited)
}

func (t configTarget) addUse(workload *match.Pair, use *kinds.ConfigUse) {
	t.used = true
	if t.affects(use) {
		t.Consumers = appendOnce(t.Consumers, workload)
	}
}

// appendOnce appends a workload unless the list has it. Workloads are handled one after another, so only the last item needs
// a check.
func appendOnce(workloads []*match.Pair, workload *match.Pair) []*match.Pair {
	if len(workloads) > 0 && workloads[len(workloads)-1] == workload {
		return workloads
	}
	return append(workloads, workload)
}
