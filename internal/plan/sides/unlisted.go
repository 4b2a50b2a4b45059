package sides

import (
	"path/filepath"
	"regexp"
	"slices"

	"github.com/kascade/kascade/internal/distinct"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/argocd"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
)

const (
	reasonUnusedFolder = "no kustomization uses its folder, but a script or another tool may apply it; name that folder as a path too" + excludeIfUnused
	reasonApplied      = "no kustomization lists it, but a script gives it to kubectl; name the file as a path too" + excludeIfUnused
	reasonRootApp      = "its kustomization does not list it, but such an Application is often applied by hand; name the file as a path too" + excludeIfUnused
)

// doubtUnlisted handles the changed files that lie in or under a kustomization's folder, and that no kustomization lists.
// It lists such a file as unknown if something else may apply it.
func (c *comparison) doubtUnlisted() {
	// The Flux and Argo CD objects in a unit that cannot be built were not followed, so they may apply any folder.
	unfollowed := slices.IndexFunc(c.pairs, func(p *unitPair) bool {
		return p.IsUntouched && failure(p.Later) != nil && c.after.graph.MayHoldDeployers(p.After)
	})
	for _, path := range c.unlistedFiles() {
		if !c.isEdited(path) {
			continue
		}
		switch kustomization, isBeside := kustomize.FileIn(c.after.files().Files(), filepath.Dir(path)); {
		case isBeside && c.mayBeRootApplication(path, kustomization):
			c.after.Unknown = append(c.after.Unknown, plan.Unknown{File: c.nameOf(path), Reason: reasonRootApp})
		case c.matchesAny(c.signs().applied, path):
			c.after.Unknown = append(c.after.Unknown, plan.Unknown{File: c.nameOf(path), Reason: reasonApplied})
		case isBeside:
			// Any tool that applies this folder would use its kustomization, and so leave the file out too.
		case unfollowed >= 0:
			failed := c.pairs[unfollowed]
			c.after.Unknown = append(c.after.Unknown, plan.Unknown{
				File:   c.nameOf(path),
				Reason: "a deployer in " + failed.After.Name + " may apply it, but that unit was not followed, as " + failed.Later.Reason(),
			})
		case c.looksLikeManifest(c.sourceAt(path)) && !c.buildsAnyIn(filepath.Dir(path)):
			c.after.Unknown = append(c.after.Unknown, plan.Unknown{File: c.nameOf(path), Reason: reasonUnusedFolder})
		}
	}
}

// unlistedFiles returns the files that either side skipped because no kustomization lists them. The paths are absolute, and
// on the later side.
func (c *comparison) unlistedFiles() (paths []string) {
	for _, s := range []*side{c.after, c.before} {
		for _, note := range s.notes {
			if source.IsOnUnlistedFile(note) {
				paths = append(paths, workspace.Absolute(filepath.Join(c.after.path, s.within(note.File))))
			}
		}
	}
	return distinct.Union(paths)
}

// commentedEntry matches a list item that is commented out, such as "# - ./web.yaml", and captures the file's name.
var commentedEntry = regexp.MustCompile(`#[ \t]*-[ \t]*["']?(?:\./)?([^\s"']+)`)

// mayBeRootApplication reports whether an unlisted file has an Argo CD Application or ApplicationSet that somebody may apply
// by hand. A file whose entry in the kustomization is commented out has only been switched off.
func (c *comparison) mayBeRootApplication(path, kustomization string) bool {
	listing, _ := c.after.files().Read(workspace.Entry{Path: kustomization}) // if it cannot be read, its unit's build reports that
	isSwitchedOff := slices.ContainsFunc(commentedEntry.FindAllSubmatch(manifest.ToUTF8(listing), -1), func(match [][]byte) bool {
		return string(match[1]) == filepath.Base(path)
	})
	return !isSwitchedOff && slices.ContainsFunc(c.documentsOf(c.sourceAt(path)), func(document *manifest.Object) bool {
		return slices.Contains(argocd.Deployer.Kinds, document.GroupKind())
	})
}

// buildsAnyIn reports whether a unit on either side reads one of the files that lie directly in a folder.
func (c *comparison) buildsAnyIn(dir string) bool {
	return slices.ContainsFunc(c.entriesOf(dir), func(entry workspace.DirEntry) bool {
		file := c.sourceAt(filepath.Join(dir, entry.Name))
		return c.after.graph.Builds(file.later) || c.before.graph.Builds(file.earlier)
	})
}
