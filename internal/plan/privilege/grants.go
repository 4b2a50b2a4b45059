package privilege

import (
	"maps"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
)

// grants indexes the RBAC objects, to work out which rights each subject has before and after the change.
type grants struct {
	*change.Set
	bindings, clusterRoles []*match.Pair
	// bySubject has, for each subject, the bindings that name it before or after the change.
	bySubject map[subject][]*match.Pair
	// goneAccounts are the service accounts that the change removes from Git.
	goneAccounts []*match.Pair
}

// version is a function that returns an object's manifest either before or after the change. It returns nil if the object
// does not exist then.
type version func(*match.Pair) *manifest.Object

func findGrants(set *change.Set) *grants {
	g := &grants{Set: set, bySubject: map[subject][]*match.Pair{}}
	for _, p := range set.Pairs {
		switch kind := p.ID.GroupKind; {
		case p.Local:
		case kind == kinds.ClusterRole:
			g.clusterRoles = append(g.clusterRoles, p)
		case kind == kinds.ServiceAccount && p.After.Object == nil:
			g.goneAccounts = append(g.goneAccounts, p)
		case isBinding(kind):
			g.bindings = append(g.bindings, p)
			for _, s := range slices.Concat(subjectsIn(p, (*match.Pair).Earlier), subjectsIn(p, set.Live)) {
				if !slices.Contains(g.bySubject[s], p) {
					g.bySubject[s] = append(g.bySubject[s], p)
				}
			}
		}
	}
	return g
}

func subjectsIn(binding *match.Pair, of version) []subject {
	return subjectsOf(match.NodeOf(of(binding)), binding.ID.Namespace)
}

// countsFor reports whether the object other is taken into account in judging the rights that p gives. An unchanged object
// counts only if it is in p's [match.Unit], since the plan may not have built other units.
func (g *grants) countsFor(p, other *match.Pair) bool {
	a, b := p.Latest(), other.Latest()
	switch {
	case p == other:
		return true
	case a.AppliedWith != b.AppliedWith:
		return g.ChangeOf(other) != nil && a.In.SharesCluster(b.In)
	// If a unit defines an object several times, each copy is for another cluster. Only the copy in p's folder or file
	// counts.
	default:
		return !other.Shared || a.Unit == b.Unit
	}
}

// rolesBehind returns the role that a binding names, and the ClusterRoles which that role aggregates. It leaves out any role
// that is not in the input.
func (g *grants) rolesBehind(binding *match.Pair, of version) (roles []*match.Pair) {
	if named := g.Find(binding.Latest(), roleOf(match.NodeOf(of(binding)), binding.ID.Namespace)); named != nil {
		roles = append(roles, named)
	}
	for i := 0; i < len(roles); i++ {
		aggregate := of(roles[i])
		if match.NodeOf(aggregate).Get("aggregationRule") == nil {
			continue
		}
		selectors := g.Kinds.Selectors(aggregate.Clone())
		for _, part := range g.clusterRoles {
			selects := func(s kinds.Selector) bool {
				return kinds.MatchesAll(s.Requirements(), of(part).Node().Get("metadata", "labels"))
			}
			if of(part) != nil && !slices.Contains(roles, part) && g.countsFor(roles[i], part) && slices.ContainsFunc(selectors, selects) {
				roles = append(roles, part)
			}
		}
	}
	return roles
}

// givenBy returns the rights that a binding gives to each of its subjects.
func (g *grants) givenBy(binding *match.Pair, of version) (given rights) {
	roles := g.rolesBehind(binding, of)
	if len(roles) == 0 {
		given = rightsByName(roleOf(of(binding).Node(), binding.ID.Namespace))
	}
	for _, role := range roles {
		given = given.with(rightsIn(match.NodeOf(of(role))))
	}
	if binding.ID.GroupKind == kinds.RoleBinding {
		return given.inNamespace()
	}
	return given
}

// heldBy returns the rights that a subject had before the change, within the namespace or cluster that a binding covers.
func (g *grants) heldBy(holder subject, binding *match.Pair) (held rights) {
	for _, s := range holder.withGroups() {
		for _, other := range g.bySubject[s] {
			// A service account gains nothing if it moves to another namespace together with its RoleBinding. Its rights in the old
			// namespace therefore count as held in the new one.
			isHome := binding.ID.GroupKind == kinds.RoleBinding && other.ID.Namespace == s.Namespace && other.After.Object == nil && g.isGone(holder, binding)
			isAsWide := other.ID.GroupKind == kinds.ClusterRoleBinding || binding.ID.GroupKind == kinds.RoleBinding && other.ID.Namespace == binding.ID.Namespace
			if (isAsWide || isHome) && g.countsFor(binding, other) && slices.Contains(subjectsIn(other, (*match.Pair).Earlier), s) {
				held = held.with(g.givenBy(other, (*match.Pair).Earlier))
			}
		}
	}
	return held
}

// accountOf returns the service account that a subject is, or nil if that is not in the input.
func (g *grants) accountOf(s subject, from *match.Pair) *match.Pair {
	if !s.isAccount() {
		return nil
	}
	return g.Find(from.Latest(), manifest.ID{GroupKind: kinds.ServiceAccount, Namespace: s.Namespace, Name: s.Name})
}

func (g *grants) isGone(s subject, from *match.Pair) bool {
	account := g.accountOf(s, from)
	return account != nil && account.After.Object == nil
}

// formerNames returns the deleted service accounts that may be earlier names of a new service account.
func (g *grants) formerNames(s subject, binding *match.Pair) (former []subject) {
	if account := g.accountOf(s, binding); account != nil && account.Before.Object == nil {
		for _, gone := range g.goneAccounts {
			if maySucceed(account, gone) {
				former = append(former, accountNamed(gone.ID.Namespace, gone.ID.Name))
			}
		}
	}
	return former
}

// maySucceed reports whether a new object may be a deleted one that was renamed or moved to another namespace.
func maySucceed(fresh, gone *match.Pair) bool {
	return fresh.After.GoesWith(gone.Before) && (fresh.ID.Name == gone.ID.Name || fresh.After.AppliedWith == gone.Before.AppliedWith && fresh.ID.Namespace == gone.ID.Namespace)
}

// raiseGrants raises the risk privilege for each subject that gains rights. The risk goes on the binding if its edit causes
// the gain, and otherwise on the role.
func (g *grants) raiseGrants() {
	bound := map[*match.Pair]bool{}
	for _, binding := range g.bindings {
		if g.Live(binding) == nil {
			continue
		}
		var editedRole *change.Change
		for _, role := range g.rolesBehind(binding, g.Live) {
			bound[role] = true
			if c := g.ChangeOf(role); c != nil && editedRole == nil && g.mayWiden(role) {
				editedRole = c
			}
		}
		if editedRole != nil || g.ChangeOf(binding) != nil {
			g.weighBinding(binding, editedRole)
		}
	}
	for _, c := range g.Changes {
		if isRole(c.ID.GroupKind) && c.TakesPlace() && c.Pair.After.Object != nil {
			weighRole(c, bound[c.Pair])
		}
	}
}

// mayWiden reports whether an edit may give a role's holders more rights. That is so if the role gains a rule, or if its
// aggregationRule or labels change.
func (g *grants) mayWiden(role *match.Pair) bool {
	before, after := match.NodeOf(role.Before.Object), match.NodeOf(g.Live(role))
	return after != nil && (!rightsIn(after).beyond(rightsIn(before)).isEmpty() ||
		!manifest.Equal(before.Get("aggregationRule"), after.Get("aggregationRule")) ||
		!manifest.Equal(before.Get("metadata", "labels"), after.Get("metadata", "labels")))
}

func (g *grants) weighBinding(binding *match.Pair, editedRole *change.Change) {
	type gain struct {
		on       *change.Change
		rights   string
		sweeping bool
	}
	role := roleOf(g.Live(binding).Node(), binding.ID.Namespace)
	hasSameRole := role == roleOf(match.NodeOf(binding.Before.Object), binding.ID.Namespace)
	given, gainers := g.givenBy(binding, g.Live), map[gain][]string{}
	for _, s := range subjectsIn(binding, g.Live) {
		gained := given
		for _, name := range append(g.formerNames(s, binding), s) {
			gained = gained.beyond(g.heldBy(name, binding))
		}
		on := g.ChangeOf(binding)
		if hasSameRole && slices.Contains(subjectsIn(binding, (*match.Pair).Earlier), s) {
			on = editedRole
		}
		if on != nil && !gained.isEmpty() {
			key := gain{on, gained.String(), gained.allowEverything() || s.isCrowd()}
			gainers[key] = append(gainers[key], s.nameFrom(on.ID.Namespace))
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(gainers), func(a, b gain) int { return slices.Compare(gainers[a], gainers[b]) }) {
		harm := effect.Harm{
			Risk: effect.Privilege, Cause: "it grants " + phrase.ListSome(gainers[key]) + ", " + scopeOf(binding, key.on) + ": " + key.rights,
			Remedy: "if that is more than is needed, bind a narrower role than " + role.Name, Sweeping: key.sweeping,
		}
		if key.on.Pair != binding {
			harm.Affected, harm.Remedy = []manifest.ID{binding.ID}, narrowRules
		}
		key.on.Raise(harm)
	}
}

const narrowRules = "if that is more than is needed, list fewer verbs and resources"

// scopeOf says where a binding's rights hold, such as "in the whole cluster". The words are for a harm on the change c, so
// "its namespace" means the namespace of c's object.
func scopeOf(binding *match.Pair, c *change.Change) string {
	switch {
	case binding.ID.GroupKind == kinds.ClusterRoleBinding:
		return "in the whole cluster"
	case binding.ID.Namespace == c.ID.Namespace && c.ID.GroupKind != kinds.ClusterRole:
		return "in its namespace"
	case binding.ID.Namespace == "":
		return "in one namespace"
	default:
		return "in the namespace " + binding.ID.Namespace
	}
}

// weighRole reports the rights that a role gains, for holders whose bindings are not in the input. A new role has no such
// holders, unless it is aggregated into view, edit or admin.
func weighRole(c *change.Change, isBound bool) {
	before, after := match.NodeOf(c.Pair.Before.Object), c.Applied.Node()
	holders, held := "whoever is bound to it", rightsIn(before)
	if names := standardAggregates(after); len(names) > 0 && c.ID.GroupKind == kinds.ClusterRole {
		holders = "whoever has the role " + strings.Join(names, " or ")
		if len(names) > len(standardAggregates(before)) {
			held = rights{}
		}
	} else if isBound || before == nil {
		return
	}
	given := rightsIn(after)
	if c.ID.GroupKind == kinds.NamespacedRole {
		given = given.inNamespace()
	}
	if gained := given.beyond(held); !gained.isEmpty() {
		c.Raise(effect.Harm{Risk: effect.Privilege, Cause: "it grants " + holders + ": " + gained.String(), Remedy: narrowRules, Sweeping: gained.allowEverything()})
	}
}

// weighAccounts reports the rights that a workload's pods gain by running as another service account.
func (g *grants) weighAccounts(c *change.Change, was, is subject) {
	if account := g.accountOf(is, c.Pair); account != nil && account.Before.Object == nil {
		return // The rights of a new account are reported on its bindings.
	}
	for _, binding := range g.bySubject[is] {
		if !g.countsFor(c.Pair, binding) || !slices.Contains(subjectsIn(binding, g.Live), is) {
			continue
		}
		if gained := g.givenBy(binding, g.Live).beyond(g.heldBy(was, binding)); !gained.isEmpty() {
			c.Raise(effect.Harm{
				Risk: effect.Privilege, Cause: "as " + is.nameFrom(c.ID.Namespace) + ", its pods gain " + scopeOf(binding, c) + ": " + gained.String(),
				Remedy: "if that is more than they need, give them an account of their own", Sweeping: gained.allowEverything(),
			})
		}
	}
}
