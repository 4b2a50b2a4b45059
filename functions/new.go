package functions

import (
	"github.com/kascade/kascade/functions/pipeline"
	"github.com/kascade/kascade/internal/chain"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/sdk"
)

// NewPipeline returns a step that runs the given steps in order. If none is given, it runs the default pipeline. The steps
// may come from your own functions. A step changes only the objects that common selects, but still finds parents in the
// whole input. Each step also inherits the other settings of common.
func NewPipeline(common sdk.Mutation, steps ...*sdk.Step) (*sdk.Step, error) {
	if len(steps) == 0 {
		return krm.New(Pipeline(), &pipeline.Spec{Mutation: common})
	}
	return chain.Of(common, steps...)
}
