package privilege

import (
	"cmp"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// subject is a user, a group or a service account. Only a service account has a namespace.
type subject struct{ Kind, Namespace, Name string }

// accountNamed returns the subject for a service account.
func accountNamed(namespace, name string) subject {
	return subject{rbacv1.ServiceAccountKind, namespace, name}
}

func groupNamed(name string) subject { return subject{Kind: rbacv1.GroupKind, Name: name} }

// subjectsOf returns the subjects of a binding. A service account that names no namespace gets the given namespace.
func subjectsOf(binding *manifest.Node, namespace string) (subjects []subject) {
	for _, item := range binding.Get("subjects").Items() {
		s := subject{Kind: item.Get("kind").Text(), Name: item.Get("name").Text()}
		if account, found := strings.CutPrefix(s.Name, "system:serviceaccount:"); found && s.Kind == rbacv1.UserKind {
			home, name, _ := strings.Cut(account, ":")
			s = accountNamed(home, name)
		} else if s.isAccount() {
			s.Namespace = cmp.Or(item.Get("namespace").Text(), namespace)
		}
		subjects = append(subjects, s)
	}
	return subjects
}

// roleOf returns the role that a binding in a namespace names.
func roleOf(binding *manifest.Node, namespace string) manifest.ID {
	name := binding.Get("roleRef", "name").Text()
	if binding.Get("roleRef", "kind").Text() == kinds.NamespacedRole.Kind {
		return manifest.ID{GroupKind: kinds.NamespacedRole, Namespace: namespace, Name: name}
	}
	return manifest.ID{GroupKind: kinds.ClusterRole, Name: name}
}

// isAccount reports whether the subject is a service account.
func (s subject) isAccount() bool { return s.Kind == rbacv1.ServiceAccountKind }

const (
	authenticated = "system:authenticated"
	allAccounts   = "system:serviceaccounts"
)

// withGroups returns the subject, and the groups that it is sure to be in.
func (s subject) withGroups() []subject {
	if !s.isAccount() {
		return []subject{s}
	}
	return []subject{s, groupNamed(allAccounts + ":" + s.Namespace), groupNamed(allAccounts), groupNamed(authenticated)}
}

// crowds describes the subjects that stand for every user or every pod. The kind must match too: a User named
// system:authenticated is only one user.
var crowds = map[subject]string{
	groupNamed(authenticated):                         "everyone who can log in, and every pod",
	groupNamed(allAccounts):                           "every pod",
	groupNamed("system:unauthenticated"):              "anyone, with no login",
	{Kind: rbacv1.UserKind, Name: "system:anonymous"}: "anyone, with no login",
}

// isCrowd reports whether the subject stands for every user, or every pod.
func (s subject) isCrowd() bool { return crowds[s] != "" }

// nameFrom returns the subject's name for a message. It leaves the subject's namespace out if that is the given one.
func (s subject) nameFrom(namespace string) string {
	switch {
	case s.isCrowd():
		return s.Kind + " " + s.Name + " (" + crowds[s] + ")"
	case s.Namespace == "" || s.Namespace == namespace:
		return s.Kind + " " + s.Name
	default:
		return s.Kind + " " + s.Namespace + "/" + s.Name
	}
}
