package rules

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/podindex"
)

const selectsNothingFix = "make the selector agree with the labels of a pod template, or ignore this rule if the pods come from elsewhere"

var serviceSelectsNothing = &Rule{
	ID: "service-selects-nothing", Severity: krm.Warning,
	Summary: "A Service's selector matches no pod of its namespace",
	Fix:     selectsNothingFix,
	unit: selectsNothing("the Service will have no endpoints", func(s *subject, selector kinds.Selector) []string {
		return ownNamespaceIf(s, selector.Role == kinds.Client && kinds.RoutesToEndpoints(s.Object))
	}),
}

var budgetSelectsNothing = &Rule{
	ID: "pdb-selects-nothing", Severity: krm.Warning,
	Summary: "A PodDisruptionBudget's selector matches no pod of its namespace",
	Fix:     selectsNothingFix,
	unit: selectsNothing("the budget protects nothing", func(s *subject, _ kinds.Selector) []string {
		return ownNamespaceIf(s, s.is(kinds.PodDisruptionBudget))
	}),
	object: only(kinds.PodDisruptionBudget, func(r report, s *subject) {
		if !s.written.IsFragment {
			checkHasSelector(r, s.Get("spec", "selector"), "the budget protects nothing")
		}
	}),
}

var affinitySelectsNothing = &Rule{
	ID: "affinity-selects-nothing", Severity: krm.Warning,
	Summary: "A required pod affinity matches no pod",
	Fix:     selectsNothingFix,
	unit: selectsNothing("these pods will stay pending", func(s *subject, selector kinds.Selector) []string {
		if selector.Role != kinds.Affinity || selector.Preferred {
			return nil
		}
		term := selector.Field.Parent()
		if term.Get("namespaceSelector").Exists() {
			return nil // it may reach namespaces that are not in the input
		}
		if listed := term.Get("namespaces").Texts(); len(listed) > 0 {
			return listed
		}
		return []string{s.id.Namespace}
	}),
	object: func(r report, s *subject) {
		for _, pods := range s.pods {
			for _, selector := range pods.Spec.All("affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[].labelSelector") {
				checkHasSelector(r, selector, "these pods will stay pending")
			}
		}
	},
}

// checkHasSelector reports a selector that is absent. An absent selector matches no pod, whereas an empty selector matches
// every pod.
func checkHasSelector(r report, selector manifest.Field, effect string) {
	if !selector.Exists() && selector.Parent().Node().Kind() == manifest.Map {
		r.withFix("add one; {} selects every pod").addf(selector, "there is no %s, so %s", selector.Last().Key, effect)
	}
}

func ownNamespaceIf(s *subject, applies bool) []string {
	if !applies {
		return nil
	}
	return []string{s.id.Namespace}
}

// selectsNothing returns a check for selectors that match no pod. reach returns the namespaces in which a
// selector looks for pods, or none if the selector is not to be checked.
func selectsNothing(effect string, reach func(*subject, kinds.Selector) []string) func(report, *unit) {
	return func(r report, u *unit) {
		for _, s := range u.subjects {
			for _, selector := range s.selectors {
				namespaces := reach(s, selector)
				if len(namespaces) == 0 {
					continue
				}
				requirements := selector.Requirements()
				if allWellFormed(requirements) && u.pods().SelectsNothing(namespaces, requirements) {
					r.addf(selector.Field, "no workload in the input makes pods with %s, so %s", describeAll(requirements), effect)
				}
			}
		}
	}
}

func allWellFormed(requirements []kinds.Requirement) bool {
	return !slices.ContainsFunc(requirements, func(r kinds.Requirement) bool {
		return !isWellFormed(r) || slices.ContainsFunc(r.Values, func(v manifest.Field) bool { return v.Node().Kind() > manifest.String })
	})
}

func describeAll(requirements []kinds.Requirement) string {
	texts := make([]string, len(requirements))
	for i, requirement := range requirements {
		texts[i] = diag.Quote(requirement.String())
	}
	return strings.Join(texts, " and ")
}

func (u *unit) indexPods() *podindex.Index {
	index := podindex.New(u.Kinds)
	deployments := map[manifest.ID]*subject{}
	for _, s := range u.subjects {
		if s.is(kinds.Deployment) && len(s.pods) > 0 {
			deployments[s.id] = s
		}
	}
	for _, s := range u.subjects {
		namespace := s.id.Namespace
		borrowed := deployments[kinds.TargetOf(s.Node().Get("spec", "workloadRef"), kinds.Deployment.Group, namespace)]
		switch {
		case !u.Kinds.IsWorkload(s.id.GroupKind):
			index.AddOther(namespace, s.Object)
		case s.written.IsPatch && len(ownRequirements(s)) == 0: // The pods' labels are in the object that it patches.
			index.AddUnknown(namespace)
		case len(s.pods) > 0:
			index.Add(namespace, s.Object, s.pods, unfilledLabels(s, s.pods...)...)
		case s.is(kinds.Rollout) && borrowed != nil:
			index.Add(namespace, s.Object, borrowed.pods, unfilledLabels(borrowed, borrowed.pods...)...)
		case s.is(kinds.Rollout) || s.encrypted:
			index.AddUnknown(namespace)
		case len(s.row.Templates) > 0: // The object sets no template, but its operator still makes pods.
			index.AddOther(namespace, s.Object)
		}
	}
	return index
}
