package lint

import (
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/lint/rules"
)

// AllRules stands for every rule in a policy's lists.
const AllRules = "all"

// Policy says which rules run, and with what severity. The zero value runs the default rules with their default severities.
type Policy struct {
	// Enable and Disable hold rule IDs, or AllRules. An entry with a rule's ID takes precedence over AllRules. If both lists
	// have the same entry, Enable wins.
	Enable, Disable []string
	Severity        map[string]krm.Severity
}

func (p Policy) enables(rule *rules.Rule) bool {
	for _, id := range []string{rule.ID, AllRules} {
		if slices.Contains(p.Enable, id) {
			return true
		}
		if slices.Contains(p.Disable, id) {
			return false
		}
	}
	return !rule.Optional
}

func (p Policy) severityOf(rule *rules.Rule) krm.Severity {
	if severity, found := p.Severity[rule.ID]; found {
		return severity
	}
	return rule.Severity
}

// CheckRuleID returns an error unless a policy's lists may hold the ID.
func CheckRuleID(id string) error {
	if id == AllRules {
		return nil
	}
	rule, err := rules.Named(id)
	if rule == rules.Unreadable {
		return diag.Errorf("%s is always on, since what cannot be read cannot be checked; repair or move the file", id)
	}
	return err
}
