// Package builtin defines kascade's own functions. It uses package sdk, just as a third-party function does.
package builtin

import (
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/view"
	"github.com/kascade/kascade/sdk"
)

// Define returns a function in kascade's API group. The spec's Apply method gets a [krm.Run] and not the smaller
// [sdk.Run], since the first release made that signature public.
func Define[S sdk.Spec, Pointer interface {
	*S
	krm.Spec
}](name, manual string, defaults S) *sdk.Function {
	return sdk.Define(sdk.Definition[S]{
		Name:             name,
		APIVersion:       krm.APIVersion,
		AnnotationPrefix: krm.AnnotationPrefix,
		Manual:           manual,
		Defaults:         defaults,
		Validate:         func(spec *S, problems *sdk.Problems) { Pointer(spec).Validate((*krm.Problems)(problems)) },
		Apply: func(spec *S, run *sdk.Run) {
			whole := (*view.View)(run).Run()
			// This removes the check that the SDK runs before each undo. Each built-in function sets its own if it
			// needs one.
			whole.OnUndo(nil)
			Pointer(spec).Apply(whole)
		},
	})
}
