// Package step decides what a declared function is, and runs it: kascade's own in this process,
// and other people's, where that is allowed, as a program or a container.
package step

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// DefaultTimeout is how long an external program may run for one step.
const DefaultTimeout = 5 * time.Minute

// Declaration is a step as a Kptfile or a kustomization declares it. If it has neither Image nor Exec, the kind of its
// config chooses one of kascade's functions.
type Declaration struct {
	Image string
	// Exec is a command and its arguments.
	Exec []string
	// Dir is the command's working directory. A relative path of a command or a mount is resolved against it.
	Dir string
	// Package is the folder that path annotations are relative to. The default is Dir.
	Package string
	// Config is nil for the function's defaults.
	Config *manifest.Object
	// Where is the place that errors point to.
	Where diag.Position

	// Env holds NAME=value, or a bare NAME to pass on that variable of kascade's environment.
	Env []string
	// Mounts and Network are what a container asks for.
	Mounts  []Mount
	Network bool
}

// String names the function for a message. It leaves out arguments, which may hold credentials.
func (d Declaration) String() string {
	switch {
	case d.Image != "":
		return d.Image
	case len(d.Exec) > 0:
		return d.Exec[0]
	case d.Config != nil:
		return d.Config.GroupKind().Kind
	}
	return "the step"
}

func (d Declaration) errorf(format string, args ...any) error {
	return diag.ErrorAt(d.Where, format, args...)
}

// SkippedValidator returns the note on a validator that a command does not run.
func SkippedValidator(at diag.Position) diag.Diagnostic {
	return diag.NoteAt(at, "a validator is skipped, as lint and plan run only their own checks; to run it, use kascade render --allow-exec")
}

// Runner runs steps, and keeps their results in Session.
type Runner struct {
	Catalog krm.Catalog
	Session *krm.Session
	// AllowExec lets other people's functions run.
	AllowExec bool
	// Timeout limits each run of a third-party function. The default is DefaultTimeout.
	Timeout time.Duration
	// RanPrograms is set once a third-party function has been started.
	RanPrograms bool
}

// Run applies a step. An object that the step keeps is edited in place, so the returned list has the same pointer. An
// error means wrong usage, config or input. Whatever the function itself reports, including its failure, is added to
// the session's results instead.
func (r *Runner) Run(ctx context.Context, d Declaration, objects []*manifest.Object) ([]*manifest.Object, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	own, err := r.prepare(d)
	if err != nil {
		return nil, err
	}
	if own == nil {
		r.Session.StoreRecords()
		r.RanPrograms = true
		return r.runExternal(ctx, d, objects)
	}
	r.Session.Run(own, objects)
	return objects, nil
}

// Check returns the error that Run would give before it starts anything.
func (r *Runner) Check(d Declaration) error {
	_, err := r.prepare(d)
	return err
}

// prepare configures one of kascade's functions. For a third-party function it returns a nil step, with an error if
// that function may not run.
func (r *Runner) prepare(d Declaration) (*krm.Step, error) {
	function, err := r.Function(d)
	switch {
	case err != nil:
		return nil, err
	case function != nil:
		return krm.Configure(function, d.Config)
	case !r.AllowExec:
		return nil, diag.UnavailableAt(d.Where, "%q is not one of kascade's functions, and running it starts another program; pass --allow-exec if you trust it", d).AsStep()
	case d.Image != "":
		_, err = containerArguments(d, "")
	}
	return nil, err
}

// Function returns the function of kascade's that a step names, or nil if it is somebody else's.
func (r *Runner) Function(d Declaration) (*krm.Function, error) {
	if d.Image != "" && len(d.Exec) > 0 {
		return nil, d.errorf("the step has both an image and an exec command; remove one")
	}
	name, isOurs := "", true
	switch {
	case d.Image != "":
		name, isOurs = functionOfImage(d.Image)
		isOurs = isOurs && !r.isNeighbour(name, d.Config)
	case len(d.Exec) > 0:
		var arguments []string
		if name, arguments, isOurs = r.functionOfCommand(d); len(arguments) > 0 {
			return nil, d.errorf("%q is not a function; write the command as kascade fn FUNCTION", strings.Join(d.Exec, " "))
		}
	}
	if !isOurs {
		return nil, nil
	}
	function, err := r.pick(name, d.Config)
	if placed := new(diag.Diagnostic); err != nil && !errors.As(err, &placed) {
		return nil, d.errorf("%v", err)
	}
	return function, err
}
