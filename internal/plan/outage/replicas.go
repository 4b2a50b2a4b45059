package outage

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/controllers"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/plan/rolling"
	"github.com/kascade/kascade/internal/reference"
)

// autoscaler is a HorizontalPodAutoscaler or a KEDA ScaledObject.
type autoscaler struct {
	of          *match.Pair
	least, most int
}

// readAutoscaler reads the bounds of an autoscaler. It returns nil if the object is not an autoscaler, or a bound is not a
// number.
func readAutoscaler(p *match.Pair, object *manifest.Object) *autoscaler {
	bound := func(key string, byDefault int) *int {
		if value := object.Node().Get("spec", key); value.Kind() != manifest.Null {
			return rolling.Count(value)
		}
		return &byDefault
	}
	var least, most *int
	switch p.ID.GroupKind {
	case kinds.HorizontalPodAutoscaler:
		least, most = bound("minReplicas", 1), rolling.Count(object.Node().Get("spec", "maxReplicas"))
	case kinds.ScaledObject:
		least, most = bound("minReplicaCount", 0), bound("maxReplicaCount", controllers.KEDAMaxReplicas)
		if paused, err := strconv.Atoi(object.Annotation(controllers.KEDAPausedReplicas)); err == nil {
			least, most = &paused, &paused
		}
	}
	if least == nil || most == nil {
		return nil
	}
	return &autoscaler{p, *least, *most}
}

// wakes reports whether the autoscaler scales a workload up from 0, which only KEDA does. A HorizontalPodAutoscaler takes 0
// to mean "switched off". It is false for a nil autoscaler.
func (a *autoscaler) wakes() bool {
	return a != nil && a.of.ID.GroupKind == kinds.ScaledObject && a.most > 0
}

func (s *Surroundings) autoscalerOf(graph *reference.Graph[*match.Pair], workload *match.Pair) *autoscaler {
	for _, l := range graph.LinksTo(workload.ID) {
		if found := readAutoscaler(l.From.Site, l.From.Object); found != nil && s.areTogether(workload, l.From.Site) {
			return found
		}
	}
	return nil
}

// staysAtZero reports whether a workload is scaled to 0 and will get no pods. It is false if KEDA can scale the workload up,
// or if an Argo Rollout makes pods from its template.
func (s *Surroundings) staysAtZero(graph func() *reference.Graph[*match.Pair], p *match.Pair, workload *manifest.Object) bool {
	count := s.ReplicasOf(workload)
	return count != nil && *count == 0 && len(s.rollouts[p]) == 0 && !s.autoscalerOf(graph(), p).wakes()
}

// addResetCounts adds a change for `replicas: 1` being added to or removed from an autoscaled workload. For other workloads
// that edit changes nothing, since 1 is the default. For an autoscaled workload, the apply overwrites the count that the
// autoscaler has set.
func (s *Surroundings) addResetCounts(passOver func(*change.Change) bool) {
	for _, p := range s.Pairs {
		if p.Local || !p.Stays() || p.Before.Object == p.After.Object || !s.defaultsToOne(p.ID.GroupKind) || !s.keepsPodsRunning(p.ID.GroupKind) {
			continue
		}
		from, to := s.ReplicasOf(p.Before.Object), s.ReplicasOf(p.After.Object)
		if (from == nil) == (to == nil) || *cmp.Or(from, to) != 1 || s.autoscalerOf(s.before(), p) == nil {
			continue
		}
		path, c := s.Kinds.ReplicasPath(p.ID.GroupKind), s.ChangeOf(p)
		if c == nil {
			c = s.ChangeFor(p)
			passOver(c)
		}
		if !slices.ContainsFunc(c.Fields, func(f change.Field) bool { return f.Under(path) }) {
			count := fields.At(s.Kinds.ReplicasOf(p.Before.Object), s.Kinds.ReplicasOf(p.After.Object), strings.Split(path, ".")...)
			c.Fields = append(c.Fields, change.Field{Change: count, Decisive: c.Effect == effect.Update})
		}
	}
}

// isSharp reports whether a drop takes more than half of the replicas. isWritten means that the manifest states the new
// count, so the drop is likely meant. Such a drop is sharp only if it also takes at least three replicas.
func isSharp(from, to int, isWritten bool) bool {
	const several = 3
	return 2*to < from && (!isWritten || from-to >= several)
}

// checkReplicas finds a sharp drop in the replicas of a workload.
func (s *Surroundings) checkReplicas(c *change.Change) {
	p := c.Pair
	if p.After.Object == nil {
		return
	}
	if scaler := readAutoscaler(p, c.Applied); scaler != nil {
		s.checkBounds(c, scaler)
		return
	}
	if !p.Stays() || !s.keepsPodsRunning(p.ID.GroupKind) || len(s.rollouts[p]) > 0 || !s.WritesReplicas(c) {
		return
	}
	from, to := s.ReplicasOf(p.Before.Object), s.ReplicasOf(c.Applied)
	wasScaled, isScaled := s.autoscalerOf(s.before(), p), s.autoscalerOf(s.after(), p)
	isRemoved := s.Kinds.ReplicasOf(c.Applied).Kind() == manifest.Null
	switch {
	case isRemoved && from != nil && s.defaultsToOne(p.ID.GroupKind):
		s.checkRemovedCount(c, *from, wasScaled, isScaled)
	case to == nil:
	case wasScaled != nil && isSharp(wasScaled.least, *to, true), wasScaled == nil && from != nil && isSharp(*from, *to, true):
		if wasScaled != nil {
			from = &wasScaled.least
		}
		harm := effect.Harm{Risk: effect.Outage, Cause: describeDrop(*from, *to), Remedy: "lower the count in steps, unless the load has gone"}
		if isScaled != nil && isScaled.least > *to && (*to > 0 || isScaled.wakes()) {
			harm.Cause, harm.Remedy = harm.Cause+" until "+isScaled.of.Name()+" acts", "keep the count at or above the autoscaler's minimum"
		}
		s.raiseDrop(c, p, harm)
	}
}

func (s *Surroundings) defaultsToOne(kind manifest.GroupKind) bool {
	return kind.Group == "" || kind.Group == kinds.Deployment.Group || kind == kinds.Rollout || kind.Group == "apps.kruise.io"
}

// checkRemovedCount handles an edit that removes replicas from the manifest. A client-side apply then resets the count to 1.
// A server-side apply resets it too, unless an autoscaler has changed the field and so owns it.
func (s *Surroundings) checkRemovedCount(c *change.Change, from int, wasScaled, isScaled *autoscaler) {
	if wasScaled != nil {
		from = min(max(from, wasScaled.least), wasScaled.most)
	}
	isServerSide := c.Pair.After.In.AppliesServerSide(c.Pair.After.Object)
	harm := effect.Harm{Risk: effect.Outage, Cause: "replicas is removed and so reset, and " + describeDrop(from, 1), Remedy: "keep replicas in the manifest"}
	if isScaled != nil {
		harm.Cause += " until " + isScaled.of.Name() + " acts"
		harm.Remedy = "first take replicas out of the live object's record, with kubectl apply edit-last-applied"
		if isServerSide || c.Pair.After.In.Policy != nil && c.Pair.After.In.Policy.Release != "" {
			harm.Remedy = "remove replicas in a later change, once the autoscaler has set it under server-side apply"
		}
	}
	switch {
	case from <= 1:
	case isServerSide && wasScaled != nil:
		c.Note("the count stays if " + wasScaled.of.Name() + " was the last to change it, and else falls to 1 until that acts")
	case isSharp(from, 1, false):
		s.raiseDrop(c, c.Pair, harm)
	default:
		c.Note(harm.Cause)
	}
}

// checkBounds finds an autoscaler whose new maximum is far below the number of replicas that its workload had.
func (s *Surroundings) checkBounds(c *change.Change, scaler *autoscaler) {
	for _, l := range reference.LinksOf(s.Kinds, memberOf(c.Pair, c.Applied)) {
		for _, target := range s.before().Supplies(l.Target) {
			workload := target.From.Site
			if !workload.Stays() || !s.areTogether(c.Pair, workload) {
				continue
			}
			from := s.ReplicasOf(workload.Before.Object)
			if earlier := s.autoscalerOf(s.before(), workload); earlier != nil {
				from = &earlier.least
			}
			if from != nil && isSharp(*from, scaler.most, true) {
				s.raiseDrop(c, workload, effect.Harm{
					Risk: effect.Outage, Cause: fmt.Sprintf("it allows no more than %d, so %s", scaler.most, describeDrop(*from, scaler.most)),
					Affected: []manifest.ID{workload.ID}, Remedy: "lower the maximum in steps, unless the load has gone",
				})
			}
		}
	}
}

func describeDrop(from, to int) string { return fmt.Sprintf("%d replicas fall to %d", from, to) }

// raiseDrop adds a harm for a drop in replicas, and lists the Services that select the workload as affected. It adds nothing
// if one of those Services gains other pods, as in a move from blue to green.
func (s *Surroundings) raiseDrop(c *change.Change, workload *match.Pair, harm effect.Harm) {
	for _, found := range s.selecting(workload) {
		if found.of.ID.GroupKind != kinds.Service {
			continue
		}
		if slices.ContainsFunc(found.has, func(pods podSet) bool { return s.grows(pods) || found.isEdited && !found.hadPodsOf(pods.of) }) {
			return
		}
		harm.Affected = append(harm.Affected, found.of.ID)
	}
	// If the workload has no pod left and the change already has an outage, such as a Service with no endpoints, a
	// second harm would only repeat that outage.
	if !slices.Contains(c.Risks(), effect.Outage) || len(s.runningAfter(workload)) > 0 {
		c.Raise(harm)
	}
}

func (s *Surroundings) grows(pods podSet) bool {
	if pods.of.Before.Object == nil {
		return true
	}
	from, to := s.ReplicasOf(pods.of.Before.Object), s.ReplicasOf(s.Live(pods.of))
	return from != nil && to != nil && *to > *from
}
