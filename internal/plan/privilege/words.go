package privilege

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/kascade/kascade/internal/phrase"
)

// String says which verbs are allowed on what, the most dangerous first: "get, list on secrets; create on jobs.batch".
func (r rights) String() string {
	const most = 4
	if r.allowEverything() {
		return "every verb on every resource"
	}
	var clauses []string
	for _, role := range r.unread {
		if rank := rankOf(role); rank >= 0 {
			clauses = append(clauses, standardRoles[rank].grants)
		} else {
			clauses = append(clauses, "whatever the "+role.Kind+" "+role.Name+" allows")
		}
	}
	targets := targetsOf(r.rules)
	for len(targets) > 0 && len(clauses) < most {
		first, names := targets[0], []string(nil)
		targets = slices.DeleteFunc(targets, func(t target) bool {
			isAlike := t.verbs == first.verbs && len(names) < most
			if isAlike {
				names = append(names, t.name)
			}
			return isAlike
		})
		clauses = append(clauses, first.verbs+" on "+strings.Join(names, ", "))
	}
	if len(targets) > 0 {
		clauses = append(clauses, "and rights on "+phrase.Count(len(targets), "more resource"))
	}
	return strings.Join(clauses, "; ")
}

// target is a resource or a URL, together with all the verbs that are allowed on it.
type target struct {
	name, verbs string
	danger      int
}

func targetsOf(rules []rbacv1.PolicyRule) (targets []target) {
	verbs, danger := map[string][]string{}, map[string]int{}
	for _, rule := range rules {
		for _, one := range validation.BreakdownRule(rule) {
			name := nameOf(one)
			verbs[name], danger[name] = append(verbs[name], one.Verbs[0]), max(danger[name], dangerOf(one))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(verbs)) {
		words := strings.Join(slices.Compact(slices.Sorted(slices.Values(verbs[name]))), ", ")
		if slices.Contains(verbs[name], rbacv1.VerbAll) {
			words = "every verb"
		}
		targets = append(targets, target{name, words, danger[name]})
	}
	slices.SortStableFunc(targets, func(a, b target) int { return cmp.Compare(b.danger, a.danger) })
	return targets
}

// nameOf returns the target of a rule as kubectl spells it, such as "jobs.batch". The rule must have only one target.
func nameOf(rule rbacv1.PolicyRule) string {
	if len(rule.NonResourceURLs) > 0 {
		return "the URL " + rule.NonResourceURLs[0]
	}
	group := rule.APIGroups[0]
	name, subresource, isPart := strings.Cut(rule.Resources[0], "/")
	switch {
	case name == rbacv1.ResourceAll && group == rbacv1.APIGroupAll:
		name = "every resource"
	case name == rbacv1.ResourceAll:
		name = "every resource of " + cmp.Or(group, "the core group")
	case group != "":
		name += "." + group
	}
	if isPart {
		name += "/" + subresource
	}
	if len(rule.ResourceNames) > 0 {
		name += " named " + rule.ResourceNames[0]
	}
	return name
}

// keys lists the resources that act as keys to further rights. For example, reading secrets gives other accounts' tokens.
var keys = []string{
	rbacv1.ResourceAll, "secrets", "pods/exec", "pods/attach", "nodes/proxy", "serviceaccounts/token",
	"clusterrolebindings", "rolebindings", "mutatingwebhookconfigurations",
}

// dangerOf ranks a rule that has one verb and one target. A higher rank is more dangerous.
func dangerOf(rule rbacv1.PolicyRule) (rank int) {
	verb := rule.Verbs[0]
	if slices.Contains([]string{"bind", "escalate", "impersonate"}, verb) || len(rule.Resources) > 0 && slices.Contains(keys, rule.Resources[0]) {
		rank += 2
	}
	if !slices.Contains([]string{"get", "list", "watch"}, verb) {
		rank++
	}
	return rank
}
