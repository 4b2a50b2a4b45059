package argocd

import (
	"slices"
	"strconv"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/syncpolicy"
)

func policyOf(app *manifest.Object, spec api.Spec) syncpolicy.Policy {
	has := func(option string) bool { return slices.Contains(spec.SyncPolicy.SyncOptions, option) }
	policy := syncpolicy.Policy{
		Tool: syncpolicy.ArgoCD, Manual: true,
		Cascades:        hasResourcesFinalizer(app) && !has("Delete=false"),
		ServerSide:      has("ServerSideApply=true") && !has("Replace=true"),
		Replaces:        has("Replace=true"),
		SkipsSynced:     has("ApplyOutOfSyncOnly=true"),
		RespectsIgnored: has("RespectIgnoreDifferences=true"),
	}
	policy.Suspended, _ = strconv.ParseBool(app.Annotation("argocd.argoproj.io/skip-reconcile"))
	if automated := spec.SyncPolicy.Automated; spec.SyncPolicy.IsAutomated() {
		policy.Manual, policy.Prunes, policy.KeepsWhenEmpty = false, automated.Prune && !has("Prune=false"), !automated.AllowEmpty
	}
	for _, rule := range spec.IgnoreDifferences {
		policy.Ignored = append(policy.Ignored, syncpolicy.IgnoreRule(rule))
	}
	return policy
}

func hasResourcesFinalizer(app *manifest.Object) bool {
	for _, finalizer := range app.Node().Get("metadata", "finalizers").Items() {
		switch finalizer.Text() {
		case api.ResourcesFinalizer, api.ResourcesFinalizer + "/background", api.ResourcesFinalizer + "/foreground":
			return true
		}
	}
	return false
}
