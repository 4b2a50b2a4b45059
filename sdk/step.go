package sdk

import (
	"fmt"
	"reflect"

	"github.com/kascade/kascade/internal/krm"
)

// New returns a step that runs the function with a spec written in Go. The spec gets the same defaults and checks as
// one in YAML. A field with its zero value counts as left out. For a wrong spec the error is a [*ConfigError].
func New[S Spec](function *Function, spec S) (*Step, error) {
	if want := reflect.TypeOf(krm.DefaultSpec(function)).Elem(); want != reflect.TypeFor[S]() {
		return nil, fmt.Errorf("the spec of %s has the type %s, and not %T", function.Name(), want, spec)
	}
	return krm.New(function, spec)
}

// These types are for running a function from Go.
type (
	// Function is a KRM function. Define and Chain return one, and so does Function() in the package of each of
	// kascade's functions. It has the methods Name, Kind, APIVersion, Manual and Summary. It is a kio.Filter with its
	// default config, and an fn.ResourceListProcessor of the kpt functions SDK.
	Function = krm.Function
	// Step is a function with a valid config, and a kio.Filter. Its Reporting method returns a filter that also
	// hands over each [Result]. A step keeps no state, so it may run many times and in many goroutines.
	Step = krm.Step
	// Result is a change, a skip or a problem, with its Function, Severity, Message and Fix. Its String method
	// adds the file, the object and the field.
	Result = krm.Result
	// Severity is how grave a result is.
	Severity = krm.Severity
	// ConfigError is what New returns for a wrong spec. Its Results hold every problem.
	ConfigError = krm.ConfigError
	// RunError is what a filter returns when the function fails. Its Results hold every error.
	RunError = krm.RunError
)

// The severities of a result.
const (
	Info    = krm.Info
	Warning = krm.Warning
	Error   = krm.Error
)
