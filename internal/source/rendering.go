package source

import (
	"cmp"
	"context"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/step"
	"github.com/kascade/kascade/internal/workspace"
)

// rendering is the state of one build of one unit.
type rendering struct {
	*Builder
	unit Unit
	// files reads through recorder, so that the build's inputs are collected.
	files    *workspace.Workspace
	recorder *workspace.Recorder
	progress workspace.Progress
	impure   bool
	omitted  []*diag.Unavailable
	runner   *step.Runner
	// strict is set for Render, and for the inner build of [tools.Sidecar]. stopped is set once a step of a strict build
	// has failed.
	strict  bool
	stopped bool

	sources []inputFile
	byName  map[string]*inputFile
	objects []*manifest.Object
	read    int
	// configs has the files that steps name in configPath. The objects in those files are never applied.
	configs    map[string]bool
	notes      []diag.Diagnostic
	unreadable []*diag.Diagnostic
}

func (b *Builder) newRendering(unit Unit, strict bool) *rendering {
	recorder := workspace.Record(b.files.Files())
	r := &rendering{
		Builder: b, unit: unit, strict: strict, configs: map[string]bool{},
		files: b.files.Over(recorder), recorder: recorder, progress: b.Progress,
		runner: &step.Runner{
			Catalog: b.Catalog, AllowExec: b.AllowExec, Timeout: b.ExecTimeout,
			Session: &krm.Session{Namespace: cmp.Or(unit.Namespace, b.Namespace), FromSources: b.FromSources, CRDs: b.CRDs.In(unit.Cluster)},
		},
	}
	if unit.hasSiblings {
		// [Work] reports progress in whole units, so a unit that is one of several reports none of its own.
		r.progress = silent{}
	}
	return r
}

func (r *rendering) renderPlain(ctx context.Context) error {
	r.unreadable = append(r.unreadable, r.unit.faults...)
	if err := r.load(ctx, r.unit.sources); err != nil {
		return err
	}
	for _, source := range r.sources {
		r.objects = append(r.objects, source.file.Objects...)
		if source.Named && workspace.IsStream(source.Path) && source.file.IsFromHelm() {
			r.runner.Session.FromSources = true
		}
	}
	switch {
	case r.override != nil:
		return r.runOnAll(ctx, r.override)
	case r.strict:
		r.runner.Session.Assumed = true
		return r.runOnAll(ctx, defaultSteps())
	}
	return nil
}

func (r *rendering) note(path, format string, args ...any) {
	r.notes = append(r.notes, diag.Notef(r.files.Name(path), format, args...))
}

func (r *rendering) stdinName() string { return r.files.Name(workspace.Stdin) }
