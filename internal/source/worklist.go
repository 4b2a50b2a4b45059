package source

import (
	"context"
	"slices"

	"github.com/kascade/kascade/internal/parallel"
	"github.com/kascade/kascade/internal/workspace"
)

// Work is the loop in which render, lint and plan process their units. It calls do for each item, and runs as many calls
// at once as there are cores. It then does the same for the items that those calls return. The argument place is the
// item's index: the given items come first, and the returned items follow. An item gets the same index on every run. Work
// stops when the context ends.
func Work[Item any](ctx context.Context, progress workspace.Progress, items []Item, do func(place int, item Item) (more []Item)) error {
	for done := 0; len(items) > 0 && ctx.Err() == nil; {
		if len(items) > 1 {
			progress.Start("building", len(items))
		}
		found := make([][]Item, len(items))
		parallel.EachUnbatched(len(items), func(i int) {
			if ctx.Err() == nil {
				found[i] = do(done+i, items[i])
			}
			if len(items) > 1 {
				progress.Advance(1)
			}
		})
		done, items = done+len(items), slices.Concat(found...)
	}
	return context.Cause(ctx)
}
