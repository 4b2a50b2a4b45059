package privilege

import (
	"encoding/json"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// isRole reports whether a kind holds rules.
func isRole(kind manifest.GroupKind) bool {
	return kind == kinds.NamespacedRole || kind == kinds.ClusterRole
}

// isBinding reports whether a kind gives a role to subjects.
func isBinding(kind manifest.GroupKind) bool {
	return kind == kinds.RoleBinding || kind == kinds.ClusterRoleBinding
}

// rights are what somebody may do.
type rights struct {
	rules []rbacv1.PolicyRule
	// unread lists the granted roles that are not in the input, so that only their names are known.
	unread []manifest.ID
}

// rightsIn returns the rights that a role's own rules give.
func rightsIn(role *manifest.Node) (r rights) {
	for _, item := range role.Get("rules").Items() {
		var rule rbacv1.PolicyRule
		// A rule that cannot be decoded grants nothing, since the API server refuses it.
		if json.Unmarshal(item.JSON(), &rule) == nil {
			r.rules = append(r.rules, rule)
		}
	}
	return r
}

var everything = []rbacv1.PolicyRule{{Verbs: []string{rbacv1.VerbAll}, APIGroups: []string{rbacv1.APIGroupAll}, Resources: []string{rbacv1.ResourceAll}}}

// rightsByName returns the rights of a role that is not in the input. Only cluster-admin gets rules, and any other role is
// listed as unread.
func rightsByName(role manifest.ID) rights {
	if role.Name == "" { // A patch of a binding need not repeat its role.
		return rights{}
	}
	if role.GroupKind == kinds.ClusterRole && role.Name == "cluster-admin" {
		return rights{rules: append(slices.Clone(everything), rbacv1.PolicyRule{Verbs: []string{rbacv1.VerbAll}, NonResourceURLs: []string{rbacv1.NonResourceAll}})}
	}
	return rights{unread: []manifest.ID{role}}
}

// standardRoles are the user-facing ClusterRoles that every cluster has. Each role includes the rights of the roles that
// come before it in the list.
var standardRoles = []standardRole{
	{"view", "get, list, watch on most resources other than secrets"},
	{"edit", "read and write access to most resources, secrets included"},
	{"admin", "read and write access to most resources, secrets and roles included"},
}

type standardRole struct{ name, grants string }

// rankOf returns a role's place among standardRoles, or -1.
func rankOf(role manifest.ID) int {
	return slices.IndexFunc(standardRoles, func(s standardRole) bool { return role.GroupKind == kinds.ClusterRole && s.name == role.Name })
}

// with returns the union of two sets of rights.
func (r rights) with(other rights) rights {
	return rights{slices.Concat(r.rules, other.rules), slices.Concat(r.unread, other.unread)}
}

// inNamespace returns the rights that a RoleBinding can grant. It leaves out non-resource URLs, and the built-in resources
// that live in no namespace.
func (r rights) inNamespace() rights {
	kept := rights{unread: r.unread}
	for _, rule := range r.rules {
		for _, group := range rule.APIGroups {
			part := rbacv1.PolicyRule{Verbs: rule.Verbs, APIGroups: []string{group}, ResourceNames: rule.ResourceNames}
			part.Resources = slices.DeleteFunc(slices.Clone(rule.Resources), func(resource string) bool {
				return needsClusterBinding(group, resource, rule.Verbs)
			})
			if len(part.Resources) > 0 {
				kept.rules = append(kept.rules, part)
			}
		}
	}
	return kept
}

// needsClusterBinding reports whether only a ClusterRoleBinding can grant the verbs on a resource. That is so for a
// cluster-scoped resource, with two exceptions. A RoleBinding can grant access to its own Namespace object, and the right to
// bind a ClusterRole within that namespace.
func needsClusterBinding(group, resource string, verbs []string) bool {
	name, _, _ := strings.Cut(resource, "/")
	binds := name == "clusterroles" && (slices.Contains(verbs, "bind") || slices.Contains(verbs, rbacv1.VerbAll))
	return name != "namespaces" && !binds && slices.ContainsFunc(kinds.ClusterScopedIn(group), func(kind string) bool {
		plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind})
		return plural.Resource == name
	})
}

// beyond returns the part of the rights that held does not cover.
func (r rights) beyond(held rights) (gained rights) {
	if held.allowEverything() {
		return gained
	}
	_, gained.rules = validation.Covers(held.rules, r.rules)
	gained.unread = slices.DeleteFunc(slices.Clone(r.unread), func(role manifest.ID) bool {
		return slices.ContainsFunc(held.unread, func(had manifest.ID) bool { return had == role || rankOf(role) >= 0 && rankOf(had) > rankOf(role) })
	})
	return gained
}

// allowEverything reports whether the rights have every verb on every resource.
func (r rights) allowEverything() bool {
	covered, _ := validation.Covers(r.rules, everything)
	return covered
}

// isEmpty reports whether the rights allow nothing.
func (r rights) isEmpty() bool { return len(r.rules)+len(r.unread) == 0 }

// standardAggregates returns which of the roles view, edit and admin gain a ClusterRole's rules through its aggregate-to
// labels.
func standardAggregates(role *manifest.Node) (names []string) {
	for key, value := range role.Get("metadata", "labels").Entries() {
		name, found := strings.CutPrefix(key, "rbac.authorization.k8s.io/aggregate-to-")
		if rank := rankOf(manifest.ID{GroupKind: kinds.ClusterRole, Name: name}); found && rank >= 0 && value.Text() == "true" {
			for _, heir := range standardRoles[rank:] {
				names = append(names, heir.name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
