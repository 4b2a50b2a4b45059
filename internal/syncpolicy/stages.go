package syncpolicy

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

const argoWave = "argocd.argoproj.io/sync-wave"

// Phase is a part of a sync, an install or an upgrade.
type Phase int

// The phases, in their order.
const (
	PreSync Phase = iota - 1
	Sync
	PostSync
)

// Stage says when an object is applied. A deployer waits for each stage to be ready before it starts the next.
type Stage struct {
	Phase Phase
	// Wave is Argo CD's sync wave, or the weight of a Helm hook.
	Wave int
}

// Before reports whether the stage comes first.
func (s Stage) Before(other Stage) bool {
	return s.Phase < other.Phase || s.Phase == other.Phase && s.Wave < other.Wave
}

var (
	argoPhases    = map[string]Phase{"PreSync": PreSync, "Sync": Sync, "PostSync": PostSync}
	installPhases = map[string]Phase{"pre-install": PreSync, "post-install": PostSync}
	upgradePhases = map[string]Phase{"pre-upgrade": PreSync, "post-upgrade": PostSync}
)

// StageOf returns the first stage in which a deployer applies an object. applied is false for a hook that runs only on
// another event, such as a test. isInstall matters only to Helm, since Argo CD runs both the install and the upgrade hooks.
func StageOf(object *manifest.Object, deployer Tool, isInstall bool) (stage Stage, applied bool) {
	weight, _ := strconv.Atoi(object.Annotation(helmHook.key + "-weight")) // Both tools read a weight that is not a number as 0.
	events, tables := object.Annotation(helmHook.key), []map[string]Phase{installPhases, upgradePhases}
	switch {
	case deployer == ArgoCD:
		if wave, err := strconv.Atoi(object.Annotation(argoWave)); err == nil {
			weight = wave
		}
		if argoHook.isOn(object) {
			events, tables = object.Annotation(argoHook.key), []map[string]Phase{argoPhases}
		} else if !helmHook.isOn(object) || events == "crd-install" {
			return Stage{Sync, weight}, true
		}
	case deployer != FluxHelm || !helmHook.isOn(object):
		return Stage{}, true
	case isInstall: // Helm reads events in any letter case, and Argo CD does not.
		events, tables = strings.ToLower(events), tables[:1]
	default:
		events, tables = strings.ToLower(events), tables[1:]
	}
	stage = Stage{PostSync, weight}
	for _, event := range manifest.SplitAtCommasAndSpaces(events) {
		for _, table := range tables {
			if phase, found := table[event]; found {
				stage.Phase, applied = min(stage.Phase, phase), true
			}
		}
	}
	return stage, applied
}

// OrderedBy returns ArgoCD if any of the objects is an Argo CD hook or has a sync wave. Otherwise it returns FluxHelm if any
// is a Helm hook, and else "".
func OrderedBy(objects ...*manifest.Object) (tool Tool) {
	for _, object := range objects {
		if argoHook.isOn(object) || object.Annotation(argoWave) != "" {
			return ArgoCD
		}
		if helmHook.isOn(object) {
			tool = FluxHelm
		}
	}
	return tool
}

// HoldsBack reports whether a deployer waits for a workload to be ready, or to finish, before it applies another object.
func HoldsBack(workload, other *manifest.Object, deployer Tool, isInstall bool) bool {
	first, runs := StageOf(workload, deployer, isInstall)
	second, follows := StageOf(other, deployer, isInstall)
	switch kind := workload.GroupKind(); {
	case !runs || !follows:
		return false
	case deployer == ArgoCD:
		return first.Before(second) && slices.Contains([]manifest.GroupKind{kinds.Job, kinds.Pod, kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet, kinds.ReplicaSet, kinds.Rollout}, kind)
	default: // Helm runs the hooks of one weight one by one, by name, and waits only for Jobs and Pods.
		return first.Phase != Sync && (kind == kinds.Job || kind == kinds.Pod) && (first.Before(second) || first == second && workload.Name() < other.Name())
	}
}
