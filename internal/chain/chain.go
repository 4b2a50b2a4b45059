// Package chain runs several functions as one, in one process. The pipeline function is a chain, and so is sdk.Chain.
package chain

import (
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// Pipeline is the name of the chain of kascade's own functions.
const Pipeline = "pipeline"

// Spec is the config of a chain.
type Spec struct {
	krm.Mutation
	// The functions to run, in order. With none, the default pipeline runs.
	Steps []Step `json:"steps,omitempty"`

	available, defaults krm.Catalog
	configured          []*krm.Step
}

// Step is one function of a pipeline.
type Step struct {
	// The kind of the function's config, such as LabelPropagator.
	Kind string `json:"kind"`
	// That function's spec.
	Spec manifest.Field `json:"spec,omitempty"`
}

// Define returns a chain. Its config may name any of the available functions. If the config lists no steps, the chain
// runs the defaults.
func Define(identity krm.Identity, manual string, available, defaults krm.Catalog) *krm.Function {
	return krm.NewFunction(identity, manual, krm.BehaviourOf(func() krm.Spec { return &Spec{available: available, defaults: defaults} }))
}

// Of returns one step that runs the given steps in order. They are already configured, and may come from third-party
// functions.
func Of(common krm.Mutation, steps ...*krm.Step) (*krm.Step, error) {
	if i := slices.Index(steps, nil); i >= 0 {
		return nil, diag.Errorf("steps[%d] is nil; check the error of the New that made it", i)
	}
	behaviour := krm.BehaviourOf(func() krm.Spec { return &Spec{configured: slices.Clone(steps)} })
	return krm.New(krm.NewFunction(krm.Own(Pipeline), "", behaviour), &Spec{Mutation: common})
}

// Available returns the functions that a chain's config may name. It returns nil for any other function.
func Available(function *krm.Function) krm.Catalog {
	if spec, isChain := krm.DefaultSpec(function).(*Spec); isChain {
		return spec.available
	}
	return nil
}

// Validate reads every step's spec.
func (s *Spec) Validate(problems *krm.Problems) {
	if len(s.Steps) == 0 {
		for _, function := range s.defaults {
			s.configured = append(s.configured, problems.Nested(function, manifest.Field{}))
		}
	}
	for i, step := range s.Steps {
		function, err := s.available.OfKind(step.Kind)
		if err != nil {
			problems.AddAtf(problems.Spec().Get("steps").Item(i).Get("kind"), "%v", err)
			continue
		}
		s.configured = append(s.configured, problems.Nested(function, step.Spec))
	}
}

// Apply runs the steps. It goes on after one fails, so that one run reports every error.
func (s *Spec) Apply(run *krm.Run) {
	for _, step := range s.configured {
		run.Nested(step)
	}
}
