package sdk

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/kascade/kascade/internal/chain"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/typedconfig"
	"github.com/kascade/kascade/internal/view"
)

// Definition describes a function whose config is an S.
//
// Do not change Name or AnnotationPrefix once users have stored the function's output. Together they are the key of the
// undo record, so the function would no longer find its earlier edits, and could not undo them.
type Definition[S Spec] struct {
	// Name is in lower case with dashes. The kind of the config is derived from it: pool-placer has the kind
	// PoolPlacer.
	Name string
	// APIVersion is the apiVersion of the config. Use a group of your own, as in fn.example.com/v1.
	APIVersion string
	// AnnotationPrefix starts the function's two annotations. With the prefix example.com/, example.com/pool-placer holds
	// the undo record, and example.com/skip lets an object opt out. The default is the group of APIVersion, and a slash.
	AnnotationPrefix string
	// Manual is what --help prints. Its first line is a title, and the sentence after that is the summary.
	Manual string

	// Defaults holds the values of the fields that a config leaves out. Each config gets its own copy of them.
	Defaults S
	// Validate, if set, reports the problems in a config that its Go types cannot catch. It may also fill the spec's
	// unexported fields for Apply to use.
	Validate func(spec *S, problems *Problems)
	// Apply does the work. It must not change the spec, which may be in use by other runs.
	Apply func(spec *S, run *Run)
}

// Define returns a function. Like regexp.MustCompile, it panics if the definition itself is wrong.
func Define[S Spec](d Definition[S]) *Function {
	identity := identityOf(d.Name, d.APIVersion, d.AnnotationPrefix)
	must("Define", identity.Check())
	must("Define", typedconfig.CheckType(reflect.TypeFor[S]()))
	if d.Apply == nil {
		must("Define", errors.New("the definition has no Apply"))
	}
	// The spec goes through any, because the compiler cannot prove that *S implements krm.Config.
	typed := func(spec krm.Config) *S { return any(spec).(*S) }
	return krm.NewFunction(identity, cmp.Or(d.Manual, "# "+d.Name+"\n"), krm.Behaviour{
		NewSpec: func() krm.Config { return any(typedconfig.CopyOfDefaults(d.Defaults)).(krm.Config) },
		Validate: func(spec krm.Config, problems *krm.Problems) {
			if d.Validate != nil {
				d.Validate(typed(spec), (*Problems)(problems))
			}
		},
		Apply: func(spec krm.Config, run *krm.Run) {
			view.Show(run, func(v *view.View) { d.Apply(typed(spec), (*Run)(v)) })
		},
	})
}

// Chain returns a function that runs other functions, yours and kascade's, in one process. That is much faster than
// starting a process for each. Its config is like that of kascade's pipeline: spec.steps lists the functions to run,
// each as a kind and a spec. With no steps, it runs all the functions in order, with their defaults.
//
// The name and apiVersion are as in a [Definition]. Chain panics if they are wrong, or two functions have one kind.
func Chain(name, apiVersion string, functions ...*Function) *Function {
	identity := identityOf(name, apiVersion, "")
	must("Chain", identity.Check())
	must("Chain", krm.CheckDistinct(functions))
	manual := fmt.Sprintf(chainManual, name, strings.Join(krm.Catalog(functions).Names(), ", "))
	return chain.Define(identity, manual, functions, functions)
}

const chainManual = `# %s

Runs these functions in one process: %s.

List the ones to run under spec.steps, each as {kind, spec}. With no steps, all run in that order, with their defaults.
`

func identityOf(name, apiVersion, prefix string) krm.Identity {
	return krm.Identity{Name: name, APIVersion: apiVersion, AnnotationPrefix: cmp.Or(prefix, manifest.GroupOf(apiVersion)+"/")}
}

func must(caller string, err error) {
	if err != nil {
		panic("sdk." + caller + ": " + err.Error())
	}
}
