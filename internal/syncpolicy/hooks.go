package syncpolicy

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

var (
	argoHook = marker{tool: ArgoCD, key: "argocd.argoproj.io/hook", except: "Skip"}
	helmHook = marker{tool: FluxHelm, key: "helm.sh/hook", argoToo: true}
	hooks    = []marker{argoHook, helmHook}
)

// HookEvents returns the events for which Helm or Argo CD applies a hook, and "" for an ordinary object.
// A hook lives outside the release, so it may share an ordinary object's name.
func HookEvents(object *manifest.Object) string {
	for _, hook := range hooks {
		if hook.isOn(object) {
			return object.Annotation(hook.key)
		}
	}
	return ""
}

// IsHelmHook reports whether an object of a chart is a hook.
func IsHelmHook(object *manifest.Object) bool { return helmHook.isOn(object) }

// RunsInHelmTest reports whether helm test runs an object. Other events may run it too.
func RunsInHelmTest(object *manifest.Object) bool {
	return slices.ContainsFunc(helmEvents(object), isTestEvent)
}

// RunsOnlyInHelmTest reports whether an object is a hook that nothing but helm test runs.
func RunsOnlyInHelmTest(object *manifest.Object) bool {
	return IsHelmHook(object) && len(slices.DeleteFunc(helmEvents(object), isTestEvent)) == 0
}

func helmEvents(object *manifest.Object) []string {
	return manifest.SplitAtCommasAndSpaces(object.Annotation(helmHook.key))
}

// isTestEvent also matches test-success, the name from Helm 2. Helm reads events in any letter case.
func isTestEvent(event string) bool { return strings.HasPrefix(strings.ToLower(event), "test") }

// eventsUnderArgoCD are the Helm events whose hooks Argo CD applies. Tests and rollbacks are not among them.
var eventsUnderArgoCD = []string{"crd-install", "pre-install", "pre-upgrade", "post-install", "post-upgrade", "pre-delete", "post-delete"}

// IsIgnoredByArgoCD reports whether an object is a Helm hook that Argo CD never applies.
func IsIgnoredByArgoCD(object *manifest.Object) bool {
	return IsHelmHook(object) && object.Annotation(argoHook.key) == "" &&
		!slices.ContainsFunc(helmEvents(object), func(event string) bool { return slices.Contains(eventsUnderArgoCD, event) })
}

// Permanence ranks an object by how long it is in the cluster: 0 for local config, 1 for a hook, and 2 for any other.
func Permanence(object *manifest.Object) int {
	switch {
	case object.IsLocalConfig():
		return 0
	case HookEvents(object) != "":
		return 1
	default:
		return 2
	}
}

// deletePolicy is the suffix that turns a hook annotation into its delete policy annotation, as in
// helm.sh/hook-delete-policy.
const deletePolicy = "-delete-policy"

// deletePolicies returns a hook's delete policies in lower case and without dashes, so that Helm's
// hook-succeeded equals Argo CD's HookSucceeded.
func deletePolicies(hook *manifest.Object) []string {
	text := hook.Annotation(helmHook.key+deletePolicy) + "," + hook.Annotation(argoHook.key+deletePolicy)
	return manifest.SplitAtCommasAndSpaces(strings.ToLower(strings.ReplaceAll(text, "-", "")))
}

// isFleeting reports whether a hook is deleted once it has succeeded.
func isFleeting(object *manifest.Object) bool {
	return HookEvents(object) != "" &&
		(slices.Contains(deletePolicies(object), "hooksucceeded") || object.Node().Get("spec", "ttlSecondsAfterFinished") != nil)
}

// HookStays reports whether the earlier version of a hook is still in the cluster when the later version is applied. It
// assumes that the earlier run succeeded. If a hook has no delete policy, both Helm and Argo CD delete the earlier version
// first.
func HookStays(before, after *manifest.Object) bool {
	policies := deletePolicies(after)
	return len(policies) > 0 && !slices.Contains(policies, "beforehookcreation") && !isFleeting(before)
}

// RenewingPolicy returns the delete policy that makes a deployer delete a hook before each run, in Argo CD's or Helm's
// spelling. It returns "" if the deployer does not treat the object as a hook.
func RenewingPolicy(object *manifest.Object, deployer Tool) string {
	switch {
	case firstMarker(hooks, object, deployer) == "":
		return ""
	case object.Annotation(argoHook.key+deletePolicy) != "":
		return "BeforeHookCreation"
	default:
		return "before-hook-creation"
	}
}
