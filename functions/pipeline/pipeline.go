// Package pipeline chains functions in one process. Go programs get it from functions.Pipeline.
package pipeline

import (
	_ "embed"

	"github.com/kascade/kascade/internal/chain"
	"github.com/kascade/kascade/internal/krm"
)

//go:embed README.md
var manual string

// Spec is the config of the pipeline function.
type Spec = chain.Spec

// Step is one function of a pipeline.
type Step = chain.Step

// Over returns the pipeline function. Its config may name any of the available functions. If the config lists no steps,
// the pipeline runs the defaults.
func Over(available, defaults krm.Catalog) *krm.Function {
	return chain.Define(krm.Own(chain.Pipeline), manual, available, defaults)
}
