package source

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/kpt"
	"github.com/kascade/kascade/internal/step"
)

// steps holds the steps of one pipeline.
type steps struct{ mutators, validators []task }

// task is one step of a pipeline. scope has the selectors that choose which objects the step gets.
type task struct {
	step.Declaration
	scope kpt.Function
}

func defaultSteps() *steps {
	config := manifest.NewObject(manifest.NewMap(
		manifest.Entry{Key: "apiVersion", Value: manifest.NewString(krm.APIVersion)},
		manifest.Entry{Key: "kind", Value: manifest.NewString("Pipeline")}), "")
	return &steps{mutators: []task{{Declaration: step.Declaration{Config: config}}}}
}

// stepsOf returns a Kptfile's pipeline. It calls configAt to get the config that a step's configPath names.
func stepsOf(file *kpt.Kptfile, configAt func(kpt.Function) (*manifest.Object, error)) (*steps, error) {
	var errs []error
	tasksOf := func(functions []kpt.Function) []task {
		tasks := make([]task, len(functions))
		for i, f := range functions {
			config := f.ConfigMap
			if f.ConfigPath != "" {
				var err error
				config, err = configAt(f)
				errs = append(errs, err)
			}
			// As under kpt, a relative command starts at the working directory, and not at the package.
			tasks[i] = task{step.Declaration{Image: f.Image, Exec: f.Exec, Config: config, Where: f.Field.Position()}, f}
		}
		return tasks
	}
	return &steps{mutators: tasksOf(file.Mutators), validators: tasksOf(file.Validators)}, errors.Join(errs...)
}

// runOnAll runs one pipeline over the whole unit.
func (r *rendering) runOnAll(ctx context.Context, pipeline *steps) (err error) {
	if err := r.check(pipeline); err != nil {
		return err
	}
	r.objects, err = r.runSteps(ctx, pipeline, r.unit.Dir, r.objects)
	return err
}

// check returns an error for each step that cannot run. It is called before any step runs.
func (r *rendering) check(pipelines ...*steps) error {
	var errs []error
	count := 0
	for _, pipeline := range pipelines {
		r.noteValidators(pipeline)
		for _, task := range slices.Concat(pipeline.mutators, r.validatorsOf(pipeline)) {
			err := r.runner.Check(task.Declaration)
			if r.skips(err) {
				continue
			}
			count++
			// With --allow-exec, an error in a config is not final yet. An earlier step, such as a setter, may still fill
			// the config in.
			if _, inConfig := errors.AsType[*krm.ConfigError](err); !inConfig || !r.AllowExec {
				errs = append(errs, err)
			}
		}
	}
	if count == 1 { // a counter that only goes from 0 to 1 tells the user nothing
		count = 0
	}
	r.progress.Start("running functions", count)
	return errors.Join(errs...)
}

func (r *rendering) validatorsOf(pipeline *steps) []task {
	if r.strict {
		return pipeline.validators
	}
	return nil
}

// noteValidators adds a note for each validator that lint and plan skip. kascade's own validators get no note, since lint
// runs the same checks as rules.
func (r *rendering) noteValidators(pipeline *steps) {
	for _, task := range pipeline.validators {
		// The error from Function is ignored, since the render command reports a validator that is declared wrongly.
		if own, _ := r.runner.Function(task.Declaration); own == nil && !r.strict {
			r.notes = append(r.notes, step.SkippedValidator(task.Where))
		}
	}
}

// runSteps runs the pipeline of the package in a folder.
func (r *rendering) runSteps(ctx context.Context, pipeline *steps, dir string, objects []*manifest.Object) ([]*manifest.Object, error) {
	release := r.runner.Session.HoldRecords()
	defer release()
	for _, task := range pipeline.mutators {
		selected := r.selectFor(task, objects)
		output, err := r.runTask(ctx, task, dir, selected)
		if err != nil {
			return nil, err
		}
		objects = merge(objects, selected, output, task.scope.Narrows())
	}
	r.runner.Session.StoreRecords()
	for _, task := range r.validatorsOf(pipeline) {
		if err := r.validate(ctx, task, dir, manifest.CloneAll(r.selectFor(task, objects))); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// validate runs a validator on copies of the objects. Its edits are thrown away, so the results that report an edit are
// dropped too.
func (r *rendering) validate(ctx context.Context, task task, dir string, copies []*manifest.Object) error {
	session := r.runner.Session
	before := len(session.Results)
	_, err := r.runTask(ctx, task, dir, copies)
	kept := slices.DeleteFunc(session.Results[before:], krm.Result.IsChange)
	session.Results = session.Results[:before+len(kept)]
	return err
}

func (r *rendering) runTask(ctx context.Context, task task, dir string, objects []*manifest.Object) ([]*manifest.Object, error) {
	if r.stopped || r.hasSkipped(task) {
		return objects, nil
	}
	before := len(r.runner.Session.Results)
	task.Package = r.files.Name(dir)
	output, err := r.runner.Run(ctx, task.Declaration, objects)
	r.stopped = r.strict && krm.Failed(r.runner.Session.Results[before:])
	r.progress.Advance(1)
	return output, err
}

func (r *rendering) selectFor(task task, objects []*manifest.Object) []*manifest.Object {
	if !task.scope.Narrows() {
		return objects
	}
	var selected []*manifest.Object
	for _, object := range objects {
		if task.scope.Selects(object, r.pathInPackage(object)) {
			selected = append(selected, object)
		}
	}
	return selected
}

func (r *rendering) pathInPackage(object *manifest.Object) string {
	dir := r.unit.Dir
	if source := r.byName[object.File()]; source != nil && source.owner != nil {
		dir = source.owner.dir
	}
	// If Rel fails, the path is empty, and a selector that asks for a path does not match the object.
	path, _ := filepath.Rel(r.files.Name(dir), object.File())
	return filepath.ToSlash(path)
}

// merge combines a step's output with the objects that the step was not given, as kpt does. Objects that the step kept
// stay in their places, and new objects go last.
func merge(all, selected, output []*manifest.Object, narrowed bool) []*manifest.Object {
	if !narrowed {
		return output
	}
	if slices.Equal(selected, output) {
		return all
	}
	survives := make(map[*manifest.Object]bool, len(selected))
	for _, object := range selected {
		survives[object] = false
	}
	var added []*manifest.Object
	for _, object := range output {
		if _, wasSent := survives[object]; wasSent {
			survives[object] = true
		} else {
			added = append(added, object)
		}
	}
	return append(slices.DeleteFunc(all, func(object *manifest.Object) bool {
		survived, wasSent := survives[object]
		return wasSent && !survived
	}), added...)
}
