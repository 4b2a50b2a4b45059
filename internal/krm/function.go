// Package krm is the contract between a function and its hosts, which are the programs that run it: kpt, kustomize and
// kascade. It defines a function, a step (a function with a config), the objects that a step selects, and its results.
// It also serves a function over the ResourceList protocol.
package krm

import (
	"strings"

	"github.com/kascade/kascade/internal/phrase"
)

// Config is a function's typed config. It is a struct with json tags that embeds [Mutation], or [Scope]
// if the function only validates. This package holds it by pointer.
type Config interface {
	embeddedScope() Mutation
	mutates() bool
}

// Spec is a config that has the function's behaviour as its methods.
type Spec interface {
	// Validate reports the problems that decoding does not catch, such as two settings that contradict each other.
	Validate(problems *Problems)
	// Apply does the function's work. It must not change the spec, which may be applied again.
	Apply(run *Run)
	Config
}

// Behaviour is what a function does with its config.
type Behaviour struct {
	// NewSpec returns a spec that holds the defaults.
	NewSpec  func() Config
	Validate func(Config, *Problems)
	Apply    func(Config, *Run)
}

// BehaviourOf returns a Behaviour that calls the spec's own Validate and Apply methods.
func BehaviourOf(newSpec func() Spec) Behaviour {
	return Behaviour{
		NewSpec:  func() Config { return newSpec() },
		Validate: func(spec Config, problems *Problems) { spec.(Spec).Validate(problems) },
		Apply:    func(spec Config, run *Run) { spec.(Spec).Apply(run) },
	}
}

// Function is a KRM function, kascade's or somebody else's.
type Function struct {
	identity  Identity
	manual    string
	behaviour Behaviour
}

// NewFunction returns a function. The identity must pass [Identity.Check], and the spec's type must pass
// [typedconfig.CheckType].
func NewFunction(identity Identity, manual string, behaviour Behaviour) *Function {
	return &Function{identity: identity, manual: manual, behaviour: behaviour}
}

// Name returns the name that commands and images use: label-propagator.
func (f *Function) Name() string { return f.identity.Name }

// APIVersion returns the apiVersion of the function's config.
func (f *Function) APIVersion() string { return f.identity.APIVersion }

// Kind returns the kind of the function's config: LabelPropagator.
func (f *Function) Kind() string { return f.identity.kind() }

// Manual returns the function's README.
func (f *Function) Manual() string { return f.manual }

// Summary returns the first sentence of the manual.
func (f *Function) Summary() string {
	_, body, _ := strings.Cut(f.manual, "\n")
	sentence, _, _ := strings.Cut(phrase.OneLine(body), ". ")
	return strings.TrimSuffix(sentence, ".")
}

// DefaultSpec returns a new spec of the function that holds its defaults.
func DefaultSpec(f *Function) Config { return f.behaviour.NewSpec() }

// Step is a function with a valid config.
type Step struct {
	Function *Function
	spec     Config
}

// NewStep returns a step for a spec that is known to be complete and valid. For any other spec, use [New].
func NewStep(f *Function, spec Config) *Step { return &Step{Function: f, spec: spec} }
