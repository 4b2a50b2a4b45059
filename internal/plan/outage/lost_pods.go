package outage

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/podindex"
	"github.com/kascade/kascade/internal/reference"
)

// checkSelectors finds the selectors that lose their last pod, by an edit to themselves or to the pods.
func (s *Surroundings) checkSelectors(c *change.Change) {
	p := c.Pair
	if p.Before.Object == nil {
		return
	}
	if slices.ContainsFunc(c.Fields, func(f change.Field) bool {
		return f.Under("spec.selector", "spec.ports") || slices.Contains(f.Path, manifest.Key("affinity"))
	}) {
		for _, found := range s.selectionsOf(p) {
			s.checkSelection(c, found)
		}
	}
	before := s.runningBefore(p)
	if len(before) == 0 {
		return
	}
	// If the workload has no pod left, every selector is checked. Lost labels alone would miss a selector on a label that
	// the controller adds to the pods.
	if after := s.runningAfter(p); len(after) == 0 || s.isAskedFor(p.ID.Namespace, reference.LostLabels(before, after)) {
		for _, found := range s.selecting(p) {
			if found.of != p {
				s.checkSelection(c, found)
			}
		}
	}
}

// checkSelection reports the pods or ports that a [selection] loses. The change c is either to the object that has the
// selector, or to a workload that it selects.
func (s *Surroundings) checkSelection(c *change.Change, found *selection) {
	p := found.of
	switch {
	case len(found.has) > 0:
		s.checkTargetPorts(c, found)
	case found.isEdited != (c.Pair == p):
		// The loss is reported only once: on the selecting object if its selector is edited, and otherwise on the workload.
	case placeholder.IsInName(kinds.Signature(found.requirements)) || s.mayMatchOperands(found):
	default:
		s.tellOfLostPods(c, found)
	}
}

// operandScope is the key under which mayMatchOperands caches an index of operands. Operands are the pods that an operator
// makes for a custom resource.
type operandScope struct {
	namespace string
	site      site
	isEdited  bool
}

// mayMatchOperands reports whether a selection may newly match pods that an operator makes. For the match to be new, either
// the selector or the operator's custom resource must change.
func (s *Surroundings) mayMatchOperands(found *selection) bool {
	p := found.of
	scope := operandScope{p.ID.Namespace, s.siteOf(p), found.isEdited}
	if s.operands[scope] == nil {
		index := podindex.New(s.Kinds)
		index.Add("", s.Live(p), nil)
		for _, m := range s.after().MayMakeIn(scope.namespace) {
			if len(s.Kinds.PodTemplates(m.Object)) == 0 && (found.isEdited || s.ChangeOf(m.Site) != nil) && s.mayBeTogether(p, m.Site) {
				index.AddOther("", m.Object)
			}
		}
		s.operands[scope] = index
	}
	return !s.operands[scope].SelectsNothing([]string{""}, found.requirements)
}

func (s *Surroundings) tellOfLostPods(c *change.Change, found *selection) {
	p := found.of
	harm := effect.Harm{Risk: effect.Outage, Affected: []manifest.ID{p.ID}}
	switch {
	case c.Pair == p:
		harm.Cause, harm.Remedy = "its selector no longer matches any pod", "give the pods the new labels first, or keep the old selector"
		harm.Affected = nil
		for _, pods := range found.had {
			harm.Affected = append(harm.Affected, pods.of.ID)
		}
	case s.Live(c.Pair) == nil:
		harm.Cause, harm.Remedy = "its pods are the last that "+p.Name()+" selects", "delete that too, or give it other pods"
	case len(s.runningAfter(c.Pair)) == 0:
		harm.Cause, harm.Remedy = "it is scaled to 0, and its pods are the last that "+p.Name()+" selects", "keep a replica, unless it is meant to be off"
	default:
		harm.Cause, harm.Remedy = "its new pods lack a label that "+p.Name()+" selects", "keep the label until the selector has changed"
	}
	switch {
	case p.ID.GroupKind == kinds.PodDisruptionBudget:
		if c.Pair == p || len(s.runningAfter(c.Pair)) > 0 {
			c.Note(harm.Cause + ", so the budget protects nothing")
		}
		return
	case p.ID.GroupKind == kinds.Service:
		harm.Cause += ", so the Service has no endpoints left"
		harm.Affected = append(harm.Affected, s.routesTo(p)...)
	case s.isIdle(p, s.Live(p)):
		return
	default:
		harm.Cause += ", so the pods that must run beside them stay pending"
		s.stalled[p] = true
	}
	if other := s.blindSpotAt(p, p.ID.Namespace, !found.isEdited); other != "" {
		c.Note(harm.Cause + ", unless " + other + " makes such pods")
		return
	}
	c.Raise(harm)
}

// routesTo returns the objects that send requests to a Service.
func (s *Surroundings) routesTo(service *match.Pair) (ids []manifest.ID) {
	for _, l := range s.after().LinksTo(service.ID) {
		if !l.Need.OfPods && s.areTogether(service, l.From.Site) {
			ids = append(ids, l.From.ID)
		}
	}
	return ids
}
