package graph

import (
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

// relative returns a path as seen from the top of the repository. A file has the same such path on both sides of a plan.
func (g *Graph) relative(path string) string {
	return g.relatives.Get(path, func() string { return g.fromTop(g.Builder.Workspace().Resolve(path)) })
}

// fromTop is like relative, for a path that is resolved already.
func (g *Graph) fromTop(path string) string {
	return workspace.Relative(g.Builder.ResolvedTop(), path)
}

// pathOf is like relative, for the name by which objects and messages call a file.
func (g *Graph) pathOf(name string) string { return g.relative(g.Builder.Workspace().PathOf(name)) }

func (g *Graph) fileOf(object *manifest.Object) string { return g.pathOf(object.File()) }
