package scan

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/cluster"
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/lint"
	"github.com/kascade/kascade/internal/lint/rules"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// addUnit builds a unit, and adds its findings to o. The nodes in same all share that one build.
//
// A folder that fails to build gets an error. So does a root from the config file, unless its build only lacks a program or
// the network. Any other deployed unit that fails gets only a note, since the cause may be something that only the cluster
// knows.
//
// isSettled is false if the caller should lint the unit's source folders by themselves. That is so only if another unit
// deploys this unit, and its build fails for a reason other than a missing program or network.
func (d *discovered) addUnit(o *Outcome, same []*graph.Node, policy lint.Policy) (isSettled bool) {
	unit := same[0]
	built := unit.Build()
	defer unit.Forget()
	d.clusters().SupplyOf(unit) // This caches the unit's CRDs and policies, which other units may need after Forget.
	isDeclaredRoot := unit.Parent == nil && !unit.IsGuess
	switch {
	case built.Err == nil:
		results := o.addRemarks(unit, built.Outcome)
		d.addFindings(o, same, built.Outcome, results, policy)
	case unit.Kind != source.Deployed, isDeclaredRoot && built.Unavailable() == nil:
		o.addError(unit.Name, built.Err)
	default:
		d.skipUnbuilt(o, unit, built)
		return built.Unavailable() != nil || unit.Parent == nil
	}
	return true
}

// skipUnbuilt adds a note for a unit that cannot be built. If the fault is in a file of this repository, the note points to
// that file. It does not point to the Application or Kustomization that deploys the unit, which may well be correct.
func (d *discovered) skipUnbuilt(o *Outcome, unit *graph.Node, built *graph.Build) {
	files := d.Builder.Workspace()
	if fault := diag.Split(built.Err)[0]; unit.Parent != nil && built.Unavailable() == nil && fault.File != "" && files.Has(files.PathOf(fault.File)) {
		o.Notes = append(o.Notes, diag.NoteAt(fault.Position, "skipped: %s cannot be built: %s", unit.Name, fault.Text()))
		return
	}
	o.skip(unit, unit.Position(), built.Reason())
}

func (o *Outcome) skip(unit *graph.Node, at diag.Position, reason string) {
	o.Notes = append(o.Notes, diag.Notef(cmp.Or(at.File, unit.Position().File), "skipped: %s", reason))
}

// addRemarks adds what a build left out or could not read, and returns the functions' results that the rules should see.
func (o *Outcome) addRemarks(unit *graph.Node, outcome *source.Outcome) (results []krm.Result) {
	for _, part := range outcome.Omitted {
		o.hasOmitted = true
		if part.IsInPlace { // Only one value is unknown, and the rest of the unit is checked.
			o.Notes = append(o.Notes, diag.Notef(cmp.Or(part.File, unit.Position().File), "%s", part.Text()))
		} else {
			o.skip(unit, part.Position, part.Text())
		}
	}
	for _, fault := range outcome.Unreadable {
		o.addError(unit.Name, fault)
	}
	for _, result := range outcome.Results {
		if result.Reason == krm.WrongConfig {
			o.addUnreadable(unit.Name, *result.Diagnostic())
		} else {
			results = append(results, result)
		}
	}
	return results
}

// addFindings lints a build once for each group of clusters that give the same verdict on it. See [target].
func (d *discovered) addFindings(o *Outcome, same []*graph.Node, outcome *source.Outcome, results []krm.Result, policy lint.Policy) {
	unit, unchecked := same[0], map[*manifest.Object]bool{}
	for _, t := range d.targetsOf(same, outcome.Objects) {
		result := lint.Check(rules.Input{
			Objects: outcome.Objects, Parents: outcome.Local, Namespace: d.clusters().NamespaceOf(unit), Results: results,
			Functions: outcome.Functions, Kinds: outcome.Kinds, Server: d.servers.Server(t.Cluster), Policy: t.policy, Origin: cluster.OriginOf(unit),
		}, policy)
		for _, finding := range result.Findings {
			finding.File = cmp.Or(finding.File, unit.Position().File)
			finding.AddClusters(t.names)
			if finding.IsDeployed = unit.Kind == source.Deployed; finding.IsDeployed || unit.Kind == source.Kustomization {
				finding.BuiltBy = unit.Name
			}
			o.Findings = append(o.Findings, finding)
		}
		for _, note := range result.Notes {
			note.File = cmp.Or(note.File, unit.Position().File)
			o.Notes = append(o.Notes, note)
		}
		for _, object := range result.Unchecked {
			unchecked[object] = true
		}
	}
	o.Notes, o.Unchecked = append(o.Notes, outcome.Notes...), map[string]int{}
	for _, object := range outcome.Objects {
		if rules.IsApplied(object) {
			o.Objects++
		}
		if unchecked[object] {
			o.addUnchecked(object, d.isSide)
		}
	}
}

// target is a group of clusters that give the same verdict on a build.
type target struct {
	apiserver.Cluster
	policy syncpolicy.Policy
	names  []string
}

func (d *discovered) targetsOf(same []*graph.Node, objects []*manifest.Object) (targets []*target) {
	for _, n := range same {
		t := &target{Cluster: d.clusters().Of(n, objects), policy: d.clusters().SyncPolicyOf(n)}
		if at := slices.IndexFunc(targets, t.judgesLike); at >= 0 {
			t = targets[at]
		} else {
			targets = append(targets, t)
		}
		if n.Cluster != "" {
			t.names = append(t.names, n.Cluster)
		}
	}
	return targets
}

func (t *target) judgesLike(other *target) bool {
	return t.Version == other.Version && slices.Equal(t.CRDs, other.CRDs) && slices.Equal(t.Policies, other.Policies) &&
		sendingOf(t.policy) == sendingOf(other.policy)
}
