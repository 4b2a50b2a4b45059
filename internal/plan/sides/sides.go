// Package sides gives a plan its two sides: two paths, or one path at a Git revision and in the work tree. Each changed
// unit or file ends up either as objects that can be compared, or as an unknown entry ([plan.Unknown]). Package reach does
// the building.
//
// A unit is touched if the change affects its files or settings. To doubt a unit is to leave its objects out of the
// comparison, because they would wrongly seem new or deleted.
package sides

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/kascade/kascade/internal/config"
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/project"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/git"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
	"github.com/kascade/kascade/internal/workspace/treediff"
)

const brokenBaseHint = "  if this change mends that, pass --allow-broken-base"

// Reader builds the two sides of a plan.
type Reader struct {
	source.Options
	Flags project.Flags
	// AllowBrokenBefore excuses the problems of the earlier side, so that a change can mend them.
	AllowBrokenBefore bool
	// BuildAll builds every unit on both sides, and not only those that the change can reach.
	BuildAll bool
	// OmitStrays leaves out the notes about files that no unit uses, unless the change touches those files.
	OmitStrays bool
}

// Sides are the input before and after a change.
type Sides struct {
	Before, After plan.Side
	Notes         []diag.Diagnostic
	// Gate holds the settings that decide which changes fail the plan. They come from the earlier side's config file.
	Gate config.Plan
	// Unbuilt counts the units that were built on neither side.
	Unbuilt int
}

// Paths builds two paths as the two sides. A side that is the null device, such as /dev/null, has no objects.
func (r Reader) Paths(ctx context.Context, before, after string) (*Sides, error) {
	if before == workspace.Stdin && after == workspace.Stdin {
		return nil, errors.New("standard input can be only one side; put the other in a file")
	}
	if err := r.CheckStdin(before, after); err != nil {
		return nil, err
	}
	change, err := project.Between(ctx, r.Options, r.Flags, before, after)
	if err != nil {
		return nil, err
	}
	defer change.Close()
	sides, err := r.read(ctx, before+" and "+after, "before the change: ", change)
	from, to := change.Before.Git, change.After.Git
	return r.withGaps(sides, err, git.Unknowns(from, to, before, after), git.Notes(from, to))
}

// read builds both sides. It puts prefix before the earlier side's messages, and uses name for the input as a whole. It
// returns an error if no plan can be made.
func (r Reader) read(ctx context.Context, name, prefix string, change *project.Change) (*Sides, error) {
	if change.BaseErr != nil && !r.AllowBrokenBefore {
		return nil, fmt.Errorf("%s%w\n%s", prefix, change.BaseErr, brokenBaseHint)
	}
	before, after := originOf(change.Before, prefix), originOf(change.After, "")
	c := &comparison{}
	parsed := &kustomize.Parsed{}
	before.options.Parsed, after.options.Parsed = parsed, parsed
	var both sync.WaitGroup
	before.options.Progress, before.excused = nil, r.AllowBrokenBefore
	both.Go(func() { c.before = before.open(ctx) })
	c.after = after.open(ctx)
	both.Wait()
	if err := cmp.Or(c.after.err, c.before.err); err != nil {
		return nil, err
	}
	c.difference = &treediff.Difference{
		From: c.after.files().Files(), To: c.before.files().Files(), Folders: change.Folders, Confine: after.options.Confine,
	}
	if err := c.build(ctx, r.BuildAll); err != nil {
		return nil, err
	}
	c.collect(ctx)
	c.addUnexplainedFiles(ctx)
	c.dropUsedFiles()
	c.addConfigEdits(change)
	earlier, later := c.before, c.after
	if err := later.unreadable(); err != nil {
		return nil, later.withHint(err)
	}
	if err := earlier.unreadable(); err != nil {
		return nil, earlier.withHint(fmt.Errorf("%w\n%s", err, brokenBaseHint))
	}
	if earlier.objects+later.objects == 0 && !later.Uncounted && len(later.Unknown) == 0 && !c.hasSoleBrokenUnit() {
		return nil, fmt.Errorf("%s: no Kubernetes objects are on either side; name a folder or file of manifests", name)
	}
	later.Uncounted = later.Uncounted || c.hasUnseenObjects
	earlier.Bases, later.Bases = earlier.basesAmong(later.Units), later.basesAmong(earlier.Units)
	notes := earlier.notesBeyond(later)
	if r.OmitStrays {
		later.notes = slices.DeleteFunc(later.notes, c.isOnUntouchedStray)
	}
	return &Sides{
		Before: earlier.Side, After: later.Side, Gate: change.Gate().Plan, Unbuilt: c.unbuilt,
		Notes: slices.Concat(change.Notes, later.notes, notes),
	}, nil
}
