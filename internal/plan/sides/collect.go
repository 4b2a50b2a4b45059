package sides

import (
	"context"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/reach"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
)

const noteBrokenOnBothSides = "skipped, as it has errors that this change does not touch; kascade lint shows them"

// collect fills in each side's units and problems, and lists the changes that are unknown.
func (c *comparison) collect(ctx context.Context) {
	c.before.notes, c.after.notes = c.before.graph.NotesLeft(), c.after.graph.NotesLeft()
	names := map[reach.Key]string{}
	for _, p := range c.pairs {
		for _, n := range []*graph.Node{p.Before, p.After} {
			if n != nil {
				names[reach.KeyOf(n)] = p.Name
			}
		}
	}
	c.settleSkippedFiles()
	c.doubtBroken()
	c.doubtGenerated()
	c.doubtSyncPolicies()
	c.doubtMoved()
	c.doubtStranded()
	c.doubtDescendants()
	c.doubtTop()
	c.doubtUnlisted()
	c.doubtUnfollowed(ctx)
	c.addRepointedGenerators()
	c.addUnregistered()
	explained := c.explainedCharts()
	for _, p := range c.pairs {
		isUnbuilt := c.settle(p, explained)
		add := func(s *side, n *graph.Node, b *graph.Build) {
			if n == nil {
				return
			}
			unit := p.unitOf(n, names)
			unit.Untouched, unit.Breaks = p.IsUntouched, p.breaks()
			if unit.Unbuilt = isUnbuilt; isUnbuilt {
				b = &graph.Build{Outcome: &source.Outcome{}}
			}
			unit.Partial, unit.PartDiffers = len(omissionsOf(b)) > 0, !slices.EqualFunc(omissionsOf(p.Earlier), omissionsOf(p.Later), isSamePart)
			unit.Server, unit.ServerSide = p.serverOn(s, n), s.graph.Builder.ServerSide
			if s.add(unit, b); !p.IsUntouched {
				s.addProblems(b)
			}
		}
		add(c.before, p.Before, p.Earlier)
		add(c.after, p.After, p.Later)
	}
	c.before.dropRepeatedProblems()
	c.after.dropRepeatedProblems()
}

// settleSkippedFiles handles the files that were skipped or unreadable in each changed unit that is a kpt package or plain
// manifests.
func (c *comparison) settleSkippedFiles() {
	for _, p := range c.pairs {
		switch kind := p.Node().Kind; {
		case p.IsUntouched:
		case kind == source.Package:
			c.settlePassedOver(p)
		case kind == source.Plain:
			c.settlePassedOver(p)
			c.settleFiles(p)
		}
	}
}

// settle turns a pair's failures and omitted parts into notes and unknown entries. It reports whether the unit's objects
// must be left out of the comparison. An error in a unit that the change does not touch stops nothing.
func (c *comparison) settle(p *unitPair, explainedCharts map[string]bool) (isUnbuilt bool) {
	failed := failure(p.Earlier) != nil || failure(p.Later) != nil
	switch n := p.Node(); {
	case p.isDoubted:
		return true
	case p.Outline != nil:
		p.Later, c.unbuilt = standInsFor(*p.Outline), c.unbuilt+1
		p.Earlier, c.after.Uncounted = p.Later, c.after.Uncounted || !isCertain(*p.Outline)
		c.hasUnseenObjects = c.hasUnseenObjects || n.Survey().Err != nil || len(n.Survey().Omitted) > 0
		return n.Survey().Err != nil
	case p.IsUntouched:
		if n.Kind != source.Deployed && (p.Later.HasFault() || len(p.Later.Unreadable) > 0) {
			c.after.notes = append(c.after.notes, diag.Notef(n.Name, noteBrokenOnBothSides))
		}
		c.hasUnseenObjects = c.hasUnseenObjects || failed || len(omissionsOf(p.Later)) > 0 || len(p.Later.Unreadable) > 0
		return failed
	case n.Kind == source.Plain:
		c.excuseMended(p)
	case n.IsGuess:
		if isNewFailure := failure(p.Later) != nil && p.Earlier != nil && p.Earlier.Err == nil; isNewFailure || !explainedCharts[chartOf(n)] {
			explainedCharts[chartOf(n)] = true
			c.addUnknownChart(p)
		}
		return failed
	case n.RestsOnGuess() && p.Earlier.HasFault() && p.Later.HasFault() && p.Before.Fingerprint == p.After.Fingerprint && c.isShownElsewhere(p):
		// The unit comes from a chart that was rendered with guessed values, and those values most likely cause the
		// failure.
		return true
	case p.Earlier.HasFault() && p.Later.HasFault() && c.after.options.Partial && c.changesOnlyDocuments(p):
		c.after.notes = append(c.after.notes, diag.Notef(n.Name, noteBrokenOnBothSides))
		return true
	case failed && (n.Kind == source.Deployed || c.after.options.Partial):
		c.addUnknownUnit(p)
		return true
	case !failed:
		c.excuseMended(p)
		c.addUnknownParts(p)
		c.addUnknownRevision(p)
	}
	return false
}

// settleFiles handles the plain manifest files that are unreadable on both sides. An unchanged file gets only a note. With
// --partial, a changed file is listed as unknown. If the input has no objects at all, every such file stays an error.
func (c *comparison) settleFiles(p *unitPair) {
	if p.Earlier == nil || p.Later == nil || len(p.Later.Objects)+len(p.Earlier.Objects) == 0 && len(c.pairs) == 1 {
		return
	}
	brokenBefore, passed := c.before.unreadableFiles(p.Earlier), map[string]bool{}
	p.Later.Unreadable = slices.DeleteFunc(p.Later.Unreadable, func(fault *diag.Diagnostic) bool {
		switch name := c.after.within(fault.File); {
		case passed[name] || name == "." || !brokenBefore[name]:
		case !c.isEdited(fault.File):
			passed[name], p.Later.Notes = true, append(p.Later.Notes, diag.Notef(fault.File, noteBrokenOnBothSides))
		case c.after.options.Partial:
			passed[name], c.after.Unknown = true, append(c.after.Unknown, plan.Unknown{File: fault.File, Reason: "it cannot be read on either side: " + fault.Text()})
		}
		return passed[c.after.within(fault.File)]
	})
	p.Earlier.Unreadable = slices.DeleteFunc(p.Earlier.Unreadable, func(fault *diag.Diagnostic) bool { return passed[c.before.within(fault.File)] })
}

// excuseMended lets --partial go on past files that could not be read before the change. Their objects then count as new.
func (c *comparison) excuseMended(p *unitPair) {
	if !c.after.options.Partial || c.before.excused || p.Earlier == nil {
		return
	}
	for _, fault := range p.Earlier.Unreadable {
		c.after.Unknown = append(c.after.Unknown, plan.Unknown{File: fault.File, Reason: c.before.prefix + "it could not be read, so its objects count as new: " + fault.Message})
	}
	p.Earlier.Unreadable = nil
}
