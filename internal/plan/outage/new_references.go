package outage

import (
	"fmt"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/placeholder"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/reference"
)

// checkNewReferences finds the references that an object gains, and whose target is missing.
func (s *Surroundings) checkNewReferences(c *change.Change) {
	p := c.Pair
	if p.After.Object == nil || !s.mayBearOnReferences(c) {
		return
	}
	fresh, earlier := s.newLinks(p)
	for _, l := range fresh {
		fault := s.after().Check(l, s.neighboursOf(p))
		isGrave := l.Need.Gravity != kinds.Tolerable
		if fault == nil {
			fault = s.checkRetargeted(l, earlier)
			// Secrets and cluster-scoped objects are often made outside Git, so a missing one is only noted.
			isGrave = isGrave && l.Target.GroupKind != kinds.Secret && !kinds.IsClusterWideTarget(l.Target.GroupKind) && l.Target.Namespace == p.ID.Namespace
		}
		if fault != nil && (l.Part != kinds.Part{} || s.blindSpotAt(p, l.Target.Namespace, false) == "") {
			s.tell(c, l, isGrave, fault.Problem, fault.Remedy)
		}
	}
}

// newLinks returns an object's references that need a check, and all the references that the object had before the change.
// An old reference needs no check: it is assumed to have worked, even if its target was not in Git. A reference whose target
// was in the input before the change needs none either, since checkLostTargets reports the loss of that target.
func (s *Surroundings) newLinks(p *match.Pair) (fresh, earlier []link) {
	if p.Before.Object != nil {
		earlier = reference.LinksOf(s.Kinds, memberOf(p, p.Before.Object))
	}
	return slices.DeleteFunc(reference.LinksOf(s.Kinds, memberOf(p, s.Live(p))), func(l link) bool {
		isOld := slices.ContainsFunc(earlier, func(old link) bool { return old.Target == l.Target && old.Part == l.Part })
		return isOld || !s.isInForce(l) || s.wasSupplied(l)
	}), earlier
}

func (s *Surroundings) wasSupplied(l link) bool {
	return slices.ContainsFunc(s.before().Supplies(l.Target), func(old supply) bool {
		return old.Has(l.Part) && s.areTogether(l.From.Site, old.From.Site)
	})
}

// checkRetargeted returns a fault if a field used to name an object in the input, and now names an object that the input
// lacks.
func (s *Surroundings) checkRetargeted(l link, earlier []link) *reference.Fault {
	near, path := s.neighboursOf(l.From.Site), l.Field.Path()
	mayBeNear := func(now supply) bool { return near.May(now.From) }
	if l.Part != (kinds.Part{}) || placeholder.IsInName(l.Target.Name+l.Target.Namespace) || slices.ContainsFunc(s.after().Supplies(l.Target), mayBeNear) {
		return nil
	}
	at := slices.IndexFunc(earlier, func(old link) bool {
		return old.Target.GroupKind == l.Target.GroupKind && slices.Equal(old.Field.Path(), path)
	})
	if at < 0 || slices.ContainsFunc(reference.LinksOf(s.Kinds, l.From), func(now link) bool { return now.Target == earlier[at].Target }) {
		return nil // The reference replaces none: its field is new, or the field's old target is still named elsewhere.
	}
	old := earlier[at].Target
	if !slices.ContainsFunc(s.before().Supplies(old), func(was supply) bool { return near.Must(was.From) }) || s.after().MakerOf(l.Target, near.May) != nil {
		return nil
	}
	// If something referred to the new target before the change, the target is taken to be made outside the input.
	if slices.ContainsFunc(s.before().LinksTo(l.Target), func(other link) bool { return near.May(other.From) }) {
		return nil
	}
	return &reference.Fault{
		Problem: fmt.Sprintf("it names %s in place of %s, and nothing in the input makes that", reference.Describe(l.Target), old.Name),
		Remedy:  "add it, or see that it is in the cluster first",
	}
}
