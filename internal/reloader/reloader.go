// Package reloader tells which changes to config make stakater/Reloader restart a workload.
//
// The rules are those of Reloader v1.4.21: ShouldReload in pkg/common/common.go, and doRollingUpgrade and
// getContainerUsingResource in internal/pkg/handler/upgrade.go. This package assumes that Reloader runs with its
// default flags, except that support for Argo Rollouts is on.
package reloader

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

const domain = "reloader.stakater.com/"

var reloadedKinds = []manifest.GroupKind{kinds.Deployment, kinds.DaemonSet, kinds.StatefulSet, kinds.Rollout, kinds.Job, kinds.CronJob}

// ListKey returns the key of the annotation in which a workload lists the ConfigMaps or Secrets whose changes should
// restart it, such as configmap.reloader.stakater.com/reload.
func ListKey(config manifest.GroupKind) string {
	return strings.ToLower(config.Kind) + "." + domain + "reload"
}

// IsAskedBy reports whether a workload is of a kind that Reloader restarts, and has any of Reloader's annotations on
// itself or on its pod template.
func IsAskedBy(pods kinds.Template) bool {
	workload := pods.Object()
	return slices.Contains(reloadedKinds, workload.GroupKind()) &&
		(kinds.HasKeyWith(workload.Node().Get("metadata", "annotations"), domain) || kinds.HasKeyWith(pods.Annotations().Node(), domain))
}

// Rule says which ConfigMaps, or which Secrets, make Reloader restart a workload when they change.
type Rule struct {
	excluded []string
	patterns []*regexp.Regexp
	// With auto, Reloader acts on every ConfigMap or Secret that the pods use. With search, it acts only on those of
	// them that have the annotation reloader.stakater.com/match.
	auto, search bool
}

// RuleOf reads the rule from a workload's annotations. If the workload has no reload, auto or search annotation for
// this kind of config, RuleOf reads the pod template's annotations instead.
func RuleOf(pods kinds.Template, config manifest.GroupKind) Rule {
	kind := strings.ToLower(config.Kind)
	listed, typedAuto, auto, search := ListKey(config), kind+"."+domain+"auto", domain+"auto", domain+"search"
	annotations := pods.Object().Node().Get("metadata", "annotations")
	rule := Rule{excluded: manifest.SplitAtCommas(annotations.Get(kind + "s.exclude." + domain + "reload").Text())}
	if !slices.ContainsFunc([]string{listed, typedAuto, auto, search}, func(key string) bool { return annotations.Get(key) != nil }) {
		annotations = pods.Annotations().Node()
	}
	for _, text := range manifest.SplitAtCommas(annotations.Get(listed).Text()) {
		if pattern, err := regexp.Compile("^" + text + "$"); err == nil { // Reloader passes over a pattern that is not valid.
			rule.patterns = append(rule.patterns, pattern)
		}
	}
	for _, key := range []string{auto, typedAuto} {
		isOn, _ := strconv.ParseBool(annotations.Get(key).Text())
		rule.auto = rule.auto || isOn
	}
	rule.search = annotations.Get(search).Text() == "true"
	return rule
}

// HasList reports whether the workload lists ConfigMaps or Secrets by name. Only such a list can cover an object that
// the pods do not use.
func (r Rule) HasList() bool { return len(r.patterns) > 0 }

// Covers reports whether Reloader acts when the named ConfigMap or Secret changes. source is that object or its generator.
func (r Rule) Covers(name string, source *manifest.Object, isUsed bool) bool {
	isMarked := func(mark string) bool {
		return slices.ContainsFunc(kinds.AnnotationsOfResult(source), func(all *manifest.Node) bool { return all.Get(domain+mark).Text() == "true" })
	}
	if isMarked("ignore") || slices.Contains(r.excluded, name) {
		return false
	}
	return isUsed && (r.auto || r.search && isMarked("match")) ||
		slices.ContainsFunc(r.patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(name) })
}
