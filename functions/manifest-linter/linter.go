// Package manifestlinter runs the rules of kascade lint as a validator.
package manifestlinter

import (
	_ "embed"

	"github.com/kascade/kascade/internal/builtin"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/lint"
	"github.com/kascade/kascade/internal/lint/rules"
	"github.com/kascade/kascade/sdk"
)

//go:embed README.md
var manual string

// Function returns manifest-linter.
func Function() *sdk.Function {
	return builtin.Define(rules.LinterFunction, manual, Spec{FailOn: lint.OnError})
}

// Spec is the config of manifest-linter.
type Spec struct {
	sdk.Scope
	// Rules to turn on, by ID, or "all".
	Enable []string `json:"enable,omitempty"`
	// Rules to turn off, by ID, or "all".
	Disable []string `json:"disable,omitempty"`
	// The level of a rule, by ID: error, warning or info.
	Severity map[string]Level `json:"severity,omitempty"`
	// The least level that fails the run: error (the default), warning, info or none.
	FailOn Threshold `json:"failOn,omitempty"`
}

// Threshold is the lowest level of finding that fails a run.
type Threshold = lint.Threshold

// Level is how grave a rule's findings are.
type Level string

// Choices lists the levels.
func (Level) Choices() []string {
	return []string{string(sdk.Error), string(sdk.Warning), string(sdk.Info)}
}

// Validate refuses a rule that does not exist.
func (s *Spec) Validate(problems *krm.Problems) {
	for _, list := range []string{"enable", "disable"} {
		for _, item := range problems.Spec().Get(list).Node().Items() {
			if err := lint.CheckRuleID(item.Text()); err != nil {
				problems.Addf(list, "%v", err)
			}
		}
	}
	for id := range problems.Spec().Get("severity").Node().Entries() {
		if _, err := rules.Named(id); err != nil {
			problems.AddAtf(problems.Spec().Get("severity", id), "%v", err)
		}
	}
}

// Apply reports the findings on the selected objects.
func (s *Spec) Apply(run *krm.Run) {
	policy := lint.Policy{Enable: s.Enable, Disable: s.Disable, Severity: map[string]sdk.Severity{}}
	for id, level := range s.Severity {
		policy.Severity[id] = sdk.Severity(level)
	}
	input := rules.Input{Objects: run.Objects(), Namespace: run.DefaultNamespace(), Kinds: run.Kinds(), CRDs: run.CRDs()}
	for _, finding := range lint.Check(input, policy).Findings {
		if run.Selects(finding.Field.Object()) {
			// Results with the same format string are grouped. The rule's ID is part of the format, so that each rule
			// has its own group.
			run.Reportf(s.severityOf(finding), finding.Field, "%s; %s ["+finding.Rule.ID+"]", finding.Message, finding.Fix)
		}
	}
}

// severityOf returns the severity of a finding's result. A function fails if any result is an error, so the findings
// that reach failOn become errors, and any other error becomes a warning.
func (s *Spec) severityOf(finding lint.Finding) sdk.Severity {
	switch {
	case s.FailOn.Fails(finding):
		return sdk.Error
	case finding.Severity == sdk.Error:
		return sdk.Warning
	default:
		return finding.Severity
	}
}
