package plan

import (
	"slices"

	"github.com/kascade/kascade/internal/plan/effect"
)

// Tally counts the changes that have one effect.
type Tally struct {
	Effect  effect.Effect
	Objects int
	// Count is the number of pods that restart, or of machines that are replaced.
	// Uncounted is the number of objects that are missing from Count, because their manifests give no replica count.
	Count, Uncounted int
}

// Tallies counts changes by effect, gravest first. It leaves out an effect that no change has.
func Tallies(changes []*Change) []Tally {
	tallies := make([]Tally, len(effect.All))
	for _, c := range changes {
		t := &tallies[slices.Index(effect.All, c.Effect)]
		t.Effect = c.Effect
		t.Objects++
		switch {
		case c.Pods != nil:
			t.Count += *c.Pods
		case c.Machines != nil:
			t.Count += *c.Machines
		case c.Effect == effect.Restart || c.Effect == effect.ReplaceMachines:
			t.Uncounted++
		}
	}
	return slices.DeleteFunc(tallies, func(t Tally) bool { return t.Objects == 0 })
}

// RiskTally counts the changes that have one risk.
type RiskTally struct {
	Risk    effect.Risk
	Objects int
}

// RiskTallies counts changes by risk. It leaves out a risk that no change has.
func RiskTallies(changes []*Change) []RiskTally {
	tallies := make([]RiskTally, len(effect.Risks))
	for _, c := range changes {
		for _, risk := range c.Risks() {
			t := &tallies[slices.Index(effect.Risks, risk)]
			t.Risk = risk
			t.Objects++
		}
	}
	return slices.DeleteFunc(tallies, func(t RiskTally) bool { return t.Objects == 0 })
}
