// Package gate decides whether a plan passes.
package gate

import (
	"slices"

	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/effect"
)

// Gates are the limits that the user sets on a plan. A plan that breaks any of them fails.
type Gates struct {
	FailOn effect.FailOn
	// MaxRestarts is the most pods that may restart, or nil for any number.
	MaxRestarts *int
	// AssumePods is the number of pods to count for a workload whose manifest gives no replica count.
	AssumePods int
}

// Verdict is how a plan fares against the gates.
type Verdict struct {
	Gates
	// Refused counts the changes whose effects fail the plan.
	Refused []plan.Tally
	// Risky counts the changes whose risks fail the plan.
	Risky []plan.RiskTally
	// Unknown counts the changes whose consequences are not known. It is 0 unless FailOn.Unknown is set.
	Unknown int
	// Restarts counts the pods that restart.
	// Assumed counts the workloads that have no replica count, each of which adds AssumePods to Restarts.
	Restarts, Assumed int
	// Errors counts the plan's problems, except those that the user has asked to tolerate ([plan.Problem.Excused]).
	Errors int
}

// Judge applies the gates to a plan.
func (g Gates) Judge(p *plan.Plan) Verdict {
	v := Verdict{Gates: g}
	for _, problem := range p.Problems {
		if !problem.Excused {
			v.Errors++
		}
	}
	for _, tally := range plan.Tallies(p.Changes) {
		if slices.Contains(g.FailOn.Effects, tally.Effect) {
			v.Refused = append(v.Refused, tally)
		}
		if tally.Effect == effect.Restart {
			v.Restarts, v.Assumed = tally.Count+tally.Uncounted*g.AssumePods, tally.Uncounted
		}
	}
	v.Risky = slices.DeleteFunc(plan.RiskTallies(p.Changes), func(t plan.RiskTally) bool { return !slices.Contains(g.FailOn.Risks, t.Risk) })
	if g.FailOn.Unknown {
		v.Unknown = len(p.Unknown)
	}
	return v
}

// TooManyRestarts reports whether more pods restart than MaxRestarts allows.
func (v Verdict) TooManyRestarts() bool { return v.MaxRestarts != nil && v.Restarts > *v.MaxRestarts }

// Passed reports whether the plan is complete and within every gate.
func (v Verdict) Passed() bool {
	return v.Errors+len(v.Refused)+len(v.Risky)+v.Unknown == 0 && !v.TooManyRestarts()
}
