package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/unfinished"
)

// byFolder wraps a check whose findings hold only if the objects go to one cluster. Plain files that nothing builds or
// deploys may lie in folders for different clusters, such as dev/ and prod/, so the check runs on each such folder by
// itself. A finding that shows up only when the folders are checked together gets the doubt, which makes it a note.
func byFolder(doubt unfinished.Doubt, check func(report, *unit)) func(report, *unit) {
	type key struct {
		rule   *Rule
		object *manifest.Object
		path   string
	}
	return func(r report, u *unit) {
		if len(u.folders()) < 2 {
			check(r, u)
			return
		}
		for _, folder := range u.folders() {
			check(r, folder)
		}
		isFound := map[key]bool{}
		for _, f := range *r.found {
			isFound[key{f.Rule, f.Field.Object(), f.Path()}] = true
		}
		var together []Finding
		check(report{rule: r.rule, found: &together}, u)
		for _, f := range together {
			if !isFound[key{f.Rule, f.Field.Object(), f.Path()}] {
				f.doubt = cmp.Or(f.doubt, doubt)
				*r.found = append(*r.found, f)
			}
		}
	}
}

// splitByFolder returns a copy of the unit for each of its folders. The copy has only that folder's subjects, and a server
// with only the policies that apply there. A unit that is built or deployed goes to one cluster, and gets no copies.
func (u *unit) splitByFolder() (parts []*unit) {
	if u.Origin != unfinished.Loose {
		return nil
	}
	subjects, scopes := map[string][]*subject{}, unfinished.PolicyScopesOf(u.Objects)
	for _, s := range u.subjects {
		folder := unfinished.FolderOf(s.Object)
		subjects[folder] = append(subjects[folder], s)
	}
	for _, folder := range slices.Sorted(maps.Keys(subjects)) {
		// Each policy takes time to load, so the policies of namespaces that the folder does not use are left out.
		namespaces := map[string]bool{"": true}
		for _, s := range subjects[folder] {
			namespaces[s.id.Namespace] = true
		}
		part := *u
		part.subjects, part.Server = subjects[folder], u.Server.WithPolicies(func(policy apiserver.Placed) bool {
			return namespaces[apiserver.GovernedNamespace(policy.AppliedID())] && scopes.Covers(policy.Object, folder)
		})
		parts = append(parts, &part)
	}
	return parts
}
