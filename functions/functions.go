// Package functions lists kascade's functions. Each is a kio.Filter of kyaml and an fn.ResourceListProcessor of the
// kpt functions SDK, so a Go program can run it.
package functions

import (
	manifestlinter "github.com/kascade/kascade/functions/manifest-linter"
	"github.com/kascade/kascade/functions/pipeline"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/mutators"
)

// All returns every function. The commands, the schemas and the images are all derived from this list.
func All() krm.Catalog { return append(steps(), Pipeline()) }

// Pipeline returns the function that chains the others in one process.
func Pipeline() *krm.Function { return pipeline.Over(steps(), mutators.Defaults()) }

// steps are the functions that a pipeline may use.
func steps() krm.Catalog { return append(mutators.Steps(), manifestlinter.Function()) }
