package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/config"
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/git"
	"github.com/kascade/kascade/internal/workspace"
	"github.com/kascade/kascade/internal/workspace/treediff"
)

// Change is the input before and after a change. Each side has its own [config.World]. Both sides use the earlier side's
// [config.Gate], so that a change cannot switch off its own checks.
type Change struct {
	Before, After *Tree
	// Folders pair each folder of the later side with its counterpart on the earlier side.
	Folders []treediff.Counterparts
	Notes   []diag.Diagnostic
	// BaseErr is set if the earlier side's config file has errors. That side is then read as if it had no config file.
	BaseErr error

	cleanUps []func()
}

// Gate returns the gate that judges the change.
func (c *Change) Gate() config.Gate { return c.Before.Config.Gate }

// GateEdits returns what the change does to the gate.
func (c *Change) GateEdits() []config.Edit { return c.Gate().EditsTo(c.After.Config.Gate) }

// ConfigFile names the config file of the later side or, if that has none, of the earlier one.
func (c *Change) ConfigFile() string { return cmp.Or(c.After.Config.File, c.Before.Config.File) }

// Close ends the programs that read from Git, and removes temporary files.
func (c *Change) Close() {
	for _, cleanUp := range slices.Backward(c.cleanUps) {
		cleanUp()
	}
}

// open makes an empty change, and calls fill to complete it. If fill fails, it closes what has been opened.
func open(options source.Options, fill func(*Change, source.Options) error) (*Change, error) {
	c := &Change{}
	err := c.spoolPipeline(&options)
	if err == nil {
		err = fill(c, options)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Between opens two paths as the earlier and the later side of a change. The null device stands for a side with no objects.
// The caller must close the result.
func Between(ctx context.Context, options source.Options, flags Flags, before, after string) (*Change, error) {
	return open(options, func(c *Change, options source.Options) error {
		c.Before = newTree(options, git.OpenWorkTree(ctx, before), []string{before})
		c.After = newTree(options, git.OpenWorkTree(ctx, after), []string{after})
		c.cleanUps = append(c.cleanUps, c.Before.Close, c.After.Close)
		c.Before.Absent, c.After.Absent = before == os.DevNull, after == os.DevNull
		from, to := workspace.Resolve(before), workspace.Resolve(after)
		c.Folders = []treediff.Counterparts{{From: workspace.Absolute(after), To: from}, {From: to, To: from}}
		if err := c.After.readConfig(flags.Config); err != nil {
			return err
		}
		if flags.Config == "" && c.Before.isFolder() {
			c.BaseErr = c.Before.readConfig("")
		} else { // a file or a stream has no config of its own
			c.Before.Config = c.After.Config
		}
		if !c.After.isFolder() && c.After.Config.File == "" {
			c.After.Config = c.Before.Config
		}
		tops := [2]string{c.Before.configTop(), c.After.configTop()}
		for i, t := range []*Tree{c.Before, c.After} {
			// If both folders are in one checkout, each is taken to be a whole copy of the repository.
			// A deployer's paths then start at that folder, and not at the top of the checkout.
			if tops[0] == tops[1] || c.Before.top == c.After.top && tops[i] == t.top {
				t.applyWorld("")
			} else {
				t.applyWorld(tops[i])
			}
		}
		c.shareGate(flags, from, to)
		return c.readCRDs()
	})
}

func (t *Tree) isFolder() bool { return workspace.IsFolder(t.files().Files(), t.Path) }

// Since opens the paths twice: as the Git revision base has them, and as the work tree has them. A path may be missing on
// either side. Neither side reads files outside the repository, so a change cannot leak such files into its own report. The
// caller must close the result.
func Since(ctx context.Context, options source.Options, flags Flags, base string, paths []string) (*Change, error) {
	if slices.Contains(paths, workspace.Stdin) {
		return nil, errors.New("standard input has no revisions; give --base a folder or file in the repository")
	}
	return open(options, func(c *Change, options source.Options) error {
		work := git.OpenWorkTree(ctx, paths...)
		c.After, c.cleanUps = newTree(options, work, paths), append(c.cleanUps, work.Close)
		revision, err := work.At(base)
		if err != nil {
			return err
		}
		c.cleanUps = append(c.cleanUps, revision.Close)
		if options.AllowExec || options.EnableHelm {
			if err := revision.Export(); err != nil {
				return fmt.Errorf("cannot read %s: %w", base, err)
			}
		}
		c.Before = newTree(options, revision, nil)
		c.Before.Options.Confine, c.Before.Options.NamesFrom, c.After.Options.Confine = revision.Top, revision.Top, work.Top
		if err := cmp.Or(c.placePaths(), c.After.readConfig(flags.Config)); err != nil {
			return err
		}
		c.placePipeline(base)
		c.placeConfig(base, flags.Config)
		c.Before.applyWorld(c.Before.configTop())
		c.After.applyWorld(c.After.configTop())
		c.shareGate(flags, revision.Top, work.Top)
		return c.readCRDs()
	})
}

// placePaths gives each side those of the user's paths that exist on it.
func (c *Change) placePaths() error {
	before, after, paths := c.Before, c.After, c.After.Paths
	before.Path, _ = before.Git.Locate(after.Path)
	before.Paths, after.Paths = nil, nil
	for _, path := range paths {
		located, inside := before.Git.Locate(path)
		if !inside {
			return fmt.Errorf("%s is not in the repository of %s; give --base paths of one repository", path, paths[0])
		}
		wasThere := before.files().Has(located)
		if wasThere {
			before.Paths = append(before.Paths, located)
		}
		if after.files().Has(path) || !wasThere { // a path on neither side is kept, so that discovery reports it as missing
			after.Paths = append(after.Paths, path)
		}
	}
	before.Absent, after.Absent = before.Paths == nil, after.Paths == nil
	c.Folders = []treediff.Counterparts{{From: workspace.Absolute(after.Path), To: before.Path}, {From: after.top, To: before.top}}
	return nil
}

// placeConfig reads the earlier side's config file from the base revision. named is the path that the user gave for the
// config file, or "".
func (c *Change) placeConfig(base, named string) {
	if named == "" {
		c.BaseErr = c.Before.readConfig("")
		return
	}
	switch located, inRepository := c.Before.Git.Locate(named); {
	case !inRepository:
		c.Before.Config = c.After.Config
	case !c.Before.files().Has(located):
		same := *c.After.Config
		same.Dir = filepath.Dir(located)
		c.Before.Config = &same
		c.Notes = append(c.Notes, diag.Notef(named, "the config file is not in %s, so both sides use this one", base))
	default:
		c.BaseErr = c.Before.readConfig(located)
	}
}

// shareGate gives both sides the Exclude and Partial settings of the earlier side's config file. from is a folder on the
// earlier side, and to is the same folder on the later side.
func (c *Change) shareGate(flags Flags, from, to string) {
	toLater := (&treediff.Difference{Folders: []treediff.Counterparts{{From: from, To: to}}}).Translate
	dir := c.Before.patternStart()
	if dir != c.After.patternStart() {
		dir = toLater(dir)
	}
	c.After.applyGate(c.Before.Config, dir, flags)
	c.Before.Options.Partial = c.After.Options.Partial
	if excludes := c.After.Options.Exclude; excludes != nil {
		c.Before.Options.Exclude = func(path string, isFolder bool) bool { return excludes(toLater(path), isFolder) }
	}
}
