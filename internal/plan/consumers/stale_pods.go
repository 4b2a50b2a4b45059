package consumers

import (
	"maps"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/checksum"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/plan/outage"
	"github.com/kascade/kascade/internal/plan/rolling"
	"github.com/kascade/kascade/internal/reloader"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// NoteStalePods adds a note to each edit of configuration, naming the workloads that keep running with the old data.
func (x *Config) NoteStalePods(around *outage.Surroundings) {
	if len(x.Edits) == 0 {
		return
	}
	hasStaleChecksum := map[*manifest.Object]bool{}
	for i, unit := range x.After.Units {
		for _, stale := range checksum.FindStale(slices.Concat(unit.Objects, unit.Local), x.Kinds, x.NamespaceOf(&x.After.Units[i])) {
			hasStaleChecksum[stale.Checksum.Object()] = true
		}
	}
	feedsOwner := map[*change.Change]bool{}
	for _, d := range x.Deployments {
		for _, input := range x.EditedInputs(d) {
			feedsOwner[input] = true
		}
	}
	for _, config := range x.Edits {
		// A generator, such as a Certificate, never gets this note, since config.keys is empty for it. Many generated
		// Secrets are not meant for pods, so it is no surprise that no workload uses them.
		if !config.used && !feedsOwner[config.Change] && len(config.keys) > 0 {
			config.Note(noteOnUnused(around.HasUnseenNeighbours(config.Pair)))
		}
		byReason, isReloaded := map[string][]string{}, map[*match.Pair]bool{}
		for _, workload := range config.reloaded {
			isReloaded[workload] = true
		}
		for _, workload := range config.Consumers {
			// If a workload's new pods cannot start, advice to restart it would only cause an outage.
			if !x.readsNewData(workload) && !around.IsStalled(workload) && !isReloaded[workload] {
				reason := x.whyNoRestart(around, workload, config, hasStaleChecksum[workload.After.Object])
				byReason[reason] = append(byReason[reason], workload.Name())
			}
		}
		for _, reason := range slices.Sorted(maps.Keys(byReason)) {
			config.Note(phrase.ListSome(byReason[reason]) + " will not restart for this" + reason)
		}
	}
}

// noteOnUnused returns the note for a ConfigMap or Secret that no known workload reads.
func noteOnUnused(hasUnseenNeighbours bool) string {
	if hasUnseenNeighbours {
		return "no workload that kascade can see uses it, but one in a unit that could not be built may; whether that restarts is not known"
	}
	return "no workload in the input uses it; any that does will not restart"
}

// whyNoRestart returns the reason or advice that follows "will not restart for this" in a note, or "".
func (x *Config) whyNoRestart(around *outage.Surroundings, workload *match.Pair, config *ConfigEdit, hasStaleChecksum bool) string {
	object := workload.After.Object
	templates := x.Kinds.PodTemplates(object)
	switch c, own := x.ChangeOf(workload), checksumKeyIn(templates); {
	case hasStaleChecksum:
		return ", since the checksum is stale: it is computed before the config is final; " + checksum.Remedy
	case c != nil && own != "" && slices.ContainsFunc(c.Fields, func(f change.Field) bool { return IsChecksumKey(f.Key()) }):
		return ", although the checksum changes"
	case object.Annotation(checksum.SourcesAnnotation) != "":
		return ", since the checksum does not cover it"
	case own != "":
		return ", since the checksum in " + own + " does not change"
	case config.Pair.After.Object.Annotation(checksum.IgnoreAnnotation) == "true",
		!slices.ContainsFunc(templates, func(pods kinds.Template) bool { return pods.Access == kinds.Writable }):
		return ""
	case reloader.IsAskedBy(templates[0]):
		return ", since Reloader is not set to act on it"
	case rolling.KeepsOldPods(object.Node()):
		return "; each pod reads the new data when it is replaced"
	case rolling.StopsAllFirst(object.Node()) || workload.ID.GroupKind == kinds.StatefulSet && around.LeastReplicas(workload, object) == 1:
		return "; a restart leaves it with no pod for a time, so choose when to make one"
	}
	if clash := around.LikelyClash(workload); clash != "" {
		return "; a restart may hang, as old and new pods cannot share " + clash
	}
	return "; to roll it out, use restart-annotator's configChecksum"
}

// checksumKeyIn returns the key of the first pod annotation that looks like a checksum of the pods' config, or "".
func checksumKeyIn(templates []kinds.Template) string {
	for _, pods := range templates {
		for key := range pods.Annotations().Node().Entries() {
			if IsChecksumKey(key) {
				return key
			}
		}
	}
	return ""
}

// IsChecksumKey reports whether an annotation's key suggests a checksum of the pods' config, as checksum/config does.
func IsChecksumKey(key string) bool {
	key = strings.ToLower(key)
	return strings.Contains(key, "checksum") || strings.HasSuffix(key, "hash")
}

// readsNewData reports whether a workload gets new pods for another reason. New pods always read the new data.
func (x *Config) readsNewData(workload *match.Pair) bool {
	row := x.Kinds.Of(workload.ID.GroupKind)
	if row.OnEdit == kinds.NextJob || row.OnEdit != kinds.RestartsPods && syncpolicy.HookEvents(workload.After.Object) != "" {
		return true
	}
	c := x.ChangeOf(workload)
	return c != nil && (c.Effect == effect.Restart || c.Effect == effect.Create || c.Recreated && c.TakesPlace())
}
