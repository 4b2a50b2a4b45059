package sides

import (
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
)

// doubtBroken lets --partial plan the rest when a touched unit cannot be read after the change. The whole unit is
// unknown, since its missing objects would seem to be deleted. A fault that the change brings in still fails the plan.
func (c *comparison) doubtBroken() {
	if !c.after.options.Partial {
		return
	}
	for _, p := range c.pairs {
		if p.IsUntouched || p.isDoubted || p.Later == nil {
			continue
		}
		if p.Later.HasFault() && failure(p.Earlier) == nil && p.After.Kind != source.Deployed {
			c.addUnknownUnit(p)
			c.after.addError(diag.ErrorAt(diag.Position{}, "%v", p.Later.Err))
			p.isDoubted = true
		} else if p.Later.Err == nil && len(p.Later.Unreadable) > 0 {
			c.addUnreadableFiles(p)
			c.doubtFormerHolders(p.Later.Unreadable)
			p.isDoubted = true
		}
	}
}

// hasSoleBrokenUnit reports whether the input gives no objects only because its one unit was excused.
func (c *comparison) hasSoleBrokenUnit() bool {
	return len(c.pairs) == 1 && c.after.options.Partial && c.pairs[0].After != nil && c.pairs[0].After.Build().HasFault()
}

// changesOnlyDocuments reports whether all that has changed in a unit is Markdown. A kustomization that
// cannot be parsed takes its whole folder for its input, so a README there would otherwise be unknown.
func (c *comparison) changesOnlyDocuments(p *unitPair) bool {
	changed := c.changedFiles(p)
	return p.Before.Fingerprint == p.After.Fingerprint && len(changed) > 0 && len(slices.DeleteFunc(changed, isDocument)) == 0
}

// doubtUnlisted lists as unknown each changed file that no kustomization lists, if a unit that holds deployers
// cannot be built. Those deployers were not followed, and one of them may apply the file's folder.
func (c *comparison) doubtUnlisted() {
	at := slices.IndexFunc(c.pairs, func(p *unitPair) bool {
		return p.IsUntouched && failure(p.Later) != nil && c.after.graph.MayHoldDeployers(p.After)
	})
	if at < 0 {
		return
	}
	failed, listed := c.pairs[at], map[string]bool{}
	for _, s := range []*side{c.after, c.before} {
		for _, note := range s.notes {
			if !source.IsOnUnlistedFile(note) {
				continue
			}
			path := workspace.Absolute(filepath.Join(c.after.path, s.within(note.File)))
			// If the file's own folder has a kustomization, a deployer would use that, and so leave the file out too.
			_, isBeside := kustomize.FileIn(c.after.files().Files(), filepath.Dir(path))
			if !isBeside && !listed[path] && c.isEdited(path) {
				listed[path], c.after.Unknown = true, append(c.after.Unknown, plan.Unknown{
					File:   c.nameOf(path),
					Reason: "a deployer in " + failed.After.Name + " may apply it, but that unit was not followed, as " + failed.Later.Reason(),
				})
			}
		}
	}
}

// addUnreadableFiles lists a unit as unknown at its first unreadable file. Each file that could be read before is an error.
func (c *comparison) addUnreadableFiles(p *unitPair) {
	unknown, first := c.unknownOf(p), p.Later.Unreadable[0]
	unknown.File, unknown.Reason = first.File, "it cannot be read, so what is applied with it is not planned: "+first.Message+c.otherChangedFiles(p, first.File)
	c.after.Unknown = append(c.after.Unknown, unknown)
	for _, fault := range p.Later.Unreadable {
		isSameFile := func(old *diag.Diagnostic) bool { return c.before.within(old.File) == c.after.within(fault.File) }
		if p.Earlier == nil || !slices.ContainsFunc(p.Earlier.Unreadable, isSameFile) {
			c.after.addError(fault)
		}
	}
}

// doubtFormerHolders finds the units of plain manifests that seem gone only because one of their files is now unreadable.
// A folder is a unit of its own if it holds deployers, so breaking the file with those ends the unit.
func (c *comparison) doubtFormerHolders(faults []*diag.Diagnostic) {
	isBroken := map[string]bool{}
	for _, fault := range faults {
		isBroken[c.after.within(fault.File)] = true
	}
	isInBroken := func(object *manifest.Object) bool { return isBroken[c.before.within(object.File())] }
	for _, p := range c.pairs {
		if p.After == nil && p.Before.Kind == source.Plain && slices.ContainsFunc(p.Earlier.All(), isInBroken) {
			p.isDoubted, p.After = true, p.Before
		}
	}
}

// addError adds a problem that fails the plan, but does not keep it from being shown.
func (s *side) addError(fault *diag.Diagnostic) {
	s.Problems = append(s.Problems, plan.Problem{Diagnostic: *fault, Origin: s.prefix})
}
