package sides

import (
	"context"
	"path/filepath"

	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/kustomize"
)

// addUnplannedKustomizations handles a named path that is itself a kustomization, as the top of a repository may be. Only
// that kustomization is built. Each changed kustomization in a subfolder that the build does not use is therefore listed
// as unknown. The function returns the folders that it has listed.
func (c *comparison) addUnplannedKustomizations(ctx context.Context) (dirs []string) {
	for _, path := range c.after.paths {
		if _, found := kustomize.FileIn(c.after.files().Files(), path); found {
			dirs = append(dirs, c.addUnplannedUnder(ctx, c.after.files().Resolve(path))...)
		}
	}
	return dirs
}

func (c *comparison) addUnplannedUnder(ctx context.Context, parent string) (dirs []string) {
	const reason = "this kustomization has changed, but it lies under another that does not use it, so it is not planned; name its folder as a path too"
	for _, entry := range c.entriesOf(parent) {
		dir := filepath.Join(parent, entry.Name)
		if !entry.Type.IsDir() || c.after.graph.Builder.Skips(dir, true) {
			continue
		}
		if c.isUnplanned(dir) && c.difference.Reaches(c.after.graph.Builder.Survey(ctx, source.Unit{Kind: source.Kustomization, Dir: dir}).Inputs) {
			c.after.Unknown = append(c.after.Unknown, plan.Unknown{File: c.nameOf(dir), Reason: reason})
			dirs = append(dirs, dir)
		}
		dirs = append(dirs, c.addUnplannedUnder(ctx, dir)...)
	}
	return dirs
}

// isUnplanned reports whether either side has a kustomization in a folder, and no unit on either side builds it.
func (c *comparison) isUnplanned(dir string) bool {
	earlier, was := kustomize.FileIn(c.before.files().Files(), c.difference.Translate(dir))
	later, is := kustomize.FileIn(c.after.files().Files(), dir)
	isBuilt := was && c.before.graph.Builds(earlier) || is && c.after.graph.Builds(later)
	return (was || is) && !isBuilt
}

// isUnderTopKustomization reports whether the user named the top of the repository, the top has a kustomization, and path
// is in a subfolder. Such a user means all the repository's manifests, but discovery stops at the top kustomization.
func (c *comparison) isUnderTopKustomization(path, named string) bool {
	builder := c.after.graph.Builder
	if builder.Repository.IsAssumed || named != builder.ResolvedTop() || filepath.Dir(path) == named {
		return false
	}
	_, found := kustomize.FileIn(c.after.files().Files(), named)
	return found
}
