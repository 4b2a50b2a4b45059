package syncpolicy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Each tool has its own annotations, which this file calls markers. A function that takes a deployer reads only the markers
// that this deployer obeys. If the deployer is "", the function reads the markers of every tool.

// RecreatedBy returns the tool that will delete an object and create it again when it cannot be updated, or "".
func RecreatedBy(before, after *manifest.Object, deployer Tool) Tool {
	if tool := firstMarker(forcers, after, deployer); tool != "" || HookStays(before, after) {
		return tool
	}
	return firstMarker(hooks, after, deployer)
}

// SkippedBy returns the tool that will not apply an object at all, or "".
func SkippedBy(object *manifest.Object, deployer Tool) Tool {
	return firstMarker(skippers, object, deployer)
}

// OnlyCreatedBy returns the tool that will create an object and never update it, or "".
func OnlyCreatedBy(object *manifest.Object, deployer Tool) Tool {
	return firstMarker([]marker{fluxSwitch("ssa", "ifnotpresent")}, object, deployer)
}

// ReplacedBy returns the tool that deletes an object and creates it again for any edit at all, or "".
func ReplacedBy(object *manifest.Object) Tool {
	return firstMarker([]marker{argoReplace}, object, "")
}

// IsSentWhole reports whether Argo CD sends an object as kubectl replace does. It does so if the object or its Application
// has the sync option Replace=true.
func IsSentWhole(object *manifest.Object, policy Policy) bool {
	return policy.Replaces || HasSyncOption(object, "Replace=true")
}

// ReplacesByForce reports whether the Application has Replace=true and the object has Force=true.
// Argo CD reads Force=true only from the object.
func (p Policy) ReplacesByForce(object *manifest.Object) bool {
	return p.Replaces && HasSyncOption(object, "Force=true")
}

// IsMergedByFlux reports whether a manifest has Flux's marker ssa: merge. Such a manifest may hold only some of the
// object's fields, since Flux keeps the fields that other tools have set in the cluster.
func IsMergedByFlux(object *manifest.Object) bool { return fluxSwitch("ssa", "merge").isOn(object) }

// IsMadeAnew reports whether an edit to an immutable field can still be applied, because the object is then created anew.
// That is so for most hooks, for an object with a force annotation, and for one that has only generateName.
func IsMadeAnew(object *manifest.Object) bool {
	return object.Name() == "" || RecreatedBy(object, object, "") != "" // An object with no name has generateName.
}

// KeptBy returns the tool that will leave an object in the cluster when its manifest is removed, or "".
func KeptBy(object *manifest.Object, deployer Tool) Tool {
	return firstMarker(keepers, object, deployer)
}

// SparedBy returns the tool that will leave an object in the cluster when its Application, HelmRelease or Kustomization is
// deleted, or "".
func SparedBy(object *manifest.Object, deployer Tool) Tool {
	return firstMarker(sparers, object, deployer)
}

// HasSyncOption reports whether an object asks Argo CD for an option such as Validate=false.
func HasSyncOption(object *manifest.Object, option string) bool {
	return marker{key: argoOptions, all: []string{option}}.isOn(object)
}

// AwaitsConfirmation reports whether Argo CD asks for confirmation before it deletes an object. If withOwner is set, the
// deletion is that of the whole Application. Otherwise the object is being pruned.
func AwaitsConfirmation(object *manifest.Object, deployer Tool, withOwner bool) bool {
	option := "Prune=confirm"
	if withOwner {
		option = "Delete=confirm"
	}
	return (deployer == "" || deployer == ArgoCD) && HasSyncOption(object, option)
}

// marker is an annotation by which an object asks a tool to treat it specially.
type marker struct {
	tool Tool
	key  string
	// argoToo is set for a Helm annotation that Argo CD obeys as well.
	argoToo bool
	// The annotation is a comma-separated list. It must hold every word in "all", and not the word in "except".
	all    []string
	except string
	// flux is set for Flux's switches, which may be labels too, and are in any letter case.
	flux bool
	// anyCase is set if the tool reads the annotation's value in any letter case.
	anyCase bool
}

const (
	argoOptions        = "argocd.argoproj.io/sync-options"
	helmResourcePolicy = "helm.sh/resource-policy"
)

var argoReplace = marker{tool: ArgoCD, key: argoOptions, all: []string{"Force=true", "Replace=true"}}

// forcers make a tool delete an object and create it again when an update is refused. Argo CD's Replace=true without
// Force=true is an ordinary update.
var forcers = []marker{
	argoReplace,
	{tool: ArgoCD, key: argoOptions, all: []string{"Force=true"}, except: "ServerSideApply=true"},
	fluxSwitch("force", "enabled"),
}

// skippers keep an object from being applied, and so from being deleted.
var skippers = []marker{
	{tool: ArgoCD, key: argoHook.key, all: []string{"Skip"}},
	fluxSwitch("reconcile", "disabled"),
	fluxSwitch("ssa", "ignore"),
}

// keepers leave an object in the cluster when its manifest is removed.
var keepers = append([]marker{
	{tool: ArgoCD, key: argoOptions, all: []string{"Prune=false"}},
	{tool: FluxHelm, key: helmResourcePolicy, all: []string{"keep"}},
	fluxSwitch("prune", "disabled"),
}, skippers...)

// sparers leave an object in the cluster when its Application, HelmRelease or Kustomization is deleted.
var sparers = append([]marker{
	{tool: ArgoCD, key: argoOptions, all: []string{"Delete=false"}},
	{tool: FluxHelm, key: helmResourcePolicy, all: []string{"keep"}, argoToo: true},
	{tool: FluxHelm, key: helmResourcePolicy, all: []string{"keep"}, anyCase: true}, // Helm ignores the case only when it uninstalls.
	fluxSwitch("prune", "disabled"),
}, skippers...)

func fluxSwitch(name, value string) marker {
	return marker{tool: Flux, key: "kustomize.toolkit.fluxcd.io/" + name, all: []string{value}, flux: true}
}

func (m marker) isOn(object *manifest.Object) bool {
	value := object.Annotation(m.key)
	if m.flux {
		value = strings.ToLower(value + "," + object.Label(m.key))
	} else if m.anyCase {
		value = strings.ToLower(value)
	}
	words := manifest.SplitAtCommasAndSpaces(value)
	return len(words) > 0 && !slices.Contains(words, m.except) &&
		!slices.ContainsFunc(m.all, func(wanted string) bool { return !slices.Contains(words, wanted) })
}

// firstMarker finds the first marker that the object has and the deployer heeds. It returns the deployer or, if the deployer
// is "", the marker's own tool. It returns "" if there is no such marker.
func firstMarker(markers []marker, object *manifest.Object, deployer Tool) Tool {
	for _, m := range markers {
		if (deployer == "" || deployer == m.tool || deployer == ArgoCD && m.argoToo) && m.isOn(object) {
			return cmp.Or(deployer, m.tool)
		}
	}
	return ""
}
