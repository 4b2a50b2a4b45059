package rules

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// The API server stores some templates and selectors without checking them, such as those of a custom kind. It refuses only
// the objects that a controller later makes from them. To find those faults early, each such part is copied into a stand-in,
// which is a minimal valid built-in object, and the server judges the stand-in.

var (
	podStandIn    = parseStandIn(`"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{"name": "a", "image": "a"}]}`)
	configStandIn = parseStandIn(`"apiVersion": "v1", "kind": "ConfigMap"`)
	budgetStandIn = parseStandIn(`"apiVersion": "policy/v1", "kind": "PodDisruptionBudget"`)
)

func parseStandIn(entries string) *manifest.Node {
	root, _ := manifest.ParseJSON(`{"metadata": {"name": "a"}, ` + entries + "}") // The texts are constants, and are valid JSON.
	return root
}

// parts maps the dotted path of a place in a stand-in to the field that is copied there.
type parts map[string]manifest.Field

// judgeParts returns the faults in the parts of an object that the server does not check itself.
func (u *unit) judgeParts(s *subject) (faults []fault) {
	for _, template := range s.templates {
		metadata := parts{"metadata.labels": template.Labels(), "metadata.annotations": template.Annotations()}
		switch {
		case template.Makes == kinds.Jobs || template.Makes == kinds.Claims:
			faults = append(faults, postpone(u.judgeIn(configStandIn, metadata))...)
		case !s.isCustom():
		case template.Makes != kinds.Pods:
			faults = append(faults, u.judgeIn(configStandIn, metadata)...)
		default:
			for _, key := range []string{"affinity", "nodeSelector", "tolerations", "topologySpreadConstraints"} {
				metadata["spec."+key] = template.Spec.Get(key)
			}
			// An annotation may name a container that the stand-in lacks, and that the controller adds. So "not found"
			// errors are dropped.
			faults = append(faults, slices.DeleteFunc(u.judgeIn(podStandIn, metadata), func(f fault) bool { return f.Cause == apiserver.NotFound })...)
		}
	}
	for _, selector := range s.ownSelectors {
		switch {
		case !s.isCustom():
		case selector.Form == kinds.LabelMap:
			faults = append(faults, u.judgeIn(podStandIn, parts{"spec.nodeSelector": selector.Field})...)
		default:
			faults = append(faults, u.judgeIn(budgetStandIn, parts{"spec.selector": selector.Field})...)
		}
	}
	for _, selector := range metricSelectors(s) {
		faults = append(faults, postpone(u.judgeIn(budgetStandIn, parts{"spec.selector": selector}))...)
	}
	return faults
}

// judgeIn copies fields into a stand-in, and returns the errors in them with their paths in the user's object.
func (u *unit) judgeIn(standIn *manifest.Node, copied parts) (faults []fault) {
	holder := manifest.NewObject(standIn, "")
	for at, field := range copied {
		if field.Exists() {
			holder.Root().At(at).Set(field.Node())
		}
	}
	if holder.Node() == standIn {
		return nil
	}
	verdict := u.Server.Create(holder, apiserver.ClientSide)
	for _, f := range faultsOf(&subject{Object: holder, id: holder.ID()}, &apiserver.Verdict{Errors: verdict.Errors, Doubtful: verdict.Doubtful}) {
		for at, field := range copied {
			if depth := strings.Count(at, ".") + 1; len(f.Path) >= depth && f.Path[:depth].String() == at && f.rule != invalidField {
				f.Path = slices.Concat(field.Path(), f.Path[depth:])
				faults = append(faults, f)
				break
			}
		}
	}
	return faults
}

// postpone assigns faults to the rule rejected-later. Decoding faults are an exception, since the server refuses an object
// at once for those. If there are any, postpone returns only the decoding faults, with their rules unchanged.
func postpone(faults []fault) []fault {
	if undecoded := slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { return !f.Cause.IsOfDecoding() }); len(undecoded) > 0 {
		return undecoded
	}
	for i := range faults {
		faults[i].rule = rejectedLater
	}
	return faults
}

func metricSelectors(s *subject) (selectors []manifest.Field) {
	if !s.is(kinds.HorizontalPodAutoscaler) {
		return nil
	}
	for _, source := range []string{"pods", "object", "external"} {
		selectors = append(selectors, s.Root().All("spec.metrics[]."+source+".metric.selector")...)
	}
	return selectors
}
