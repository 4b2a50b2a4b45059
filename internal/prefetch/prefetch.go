// Package prefetch finds the remote charts and bases that lint and plan would need, and has them fetched.
package prefetch

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/project"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/source/remote/fetch"
	"github.com/kascade/kascade/internal/workspace"
)

const (
	// maxRounds limits how long a chain of remote charts and bases may be, where each names the next.
	maxRounds = 20
	// connections is how many references are fetched at once.
	connections = 6
)

// Run is one run of kascade fetch.
type Run struct {
	// Options.Progress must not be nil.
	Options source.Options
	Flags   project.Flags
	Cache   *remote.Cache
	Fetcher *fetch.Fetcher
	// Report is called after each attempt to fetch a reference. The calls never overlap.
	Report func(Result)
}

// Result is what became of one reference.
type Result struct {
	Ref        remote.Ref
	Resolution remote.Resolution
	Err        error
}

// Paths fetches what the paths need in the work tree. If base is not "", it also fetches what they need in that revision. A
// failed fetch goes to Report: it does not stop the other fetches, and Paths does not return it.
func (r Run) Paths(ctx context.Context, base string, paths []string) error {
	if slices.Contains(paths, workspace.Stdin) {
		return diag.Errorf("fetch reads its input several times, which standard input does not allow; put the manifests in a file")
	}
	r.Options.Cache, r.Options.Partial = r.Cache, true
	if base == "" {
		tree, err := project.Open(ctx, r.Options, r.Flags, paths)
		if err != nil {
			return err
		}
		defer tree.Close()
		return r.fill(ctx, tree)
	}
	change, err := project.Since(ctx, r.Options, r.Flags, base, paths)
	if err != nil {
		return err
	}
	defer change.Close()
	return r.fill(ctx, change.After, change.Before)
}

// fill fetches what the trees need. It goes in rounds, since a fetched chart or base may name further ones.
func (r Run) fill(ctx context.Context, trees ...*project.Tree) error {
	tried := map[remote.Ref]bool{}
	for range maxRounds {
		for _, t := range trees {
			if err := walk(ctx, t); err != nil {
				return err
			}
		}
		misses := slices.DeleteFunc(r.Cache.Misses(), func(ref remote.Ref) bool { return tried[ref] })
		for _, ref := range misses {
			tried[ref] = true
		}
		if !r.fetchAll(ctx, misses) {
			return context.Cause(ctx)
		}
	}
	return diag.Errorf("there is still more to fetch after %d rounds; look for charts or bases that lead to one another without end", maxRounds)
}

// fetchAll fetches the references in parallel, and reports whether any fetch succeeded.
func (r Run) fetchAll(ctx context.Context, refs []remote.Ref) (gained bool) {
	r.Options.Progress.Start("fetching", len(refs))
	var group errgroup.Group
	var reporting sync.Mutex
	group.SetLimit(connections)
	for _, ref := range refs {
		group.Go(func() error {
			resolution, err := r.Fetcher.Fetch(ctx, ref)
			reporting.Lock()
			defer reporting.Unlock()
			if r.Options.Progress.Advance(1); ctx.Err() == nil {
				r.Report(Result{ref, resolution, err})
			}
			gained = gained || err == nil
			return nil
		})
	}
	_ = group.Wait() // no call returns an error
	return gained
}

// walk builds the units as lint does, so that the cache notes what it lacks. Errors in the builds are left for lint to report.
func walk(ctx context.Context, t *project.Tree) error {
	if t.Absent {
		return nil
	}
	g, err := graph.OpenStrictly(ctx, t.Options, t.Paths)
	if err != nil {
		return err
	}
	var met sync.Map
	return source.Work(ctx, g.Builder.Progress, g.Nodes(), func(_ int, n *graph.Node) []*graph.Node {
		// Outline().Open is false if a unit's own files show all its objects. Such a unit has nothing remote to fetch.
		if _, isRepeat := met.LoadOrStore(n.Work, true); isRepeat || n.Kind == source.Plain || !n.Survey().Outline().Open {
			return nil
		}
		defer n.Forget()
		if built := n.Build(); n.Kind == source.Deployed && built.HasFault() {
			return g.Fallbacks(ctx, n)
		}
		return nil
	})
}
