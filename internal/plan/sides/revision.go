package sides

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/project"
	"github.com/kascade/kascade/internal/source/git"
)

// Revision builds the paths as a Git revision has them, and as the work tree has them. A path may be missing on either
// side.
func (r Reader) Revision(ctx context.Context, base string, paths ...string) (*Sides, error) {
	change, err := project.Since(ctx, r.Options, r.Flags, base, paths)
	if err != nil {
		return nil, err
	}
	defer change.Close()
	sides, err := r.read(ctx, strings.Join(paths, ", "), "at "+base+": ", change)
	earlier, work := change.Before.Git, change.After.Git
	return r.withGaps(sides, err, git.Unknowns(earlier, work, earlier.Top, work.Top), git.Notes(earlier, work))
}

// withGaps takes the result of [Reader.read], and adds the files and submodules that Git could not provide. If one of
// those has changed, withGaps returns an error about it. That error replaces err, since the missing content may well have
// caused err. The rest become notes. With AllowBrokenBefore, content that only the earlier side lacks is no error.
func (r Reader) withGaps(sides *Sides, err error, unknowns []git.Unknown, notes []git.Note) (*Sides, error) {
	var errs []error
	for _, unknown := range unknowns {
		if !unknown.OnlyOld || !r.AllowBrokenBefore {
			errs = append(errs, unknown)
		}
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	for _, note := range notes {
		if err == nil {
			sides.Notes = append(sides.Notes, diag.Notef(note.File, "%s", note.Message))
		} else if !strings.Contains(err.Error(), note.Message) {
			err = fmt.Errorf("%w\n  %s: %s", err, note.File, note.Message)
		}
	}
	return sides, err
}
