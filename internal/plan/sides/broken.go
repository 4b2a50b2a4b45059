package sides

import (
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/source"
)

// doubtBroken lets a plan go on under --partial when a changed unit cannot be read after the change. The whole unit is
// listed as unknown and is not compared, since its missing objects would seem to be deleted. An error that the change
// itself introduces still fails the plan.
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
			c.doubtFormerHolders(c.after.unreadableFiles(p.Later))
			p.isDoubted = true
		}
	}
}

// breaks reports whether the change adds a fault that keeps Flux or Argo CD from building the unit. A unit that comes from
// a chart with guessed values does not count, since the guess may cause the failure.
func (p *unitPair) breaks() bool {
	return p.Later.HasFault() && p.Earlier != nil && !p.Earlier.HasFault() && p.After.Parent != nil && !p.After.RestsOnGuess()
}

// hasSoleBrokenUnit reports whether the input is a single unit that cannot be built, and that --partial has let the plan
// skip.
func (c *comparison) hasSoleBrokenUnit() bool {
	return len(c.pairs) == 1 && c.after.options.Partial && c.pairs[0].After != nil && c.pairs[0].After.Build().HasFault()
}

// changesOnlyDocuments reports whether only Markdown files have changed in a unit. Every file under a kustomization that
// cannot be parsed counts as its input. Without this check, an edit to a README there would be listed as unknown.
func (c *comparison) changesOnlyDocuments(p *unitPair) bool {
	return c.changesOnly(p, isDocument)
}

// changesOnly reports whether a unit has changed files, all their names pass a test, and nothing else about it differs.
func (c *comparison) changesOnly(p *unitPair, passes func(name string) bool) bool {
	if p.Before == nil || p.After == nil || p.Before.Fingerprint != p.After.Fingerprint {
		return false
	}
	changed := c.changedFiles(p)
	return len(changed) > 0 && len(slices.DeleteFunc(changed, passes)) == 0
}

// addUnreadableFiles lists a unit as unknown, under the name of its first unreadable file. It also adds an error for each
// unreadable file that was not already unreadable before the change.
func (c *comparison) addUnreadableFiles(p *unitPair) {
	unknown, first := c.unknownOf(p), p.Later.Unreadable[0]
	unknown.File, unknown.Reason = first.File, "it cannot be read, so what is applied with it is not planned: "+first.Message+c.otherChangedFiles(p, first.File)
	c.after.Unknown = append(c.after.Unknown, unknown)
	brokenBefore := c.before.unreadableFiles(p.Earlier)
	for _, fault := range p.Later.Unreadable {
		if !brokenBefore[c.after.within(fault.File)] {
			c.after.addError(fault)
		}
	}
}

// doubtFormerHolders keeps a unit of plain manifests from showing as deleted when one of its files has only become
// unreadable. A folder is a unit of its own if it holds Flux or Argo CD objects. If the file with those objects breaks,
// the unit seems to be gone.
func (c *comparison) doubtFormerHolders(isBroken map[string]bool) {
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
