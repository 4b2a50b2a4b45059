package rules

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/unfinished"
)

var selectorMismatch = &Rule{
	ID: "selector-mismatch", Severity: krm.Error,
	Summary: "A workload's selector is missing, or does not match its own template",
	Fix:     "make the template's labels meet the selector, which cannot be changed on a live workload",
	object: func(r report, s *subject) {
		if s.encrypted || s.written.IsFragment || s.row.OnEdit == kinds.NextJob || s.is(kinds.Job) && !hasManualSelector(s) {
			return
		}
		requirements := ownRequirements(s)
		if len(requirements) == 0 && needsSelector(s) {
			r.withFix("add a selector that matches the template's labels").
				addf(s.Get("spec", "selector"), "the selector is missing or empty")
		}
		if len(s.templates) == 0 {
			return
		}
		template := s.templates[0]
		for _, requirement := range requirements {
			// Cluster API's webhook adds its own labels to the template.
			added := template.Makes == kinds.Machines && strings.HasPrefix(requirement.Key, kinds.Cluster.Group+"/")
			if !added && isWellFormed(requirement) && !requirement.Matches(template.Labels().Node()) {
				r := r
				if slices.Contains(unfilledLabels(s, template), requirement.Key) {
					r.doubt = unfinished.OnPlaceholder
				}
				r.addf(placeOf(requirement, ownSelector(s).Field), "the selector asks for %s, and the template has %s",
					diag.Quote(requirement.String()), describeLabel(template.Labels().Node(), requirement.Key))
			}
		}
	},
}

// unfilledLabels returns the keys of the templates' labels whose values are placeholders.
func unfilledLabels(s *subject, templates ...kinds.Template) (keys []string) {
	for _, template := range templates {
		if template.Labels().Node().Kind() != manifest.Map { // Entries would record a fault on the object, which other rules share.
			continue
		}
		for key, label := range template.Labels().Entries() {
			if s.written.HasPlaceholderAt(label) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// ownSelector returns a workload's selector over its own pods, or the zero Selector, which asks for nothing.
func ownSelector(s *subject) kinds.Selector {
	if at := slices.IndexFunc(s.selectors, func(s kinds.Selector) bool { return s.Role == kinds.Owner }); at >= 0 {
		return s.selectors[at]
	}
	return kinds.Selector{}
}

func ownRequirements(s *subject) []kinds.Requirement { return ownSelector(s).Requirements() }

func hasManualSelector(job *subject) bool { return job.Node().Get("spec", "manualSelector").IsTrue() }

// needsSelector reports whether a selector that asks for nothing is refused.
func needsSelector(s *subject) bool {
	switch s.id.GroupKind {
	case kinds.Job:
		return !s.Get("spec", "selector").Exists()
	case kinds.ReplicationController: // its selector defaults to the template's labels
		return s.Node().Get("spec", "template", "metadata", "labels").Len() == 0
	default:
		return s.row.NeedsSelector
	}
}

// isWellFormed reports whether a requirement has a known operator, and values if the operator needs them. The rule
// selector-syntax reports any other requirement, so the rules that match selectors skip it.
func isWellFormed(requirement kinds.Requirement) bool {
	switch requirement.Operator {
	case kinds.In, kinds.NotIn:
		return len(requirement.Values) > 0
	default:
		return requirement.Operator == kinds.Exists || requirement.Operator == kinds.DoesNotExist
	}
}

func placeOf(requirement kinds.Requirement, selector manifest.Field) manifest.Field {
	if len(requirement.Values) > 0 {
		return requirement.Values[0]
	}
	return selector
}

func describeLabel(labels *manifest.Node, key string) string {
	if value := labels.Get(key); value != nil {
		return diag.Quote(key + "=" + value.Text())
	}
	return "no such label"
}
