package outage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
)

// checkCycle finds a new entry of dependsOn that makes Flux Kustomizations wait for one another.
func (s *Surroundings) checkCycle(c *change.Change) {
	p := c.Pair
	if p.ID.GroupKind != kinds.FluxKustomization || p.After.Object == nil {
		return
	}
	old, seen := awaitedBy(p.Before.Object, p.ID), map[*match.Pair]bool{}
	// wayBack returns the names of the Kustomizations that lead from id to p, or nil if none do.
	var wayBack func(id manifest.ID) []string
	wayBack = func(id manifest.ID) []string {
		for _, found := range s.after().Supplies(id) {
			q := found.From.Site
			if q == p {
				return []string{id.Name}
			}
			if seen[q] || found.Made || !s.areTogether(p, q) || sourceOf(found.From.Object, id) != sourceOf(p.After.Object, p.ID) {
				continue
			}
			seen[q] = true
			for _, next := range awaitedBy(found.From.Object, id) {
				if rest := wayBack(next); rest != nil {
					return append([]string{id.Name}, rest...)
				}
			}
		}
		return nil
	}
	for _, id := range awaitedBy(p.After.Object, p.ID) {
		if slices.Contains(old, id) {
			continue
		}
		if names := wayBack(id); names != nil {
			c.Raise(effect.Harm{
				Risk: effect.Outage, Cause: "its dependsOn forms a cycle (" + p.ID.Name + " → " + strings.Join(names, " → ") + "), so none of these applies another revision",
				Remedy: "remove one of those dependsOn entries",
			})
			return
		}
	}
}

// awaitedBy returns the entries of a Kustomization's dependsOn, except those whose readyExpr may replace Flux's own check.
// The Kustomization may be nil.
func awaitedBy(kustomization *manifest.Object, id manifest.ID) (awaited []manifest.ID) {
	if kustomization == nil {
		return nil
	}
	for _, entry := range kustomization.Node().Get("spec", "dependsOn").Items() {
		if entry.Get("readyExpr").Text() == "" {
			namespace := cmp.Or(entry.Get("namespace").Text(), id.Namespace)
			awaited = append(awaited, manifest.ID{GroupKind: id.GroupKind, Namespace: namespace, Name: entry.Get("name").Text()})
		}
	}
	return awaited
}

// sourceOf returns a Kustomization's source. A cycle is sure to hang only among Kustomizations with one source, since Flux
// then waits until a dependency has applied the same revision. Otherwise a dependency that is already ready is enough.
func sourceOf(kustomization *manifest.Object, id manifest.ID) manifest.ID {
	return kinds.FluxSourceOf(kustomization.Node().Get("spec", "sourceRef"), id.Namespace)
}
