package unfinished

import (
	"path/filepath"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

// FolderOf returns the folder of an object's file. [Loose] files in different folders, such as dev/ and prod/, may go to
// different clusters.
func FolderOf(object *manifest.Object) string { return filepath.Dir(object.File()) }

// PolicyScopes says which [Loose] files a policy, such as a ResourceQuota, is taken to apply to. It maps the policy's folder
// to the top folder of those files.
type PolicyScopes map[string]string

// PolicyScopesOf returns the scopes of the policies among a set of loose objects. A policy applies to its own folder and the
// folders below it, so a quota in dev/ does not apply to prod/. If those folders hold nothing but policies, the scope starts
// one level higher, so a quota in dev/quotas/ applies to dev/apps/.
func PolicyScopesOf(objects []*manifest.Object) PolicyScopes {
	isPolicy, holdsOthers := map[*manifest.Object]bool{}, map[string]bool{}
	for _, policy := range apiserver.PoliciesAmong(objects) {
		isPolicy[policy] = true
	}
	for _, object := range objects {
		for folder := FolderOf(object); !isPolicy[object] && !holdsOthers[folder]; folder = filepath.Dir(folder) {
			holdsOthers[folder] = true
		}
	}
	scopes := PolicyScopes{}
	for policy := range isPolicy {
		folder := FolderOf(policy)
		if scopes[folder] = folder; !holdsOthers[folder] {
			scopes[folder] = filepath.Dir(folder)
		}
	}
	return scopes
}

// Covers reports whether a policy applies to the objects in a folder. A policy from outside the set of loose objects applies
// to every folder.
func (s PolicyScopes) Covers(policy *manifest.Object, folder string) bool {
	top, isInSet := s[FolderOf(policy)]
	return !isInSet || workspace.Contains(top, folder)
}
