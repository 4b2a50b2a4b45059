package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kascade/kascade/internal/lint"
)

// Gate holds the settings that decide whether a change passes its checks. They are read from the revision before the change,
// so that a change cannot switch off its own checks.
type Gate struct {
	// Exclude has patterns, as in .gitignore, of the paths to skip when looking for manifests.
	Exclude []string `json:"exclude,omitempty"`
	// Partial skips the input that needs a program or the network, unless a flag allows that program or the network.
	Partial bool `json:"partial,omitempty"`
	// Lint has the defaults of the flags of kascade lint.
	Lint Lint `json:"lint,omitempty"`
	// Plan has the defaults of the flags of kascade plan.
	Plan Plan `json:"plan,omitempty"`
}

// Lint has the defaults of the flags of kascade lint.
type Lint struct {
	// Enable has the IDs of rules to turn on, or "all".
	Enable []string `json:"enable,omitempty"`
	// Disable has the IDs of rules to turn off, or "all".
	Disable []string `json:"disable,omitempty"`
	// FailOn is the lowest severity of finding that fails the run.
	FailOn lint.Threshold `json:"failOn,omitempty"`
}

// Plan has the defaults of the flags of kascade plan.
type Plan struct {
	// FailOn has the effects and risks that fail the plan, "unknown", or "none".
	FailOn []string `json:"failOn,omitempty"`
	// MaxRestarts is the most pods that may restart.
	MaxRestarts *int `json:"maxRestarts,omitempty" jsonschema:"minimum=0"`
}

// Under combines the config file's lint settings with those of the flags. If a flag enables or disables a rule, the file's
// entry for that rule is dropped.
func (l Lint) Under(flags lint.Policy) lint.Policy {
	named := slices.Concat(flags.Enable, flags.Disable)
	isNamed := func(id string) bool { return slices.Contains(named, id) || slices.Contains(named, lint.AllRules) }
	flags.Enable = slices.Concat(flags.Enable, slices.DeleteFunc(slices.Clone(l.Enable), isNamed))
	flags.Disable = slices.Concat(flags.Disable, slices.DeleteFunc(slices.Clone(l.Disable), isNamed))
	return flags
}

// Edit is a key of the gate whose value differs between two revisions of the config file. A key that is not set has the
// value "", or "false" if it is a boolean.
type Edit struct{ Key, From, To string }

// EditsTo returns the keys in which a later gate differs.
func (g Gate) EditsTo(later Gate) (edits []Edit) {
	list := func(items []string) string { return strings.Join(items, ", ") }
	number := func(n *int) string {
		if n == nil {
			return ""
		}
		return strconv.Itoa(*n)
	}
	return slices.DeleteFunc([]Edit{
		{"exclude", list(g.Exclude), list(later.Exclude)},
		{"partial", strconv.FormatBool(g.Partial), strconv.FormatBool(later.Partial)},
		{"lint.enable", list(g.Lint.Enable), list(later.Lint.Enable)},
		{"lint.disable", list(g.Lint.Disable), list(later.Lint.Disable)},
		{"lint.failOn", string(g.Lint.FailOn), string(later.Lint.FailOn)},
		{"plan.failOn", list(g.Plan.FailOn), list(later.Plan.FailOn)},
		{"plan.maxRestarts", number(g.Plan.MaxRestarts), number(later.Plan.MaxRestarts)},
	}, func(e Edit) bool { return e.From == e.To })
}

// Reason tells a reader of a report what the edit means.
func (e Edit) Reason() string {
	return "the change edits " + e.Key + ", which is part of the gate; this run keeps the earlier value, so review the new one by hand"
}
