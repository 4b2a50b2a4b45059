package flux

import (
	"cmp"
	"path"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
)

func kustomizationPolicy(spec *manifest.Node) syncpolicy.Policy {
	policy := syncpolicy.Policy{
		Tool: syncpolicy.Flux, ServerSide: true,
		Prunes: spec.Get("prune").IsTrue(), Suspended: spec.Get("suspend").IsTrue(), Recreates: spec.Get("force").IsTrue(),
	}
	policy.Ignored, policy.RespectsIgnored = ignoreRules(spec), true
	switch spec.Get("deletionPolicy").Text() {
	case "", "MirrorPrune":
		policy.Cascades = policy.Prunes && !policy.Suspended
	case "Delete", "WaitForTermination":
		policy.Cascades = !policy.Suspended
	}
	return policy
}

// ignoreRules returns the entries of spec.ignore whose target has only plain names. It drops an entry whose target has a
// regular expression, a selector or a version. Dropping is safe: a plan may then show an edit that Flux would ignore, but
// never hides an edit.
func ignoreRules(spec *manifest.Node) (rules []syncpolicy.IgnoreRule) {
	for _, entry := range spec.Get("ignore").Items() {
		field := func(name string) string { return entry.Get("target", name).Text() }
		if field("labelSelector")+field("annotationSelector")+field("version") == "" &&
			!strings.ContainsAny(field("group")+field("kind")+field("namespace")+field("name"), `*+?|()[]{}^$\`) {
			rules = append(rules, syncpolicy.IgnoreRule{
				Group: cmp.Or(field("group"), "*"), Kind: cmp.Or(field("kind"), "*"), Namespace: field("namespace"), Name: field("name"),
				JSONPointers: entry.Get("paths").Texts(),
			})
		}
	}
	return rules
}

func (o *owner) releasePolicy(namespace, name string) syncpolicy.Policy {
	suspended, upgrade := o.spec.Get("suspend").IsTrue(), o.spec.Get("upgrade")
	policy := syncpolicy.Policy{
		Tool: syncpolicy.FluxHelm, Prunes: true, Cascades: !suspended, Suspended: suspended,
		Release: path.Join(namespace, name), SkipsCRDUpgrades: upgrade.Get("crds").Text() != "CreateReplace",
	}
	if storage := cmp.Or(o.spec.Get("storageNamespace").Text(), o.scope.Namespace()); storage != namespace {
		policy.Release += " (stored in " + storage + ")"
	}
	if method := upgrade.Get("serverSideApply").Text(); method == "enabled" || method == "disabled" {
		policy.ServerSide = method == "enabled"
	} else { // by default, an upgrade applies objects in the same way as the install did
		atInstall := o.spec.Get("install", "serverSideApply")
		policy.ServerSide = atInstall.Kind() != manifest.Bool || atInstall.IsTrue()
	}
	return policy
}
