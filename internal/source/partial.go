package source

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/workspace"
)

// PartialHint is the last line of an error that [Options.Partial] would avoid.
const PartialHint = "  to leave out what needs a program or the network, and go on, pass --partial"

// SuggestPartial adds [PartialHint] to an error.
func SuggestPartial(err error) error { return fmt.Errorf("%w\n%s", err, PartialHint) }

// skips reports whether the error means that a step cannot run, and the build may go on without that step, as under
// --partial. If so, it records the step as omitted.
func (r *rendering) skips(err error) bool {
	part, ok := errors.AsType[*diag.Unavailable](err)
	if !ok || !r.Partial && !r.unit.isLenient {
		return false
	}
	r.omitted = append(r.omitted, part)
	return true
}

// concludeRender adds a note to the outcome for each step that was skipped. It returns err, with [PartialHint] added if
// --partial would avoid the error.
func concludeRender(outcome *Outcome, err error) error {
	for _, part := range outcome.Omitted {
		note := part.Diagnostic
		note.Severity, note.Message = diag.Info, "skipped: "+note.Message
		outcome.Notes = append(outcome.Notes, note)
	}
	if part, ok := errors.AsType[*diag.Unavailable](err); ok && part.IsStep {
		return SuggestPartial(err)
	}
	return err
}

func (r *rendering) hasSkipped(t task) bool {
	return len(r.omitted) > 0 && errors.As(r.runner.Check(t.Declaration), new(*diag.Unavailable))
}

// dependOnFilesOfPrograms records as inputs the files that a package's exec steps may read. Those are the package's
// folder, the files on the command line, and any file above the folder that the step or its config names. Container steps
// read no files.
func (r *rendering) dependOnFilesOfPrograms(p *kptPackage) {
	if r.override != nil {
		return
	}
	for _, t := range p.steps.mutators {
		if own, _ := r.runner.Function(t.Declaration); own != nil || t.Exec == nil {
			// The error from Function is ignored, since [rendering.check] reports a step that is declared wrongly.
			continue
		}
		r.recorder.Add(workspace.Subtree, p.dir)
		// kpt runs the command in the working directory, which is most often the top of the repository.
		for _, word := range t.Exec {
			if filepath.IsLocal(word) {
				r.recorder.Add(workspace.Content, filepath.Join(r.ResolvedTop(), word))
			}
		}
		written := t.scope.Field.Node().JSON()
		if t.Config != nil {
			written = append(written, t.Config.Node().JSON()...)
		}
		for _, path := range workspace.FilesNamedAbove(r.recorder, p.dir, written) {
			r.recorder.Add(workspace.Subtree, path)
		}
	}
}
