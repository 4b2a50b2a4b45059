package sides

import (
	"cmp"

	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
)

// failure returns a build if it has failed for any reason, and otherwise nil.
func failure(b *graph.Build) *graph.Build {
	if b == nil || b.Err == nil {
		return nil
	}
	return b
}

// showsChange reports whether a unit's objects differ between the sides. It reports false if either side's build failed.
func showsChange(p *unitPair) bool {
	if cmp.Or(failure(p.Earlier), failure(p.Later)) != nil {
		return false
	}
	return !source.AreSame(p.Earlier.All(), p.Later.All())
}
