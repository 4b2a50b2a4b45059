package admission

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/parallel"
	"github.com/kascade/kascade/internal/plan/apply"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
)

// CheckPolicies finds the objects and pods that admission accepts before the change and refuses after it. It uses the
// policies in the input: quotas, limit ranges, Pod Security levels and admission policies.
func (a *Checker) CheckPolicies() {
	zones := a.findZones()
	found := make([][]admitted, len(zones))
	parallel.Each(len(zones), func(i int) { found[i] = a.admitByFolder(zones[i]) })
	for i, z := range zones {
		for _, result := range found[i] {
			a.tellAdmitted(z, result)
		}
	}
}

// zone holds the objects in one [match.Zone] and the policies that apply to them. A cluster's objects that have no namespace
// form a zone too.
type zone struct {
	members, policies []*match.Pair
	// edited has the changes to the zone's policies, leaving out any that cannot make admission refuse an object.
	edited []*change.Change
}

func zoneOf(p *match.Pair, namespace string) match.Zone {
	unit := p.Latest().In
	return match.NewZone(unit.Cluster, cmp.Or(unit.Root, unit.Name), namespace)
}

// findZones returns the zones that have policies, and in which something changes.
func (a *Checker) findZones() (found []*zone) {
	zones, everywhere, parameters := map[match.Zone]*zone{}, map[match.Zone][]*match.Pair{}, a.findParameters()
	in := func(key match.Zone) *zone {
		if zones[key] == nil {
			zones[key] = &zone{}
		}
		return zones[key]
	}
	for _, p := range a.Pairs {
		if p.Local || p.Latest().Object.Node() == nil {
			continue
		}
		own := in(zoneOf(p, p.ID.Namespace))
		switch own.members = append(own.members, p); {
		case p.ID.GroupKind == kinds.Namespace:
			named := in(zoneOf(p, p.ID.Name))
			named.policies = append(named.policies, p)
		case apiserver.IsNamespacePolicy(p.ID.GroupKind):
			own.policies = append(own.policies, p)
		case apiserver.IsAdmissionPolicy(p.ID.GroupKind) || parameters[p.Latest().Object]:
			everywhere[zoneOf(p, "")] = append(everywhere[zoneOf(p, "")], p)
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(zones), match.Zone.Compare) {
		z := zones[key]
		if z.policies = append(z.policies, everywhere[key.WithoutNamespace()]...); a.narrow(z) {
			found = append(found, z)
		}
	}
	return found
}

// findParameters returns the objects that admission reads: the policies themselves, and the objects that a
// ValidatingAdmissionPolicy may read as parameters. A parameter counts only if it is in the policy's own [match.Unit].
func (a *Checker) findParameters() map[*manifest.Object]bool {
	found := map[*manifest.Object]bool{}
	for _, unit := range slices.Concat(a.Before.Units, a.After.Units) {
		for _, object := range apiserver.PoliciesAmong(unit.Objects) {
			found[object] = true
		}
	}
	return found
}

// narrow drops the members of a zone whose admission the change cannot affect, and reports whether any are left. An
// unchanged member stays if a policy is edited, or if it shares a quota with a changed member.
func (a *Checker) narrow(z *zone) bool {
	hasQuota := false
	hasAdmissionPolicy := slices.ContainsFunc(z.policies, func(p *match.Pair) bool { return apiserver.IsAdmissionPolicy(p.ID.GroupKind) })
	for _, p := range z.policies {
		hasQuota = hasQuota || apiserver.IsQuota(p.ID.GroupKind)
		_, reaches := apiserver.ReachOf(apiserver.Placed{Object: p.Latest().Object, Namespace: p.ID.Namespace}, hasAdmissionPolicy)
		if isParameter := !apiserver.IsPolicy(p.ID.GroupKind); (reaches || isParameter) && a.IsCarriedOut(p) {
			z.edited = append(z.edited, a.ChangeOf(p))
		}
	}
	// If an object is defined twice, its folder most likely holds the copies for several clusters. Such a zone is skipped,
	// since the copies would all be charged to one quota.
	if len(z.policies) == 0 || hasRepeats(z.policies) || hasQuota && hasRepeats(z.members) {
		return false
	}
	if len(z.edited) == 0 && (!hasQuota || !slices.ContainsFunc(z.members, a.IsCarriedOut)) {
		z.members = slices.DeleteFunc(z.members, func(p *match.Pair) bool { return !a.IsCarriedOut(p) })
	}
	// A quota refuses whichever objects are admitted last. New objects, and objects that ask for other amounts, go last so
	// that the refusal falls on them.
	turn := func(p *match.Pair) int {
		if c := a.ChangeOf(p); c != nil && (p.Before.Object == nil || len(asksOf(c)) > 0) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(z.members, func(p, q *match.Pair) int { return cmp.Or(turn(p)-turn(q), p.ID.Compare(q.ID)) })
	return len(z.members) > 0
}

func hasRepeats(pairs []*match.Pair) bool {
	seen := map[match.Identity]*match.Pair{}
	return slices.ContainsFunc(pairs, func(p *match.Pair) bool {
		first := seen[p.Identity]
		seen[p.Identity] = p
		// A Namespace is often defined in several units. It counts as a repeat only if the copies have different labels.
		return first != nil && (p.ID.GroupKind != kinds.Namespace ||
			!manifest.Equal(first.Latest().Object.Node().Get("metadata", "labels"), p.Latest().Object.Node().Get("metadata", "labels")))
	})
}

// asksOf returns the changed fields that quotas and limit ranges count.
func asksOf(c *change.Change) []fields.Change {
	return c.FieldsWhere(func(f change.Field) bool {
		return f.Under("spec.replicas", "spec.type", "spec.ports") || slices.Contains(f.Path, manifest.Key("resources")) ||
			f.Before == nil && strings.HasSuffix(strings.ToLower(f.Key()), "containers")
	})
}

// admitted has the objections that admission raises to an object after the change, and did not raise before it.
type admitted struct {
	pair *match.Pair
	apiserver.Admitted
	// noSurge says why a quota has no room for the pod that a rollout adds.
	noSurge string
}

// admitAll runs the members of a zone through admission. It changes nothing, so that zones can be judged in parallel.
func (a *Checker) admitAll(z *zone) (found []admitted) {
	later, is := a.admitSide(z, a.Live)
	var was []apiserver.Admitted
	for i, p := range z.members {
		result := admitted{pair: p}
		if was == nil && (isRefused(is[i]) || len(is[i].Doubtful) > 0) {
			_, was = a.admitSide(z, (*match.Pair).Earlier)
		}
		if len(is[i].Doubtful) > 0 {
			result.Doubtful = newRefusals(is[i].Doubtful, was[i].Doubtful)
		}
		if isRefused(is[i]) {
			result.Errors, result.Later = newRefusals(is[i].Errors, was[i].Errors), newRefusals(is[i].Later, was[i].Later)
		} else if c := a.ChangeOf(p); c != nil && c.Effect == effect.Restart && p.Stays() {
			// At its last step, a rollout runs all the new pods and one old pod, so the quota needs room for that old pod.
			result.noSurge = later.RoomForOneMore(apiserver.Placed{Object: p.Before.Object, Namespace: p.ID.Namespace})
		}
		found = append(found, result)
	}
	return found
}

func isRefused(answer apiserver.Admitted) bool { return len(answer.Errors)+len(answer.Later) > 0 }

func (a *Checker) admitSide(z *zone, side func(*match.Pair) *manifest.Object) (*apiserver.Admission, []apiserver.Admitted) {
	cluster := apiserver.Cluster{Version: z.members[0].Latest().In.Server.Version}
	for _, p := range z.policies {
		if object := side(p); object != nil {
			cluster.Policies = append(cluster.Policies, apiserver.Placed{Object: object, Namespace: p.ID.Namespace})
		}
	}
	for _, p := range z.members {
		if _, crds := a.CRDsOf(p); a.IsCarriedOut(p) && len(crds) > 0 && !slices.Contains(cluster.CRDs, crds[0]) {
			cluster.CRDs = append(cluster.CRDs, crds...)
		}
	}
	admission, answers := a.servers.Server(cluster).NewAdmission(), make([]apiserver.Admitted, len(z.members))
	for i, p := range z.members {
		if object := side(p); object != nil {
			answers[i] = admission.Admit(apiserver.Placed{Object: object, Namespace: p.ID.Namespace}, p.Before.Object, p.Latest().In.Origin.HasPlaceholderIn)
		}
	}
	return admission, answers
}

// newRefusals returns the refusals after the change whose cause did not hold before it. An older refusal is not the change's
// fault: either the object was broken already, or the cluster exempts it.
func newRefusals(is, was []apiserver.Problem) []apiserver.Problem {
	return slices.DeleteFunc(is, func(p apiserver.Problem) bool {
		return slices.ContainsFunc(was, func(old apiserver.Problem) bool {
			return old.Cause == p.Cause && (p.Cause != apiserver.DeniedByPolicy || old.Message == p.Message)
		})
	})
}

func (a *Checker) tellAdmitted(z *zone, result admitted) {
	p, c := result.pair, a.ChangeOf(result.pair)
	for _, problem := range result.Errors {
		a.tellRefusedObject(z, p, problem)
	}
	for _, problem := range result.Later {
		startsPods := a.IsCarriedOut(p) && (c.Effect == effect.Restart || p.Before.Object == nil)
		if policy := z.editedFor(problem); policy != nil && !startsPods {
			policy.Raise(effect.Harm{
				Risk: effect.Outage, Cause: "running pods stay, and the next ones of " + p.Name() + " cannot start: " + problem.Message,
				Affected: []manifest.ID{p.ID}, Remedy: problem.Advice(),
			})
		} else if a.IsCarriedOut(p) {
			c.Raise(effect.Harm{Risk: effect.Outage, Cause: "it is stored, and " + problem.Message, Remedy: problem.Advice()})
		}
	}
	for _, problem := range result.Doubtful {
		if a.IsCarriedOut(p) {
			c.Note(problem.Message)
		} else if policy := z.editedFor(problem); policy != nil {
			policy.Note(p.ID.String() + ": " + problem.Message)
		}
	}
	if strings.Contains(result.noSurge, "exceeded quota") {
		c.NoSurge = result.noSurge
	}
}

func (a *Checker) tellRefusedObject(z *zone, p *match.Pair, problem apiserver.Problem) {
	switch c, isDenied := a.ChangeOf(p), problem.Cause == apiserver.DeniedByPolicy; {
	case c == nil || c.Unapplied || c.Orphaned:
		if policy := z.editedFor(problem); policy != nil && isDenied {
			policy.Note(nextApplyFails(p.ID.String(), problem.Message))
		}
	case p.Before.Object == nil:
		c.Reject(nil, noteCreationRefused+apply.Describe(problem))
	case isDenied:
		c.Reject(c.AllFields(), apply.Describe(problem))
	case p.ID.GroupKind != kinds.Pod && len(asksOf(c)) > 0:
		// Quotas and limit ranges refuse an update only if it edits a field that they count.
		c.Reject(asksOf(c), apply.Describe(problem))
	}
}

// editedFor returns the change to a policy that may have caused a problem, or nil. It prefers a policy that the problem's
// message names. Failing that, it prefers any other policy to a Namespace, which is often edited for other reasons.
func (z *zone) editedFor(problem apiserver.Problem) *change.Change {
	for _, fits := range []func(*change.Change) bool{
		func(c *change.Change) bool { return strings.Contains(problem.Message, " "+c.ID.Name) },
		func(c *change.Change) bool { return c.ID.GroupKind != kinds.Namespace },
		func(*change.Change) bool { return true },
	} {
		for _, c := range z.edited {
			if apiserver.MayCause(c.ID.GroupKind, problem.Cause) && fits(c) {
				return c
			}
		}
	}
	return nil
}
