package outage

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/reference"
)

// mayBearOnReferences reports whether a change could break a reference. It is false if only labels change, or only a
// workload's annotations and images. Most edits are of that sort, so the graph of references often need not be built.
func (s *Surroundings) mayBearOnReferences(c *change.Change) bool {
	isWorkload := s.Kinds.IsWorkload(c.ID.GroupKind)
	return !c.Pair.Stays() || slices.ContainsFunc(c.Fields, func(f change.Field) bool {
		isCosmetic := f.Key() == "image" || slices.Contains(f.Path, manifest.Key("labels")) || slices.Contains(f.Path, manifest.Key("annotations"))
		return !f.Under("metadata.labels") && (!isWorkload || !isCosmetic)
	})
}

// checkLostTargets finds the references that a change breaks. A reference breaks if its target is deleted, or loses the key
// or port that is named. The target may also be made from the changed object, as a Secret is made from a Certificate.
func (s *Surroundings) checkLostTargets(c *change.Change) {
	p := c.Pair
	if p.Before.Object == nil || !s.mayBearOnReferences(c) {
		return
	}
	if p.ID.GroupKind == kinds.Namespace && p.After.Object == nil {
		s.checkLostNamespace(c)
	}
	var remaining []supply
	if p.After.Object != nil {
		remaining = reference.SuppliesOf(s.Kinds, memberOf(p, c.Applied))
	}
	for _, old := range reference.SuppliesOf(s.Kinds, memberOf(p, p.Before.Object)) {
		at := slices.IndexFunc(remaining, func(now supply) bool { return now.ID == old.ID })
		if at >= 0 && keepsParts(old, remaining[at]) {
			continue
		}
		for _, l := range s.after().LinksTo(old.ID) {
			// If the whole target goes, that is reported once, and not again for each key or port.
			whole := l
			whole.Part = kinds.Part{}
			if old.Has(l.Part) && s.isLeftWithout(l, old) && (l.Part == whole.Part || !s.isLeftWithout(whole, old)) {
				s.tellOfLoss(c, l, old)
			}
		}
		s.noteUnplacedUsers(c, old)
	}
}

// noteUnplacedUsers adds a note for each reference that the change breaks only if objects with no namespace land in a
// certain one. An example is a deleted Secret in the namespace shop, and a Deployment with no namespace that reads it.
func (s *Surroundings) noteUnplacedUsers(c *change.Change, old supply) {
	for _, l := range s.after().PossibleLinksTo(old.ID) {
		if !old.Outlives && old.Has(l.Part) && s.isLeftWithout(l, old) {
			namespace := cmp.Or(old.ID.Namespace, l.Target.Namespace)
			c.Note(fmt.Sprintf("if objects with no namespace land in %s, %s for %s; pass --namespace %[1]s", namespace, l.Need.Failure, l.From.Site.Name()))
		}
	}
}

// keepsParts reports whether an object surely keeps all its parts, such as its keys or ports. An empty list of parts needs
// its own test, because Has takes an empty list to mean that the parts are not known.
func keepsParts(old, now supply) bool {
	return len(old.Parts) == 0 || len(now.Parts) > 0 && !slices.ContainsFunc(old.Parts, func(part kinds.Part) bool { return !now.Has(part) })
}

// isLeftWithout reports whether the change removes a reference's target, and nothing else provides that target afterwards.
func (s *Surroundings) isLeftWithout(l link, old supply) bool {
	from := l.From.Site
	if !s.areTogether(from, old.From.Site) || !s.isInForce(l) {
		return false
	}
	return !slices.ContainsFunc(s.after().Supplies(l.Target), func(now supply) bool {
		// An object with no data counts as having every key, since a controller may fill it in. The exception is an object
		// whose data this change removes.
		isEmptied := now.From.Site == old.From.Site && !now.Made && l.Part.Kind == kinds.DataKey && kinds.HasNoData(now.From.Object)
		return now.Has(l.Part) && !isEmptied && s.mayBeTogether(from, now.From.Site)
	})
}

// isInForce reports whether a reference still matters after the change. It does not matter if the referring object is
// removed, or if only pods need the target and the workload will make none.
func (s *Surroundings) isInForce(l link) bool {
	from := l.From.Site
	return from.After.Object != nil && (!l.Need.OfPods || !s.isIdle(from, l.From.Object))
}

func (s *Surroundings) tellOfLoss(c *change.Change, l link, old supply) {
	from, subject := l.From.Site, "it"
	if old.Made {
		subject = "its " + reference.Describe(old.ID)
	}
	loss, kept := subject+" is deleted while still in use", "it"
	if l.Part != (kinds.Part{}) {
		verb := subject + " loses"
		if !c.Pair.Stays() {
			verb = "what takes its place lacks"
		}
		loss, kept = fmt.Sprintf("%s the %s, which is still in use", verb, reference.DescribePart(l.Part)), "the "+string(l.Part.Kind)
	}
	switch heir := s.heirOf(from, l.Target); {
	case old.Outlives && l.Part == kinds.Part{}:
		if from != c.Pair {
			c.Note(fmt.Sprintf("%s stays in the cluster and is no longer renewed, while %s still uses it", subject, from.Name()))
		}
	case heir != "":
		c.Note(fmt.Sprintf("%s; unless %s now provides that, %s for %s", loss, heir, l.Need.Failure, from.Name()))
	case s.keepsStringData(c.Pair, l.Part):
		c.Note(fmt.Sprintf("%s still uses the %s; once the Secret is made anew, %s", from.Name(), reference.DescribePart(l.Part), l.Need.Failure))
	default:
		isGrave := l.Need.Gravity == kinds.Grave || l.Need.Gravity == kinds.GraveIfRenamed && s.isRenamed(c.Pair)
		s.tell(c, l, isGrave, loss, "keep "+kept+", or change what names it in the same commit")
	}
}

// tell reports a broken reference on a change. It raises an outage if isGrave is set, and otherwise adds a note.
func (s *Surroundings) tell(c *change.Change, l link, isGrave bool, problem, remedy string) {
	from := l.From.Site
	harm := effect.Harm{Risk: effect.Outage, Cause: problem + ", so " + l.Need.Failure, Remedy: remedy}
	if from != c.Pair {
		harm.Affected = []manifest.ID{from.ID}
	}
	switch {
	case isGrave:
		c.Raise(harm)
		s.stalled[from] = s.stalled[from] || l.Need.OfPods
	case from != c.Pair:
		c.Note(harm.Cause + " for " + from.Name())
	default:
		c.Note(harm.Cause)
	}
}

// heirOf returns the name of a changed object or [blindSpot] that may provide a lost target from now on, or "".
func (s *Surroundings) heirOf(from *match.Pair, target manifest.ID) string {
	maker := s.after().MakerOf(target, func(m *member) bool { return s.ChangeOf(m.Site) != nil && s.mayBeTogether(from, m.Site) })
	if maker != nil {
		return maker.Site.Name()
	}
	// Skip a blind spot whose own Kustomization or HelmRelease refers to the lost target. For example, a HelmRelease that
	// reads its values from a deleted ConfigMap cannot be installed, so its chart cannot create that ConfigMap.
	users := s.after().LinksTo(target)
	return s.blindSpotWhere(from, target.Namespace, func(spot blindSpot) bool {
		return spot.changed && !slices.ContainsFunc(users, func(l link) bool { return l.From.Site == spot.fluxOwner })
	})
}

// keepsStringData reports whether a key that is removed from a Secret's stringData stays in the cluster. The key stays under
// every deployer but Flux, which moves stringData into data before it applies.
func (s *Surroundings) keepsStringData(p *match.Pair, part kinds.Part) bool {
	return p.Stays() && p.ID.GroupKind == kinds.Secret && !p.After.In.Deployer().MovesStringData() &&
		p.Before.Object.Node().Get("stringData", part.Name) != nil && p.Before.Object.Node().Get("data", part.Name) == nil
}

// arrival records that a [match.Unit] gains a new object of some kind in a namespace. All workloads count as one kind.
type arrival struct {
	unit, namespace string
	kind            manifest.GroupKind
}

// isRenamed guesses whether a deleted object was renamed. It is true if the object's unit gains an object of the same kind
// in the same namespace.
func (s *Surroundings) isRenamed(gone *match.Pair) bool {
	arrivalOf := func(p *match.Pair) arrival {
		if s.keepsPodsRunning(p.ID.GroupKind) {
			return arrival{p.Latest().AppliedWith, p.ID.Namespace, kinds.Deployment}
		}
		return arrival{p.Latest().AppliedWith, p.ID.Namespace, p.ID.GroupKind}
	}
	if s.created == nil {
		s.created = map[arrival]bool{}
		for _, c := range s.Changes {
			if c.Pair.Before.Object == nil {
				s.created[arrivalOf(c.Pair)] = true
			}
		}
	}
	return s.created[arrivalOf(gone)]
}

func (s *Surroundings) checkLostNamespace(c *change.Change) {
	isKept := func(now supply) bool { return s.mayBeTogether(c.Pair, now.From.Site) }
	if slices.ContainsFunc(s.after().Supplies(c.ID), isKept) {
		return
	}
	for _, m := range s.after().In(c.ID.Name) {
		if m.Site.Stays() && c.Pair.Before.GoesWith(m.Site.Before) && s.areTogether(c.Pair, m.Site) {
			s.Evicted = append(s.Evicted, m.Site)
		}
		runs := s.Kinds.IsWorkload(m.ID.GroupKind) || s.Kinds.Of(m.ID.GroupKind).Installs != nil
		if runs && m.Site.After.Object != nil && s.areTogether(c.Pair, m.Site) {
			c.Raise(effect.Harm{
				Risk: effect.Outage, Cause: "it is deleted with workloads in it that are still wanted", Affected: []manifest.ID{m.ID},
				Remedy: "keep it, or mark it so that it is not pruned",
			})
		}
	}
}
