package sides

import (
	"maps"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/workspace"
)

// settlePassedOver lists as unknown each changed file that was skipped but may still be deployed, such as a template. A
// file that is skipped on one side is left out of the other side too, where its objects would look new or deleted.
func (c *comparison) settlePassedOver(p *unitPair) {
	earlier, later := c.before.passedOver(p.Earlier), c.after.passedOver(p.Later)
	all := maps.Clone(earlier)
	maps.Copy(all, later)
	if len(all) == 0 {
		return
	}
	var dropped map[string]bool
	p.Earlier, dropped = c.before.without(p.Earlier, all)
	p.Later, _ = c.after.without(p.Later, all)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		note := all[name]
		_, isOld := earlier[name]
		_, isKept := later[name]
		switch {
		case dropped[name] && source.IsOnTemplate(note):
			p.Later.Unreadable = append(p.Later.Unreadable, diag.ErrorAt(note.Position,
				"the change turns a manifest into an unrendered template ({{ ... }}); quote the value, or exclude the file"))
		case p.Node().Kind == source.Package && (c.after.graph.Builds(note.File) || c.before.graph.Builds(note.File)):
			// Another unit builds this kustomization, and shows its change.
		case isOld && isKept && source.IsOnValuesFile(note) && c.keepsValues(c.sourceAt(c.after.resolve(note.File))):
			// Only comments or layout differ, so no release can see the edit.
		case !isOld || !isKept || c.isEdited(note.File):
			reason := strings.TrimPrefix(note.Message, "skipped, as ") + excludeIfUnused
			c.after.Unknown = append(c.after.Unknown, plan.Unknown{File: note.File, Reason: reason})
		}
	}
}

// dropUsedFiles removes each entry that calls a file unused, if another entry shows that a Flux or Argo CD object uses it.
// A file seems unused if that object's unit cannot be built.
func (c *comparison) dropUsedFiles() {
	isUsed := map[string]bool{}
	for _, u := range c.after.Unknown {
		isUsed[u.File] = isUsed[u.File] || u.Resource.Name != ""
	}
	// A unit that cannot be built may have several changed files, but its entry's File field names only one. The loop above
	// has missed the others.
	for _, p := range c.pairs {
		if !p.IsUntouched && !p.isDoubted && p.Node().Parent != nil && failure(p.Later) != nil {
			for _, name := range c.changedFiles(p) {
				isUsed[name] = true
			}
		}
	}
	c.after.Unknown = slices.DeleteFunc(c.after.Unknown, func(u plan.Unknown) bool {
		return isUsed[u.File] && u.Resource.Name == "" && strings.HasSuffix(u.Reason, excludeIfUnused)
	})
}

// isOnUntouchedStray reports whether a note is about a file that no unit uses, and that the change does not touch.
func (c *comparison) isOnUntouchedStray(note diag.Diagnostic) bool {
	path := workspace.Absolute(c.after.files().PathOf(note.File))
	return source.IsOnStrayFile(note) && !c.difference.Differs(workspace.Input{Aspect: workspace.Subtree, Path: path})
}

// passedOver returns a build's notes about skipped files that another tool may deploy. The keys are paths from
// [side.within].
func (s *side) passedOver(b *graph.Build) map[string]diag.Diagnostic {
	notes := map[string]diag.Diagnostic{}
	if b != nil {
		for _, note := range b.Notes {
			if source.MayBeDeployed(note) {
				notes[s.within(note.File)] = note
			}
		}
	}
	return notes
}

// without returns a copy of a build without the objects from some files. dropped has the files that held any objects.
func (s *side) without(b *graph.Build, files map[string]diag.Diagnostic) (rest *graph.Build, dropped map[string]bool) {
	if b == nil {
		return nil, nil
	}
	names, dropped := map[string]bool{}, map[string]bool{}
	for _, object := range b.Objects {
		if name := s.within(object.File()); files[name].File != "" {
			names[object.File()], dropped[name] = true, true
		}
	}
	return &graph.Build{Outcome: b.Without(names), Err: b.Err}, dropped
}
