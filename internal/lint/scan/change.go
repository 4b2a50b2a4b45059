package scan

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/lint"
	"github.com/kascade/kascade/internal/lint/rules"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/project"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/workspace"
	"github.com/kascade/kascade/internal/workspace/treediff"
)

// Change lints the later side of a change, and keeps the findings that the earlier side does not have. A unit that the
// change does not touch can have no new findings, so it is not built.
func Change(ctx context.Context, change *project.Change, policy lint.Policy) (*Outcome, error) {
	c, err := openSides(ctx, change)
	if err != nil {
		return nil, err
	}
	earlier, later := c.before.Nodes(), c.after.Nodes()
	if err := graph.CheckClusters(change.After.Options.OnlyClusters, slices.Concat(earlier, later)); err != nil {
		return nil, err
	}
	untouched, err := c.untouched(ctx, earlier, later)
	if err != nil {
		return nil, err
	}
	isUntouched := func(n *graph.Node) bool { return untouched[n.Fingerprint] }
	// A changed CRD, policy or version can put any unit at fault, so no unit then counts as untouched.
	if len(untouched) > 0 && !maps.Equal(
		c.before.clusters().Terms(slices.DeleteFunc(slices.Clone(earlier), isUntouched)),
		c.after.clusters().Terms(slices.DeleteFunc(slices.Clone(later), isUntouched))) {
		clear(untouched)
	}
	outcome, err := c.after.check(ctx, slices.DeleteFunc(later, isUntouched), policy)
	if err != nil {
		return nil, err
	}
	outcome.hasOmitted = outcome.hasOmitted || len(untouched) > 0 || len(later) == 0 && len(earlier) > 0
	outcome.Notes = slices.Concat(notesOn(change), outcome.Notes)
	if len(outcome.Findings)+len(outcome.Unchecked) == 0 {
		return outcome, nil
	}
	// A new overlay repeats the faults that its base already had. To recognize those faults as old, the earlier side also
	// builds each untouched unit that reads a file with a finding.
	readsFault := c.readsAnyOf(outcome.Findings)
	base, err := c.before.check(ctx, slices.DeleteFunc(earlier, func(n *graph.Node) bool { return untouched[n.Fingerprint] && !readsFault(n) }), policy)
	if err != nil {
		return nil, err
	}
	outcome.hasOmitted = true
	outcome.subtractUnchecked(base)
	fresh := c.subtract(outcome.Findings, base.Findings)
	outcome.Findings, outcome.Known = fresh, len(outcome.Findings)-len(fresh)
	outcome.Incomplete = slices.ContainsFunc(fresh, func(f lint.Finding) bool { return f.Rule == rules.Unreadable })
	outcome.NeedsPartial = outcome.NeedsPartial && outcome.Incomplete
	return outcome, nil
}

func notesOn(change *project.Change) []diag.Diagnostic {
	notes := slices.Clone(change.Notes)
	if change.BaseErr != nil {
		notes = append(notes, diag.Notef(change.ConfigFile(), "the base revision's config file has errors, so this run has the default gate"))
	}
	for _, edit := range change.GateEdits() {
		notes = append(notes, diag.Notef(change.ConfigFile(), "%s", edit.Reason()))
	}
	return notes
}

// sides are the units before and after a change.
type sides struct {
	before, after *discovered
	graph.Change
}

func openSides(ctx context.Context, change *project.Change) (*sides, error) {
	open := func(tree *project.Tree) (*discovered, error) {
		if tree.Absent {
			g, err := graph.New(source.Options{Files: tree.Options.Files})
			return newDiscovered(g), err
		}
		return discover(ctx, tree.Paths, tree.Options, func(name string) string {
			within, _ := workspace.Within(workspace.Absolute(tree.Path), workspace.Absolute(tree.PathOf(name)))
			return cmp.Or(within, name)
		})
	}
	after, err := open(change.After)
	if err != nil {
		return nil, err
	}
	before, err := open(change.Before)
	if err != nil {
		return nil, err
	}
	before.isSide, after.isSide = true, true
	return &sides{before, after, graph.Change{Before: before.Graph, After: after.Graph, Difference: &treediff.Difference{
		From: change.After.Git, To: change.Before.Git, Folders: change.Folders, Confine: change.After.Options.Confine,
	}}}, nil
}

// untouched returns the fingerprints of the units that give the same objects on both sides, and have the same placements.
func (c *sides) untouched(ctx context.Context, earlier, later []*graph.Node) (map[string]bool, error) {
	byFingerprint := map[string]*graph.Node{}
	for _, n := range earlier {
		if n.IsIn(c.After.Builder.OnlyClusters) {
			byFingerprint[n.Fingerprint] = n
		}
	}
	placedBefore, placedAfter := c.before.placements(earlier), c.after.placements(later)
	isSame := make([]bool, len(later))
	err := source.Work(ctx, c.After.Builder.Progress, later, func(i int, n *graph.Node) []*graph.Node {
		twin := byFingerprint[n.Fingerprint]
		isSame[i] = twin != nil && c.IsUntouched(twin, n)
		return nil
	})
	same := map[string]bool{}
	for i, n := range later {
		if isSame[i] && maps.Equal(placedBefore[n.Fingerprint], placedAfter[n.Fingerprint]) {
			same[n.Fingerprint] = true
		}
	}
	return same, err
}

// readsAnyOf returns a test for whether an earlier unit reads a file that has one of the later findings.
func (c *sides) readsAnyOf(findings []lint.Finding) func(*graph.Node) bool {
	files := map[string]bool{}
	for _, f := range findings {
		files[c.Difference.Translate(pathOf(c.After, f))] = true
	}
	return func(n *graph.Node) bool {
		return !n.Survey().Complete || slices.ContainsFunc(n.Survey().Inputs, func(input workspace.Input) bool { return files[input.Path] })
	}
}

func pathOf(g *graph.Graph, f lint.Finding) string {
	return workspace.Absolute(g.Builder.Workspace().PathOf(f.File))
}

// findingKey identifies a finding across a change. It has no line numbers or list indexes, since those move.
type findingKey struct {
	file, rule, field, message string
	object                     manifest.ID
}

// place matches the line numbers and folders in a message, which may differ between the sides for one and the same finding.
var place = regexp.MustCompile(`(\.(?i:ya?ml|json)|Kptfile)(?::\d+)+|\bline \d+|(^|\s)[^\s"]*/`)

func keyOf(f lint.Finding, file string) findingKey {
	return findingKey{file, f.Rule.ID, manifest.WithoutIndexes(f.Path()), place.ReplaceAllString(f.Message, "$1$2"), f.ID()}
}

// subtract returns the later findings that are new. Each earlier finding cancels one equal later finding in the same file.
// If the earlier finding's file is gone, its object may have moved, so an equal finding in any file is cancelled.
func (c *sides) subtract(later, earlier []lint.Finding) []lint.Finding {
	toLater := &treediff.Difference{Folders: []treediff.Counterparts{{From: c.Before.Builder.Confine, To: c.After.Builder.Confine}}}
	known := map[findingKey]int{}
	for _, f := range earlier {
		file := pathOf(c.Before, f)
		if f.Field.Object() != nil && !c.After.Builder.Workspace().Has(toLater.Translate(file)) {
			file = ""
		}
		known[keyOf(f, file)]++
	}
	return slices.DeleteFunc(slices.Clone(later), func(f lint.Finding) bool {
		for _, key := range []findingKey{keyOf(f, c.Difference.Translate(pathOf(c.After, f))), keyOf(f, "")} {
			if known[key] > 0 {
				known[key]--
				return true
			}
		}
		return false
	})
}
