// Package lint finds what a cluster would reject or silently get wrong. It runs the rules of package rules that a [Policy]
// enables, for both kascade lint and the manifest-linter function.
//
// It checks one unit at a time. A unit is a set of objects that are built and applied together, such as a kustomization's
// output.
package lint

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/lint/rules"
	"github.com/kascade/kascade/internal/manifest"
)

// Finding is one place where a rule is broken.
type Finding = rules.Finding

// Result is what lint says of one unit.
type Result struct {
	// Findings are sorted.
	Findings []Finding
	// Notes take the place of errors that may be gone by the time that a cluster gets the object, such as an error in a
	// placeholder like ${APP}.
	Notes []diag.Diagnostic
	// Unchecked are the objects whose kind has no known schema, usually because the CRD is not in the input.
	Unchecked []*manifest.Object
}

// Check applies the rules to one unit.
func Check(input rules.Input, policy Policy) (result Result) {
	findings, unchecked := rules.Check(input, policy.enables)
	for _, f := range Sort(findings) {
		switch doubt := f.Doubt(input.Origin); {
		case doubt == "":
			f.Severity = policy.severityOf(f.Rule)
			result.Findings = append(result.Findings, f)
		case f.Rule.Severity == diag.Error && !f.Field.Object().IsEncrypted(): // A note on every SOPS file would only be noise.
			result.Notes = append(result.Notes, diag.Notef(f.File, "%s", doubt))
		}
	}
	result.Notes, result.Unchecked = slices.Compact(result.Notes), unchecked
	return result
}

// Unreadable returns the finding for input that cannot be read.
func Unreadable(d diag.Diagnostic) Finding {
	d.Severity, d.Fix = diag.Error, cmp.Or(d.Fix, rules.Unreadable.Fix)
	return Finding{Diagnostic: d, Rule: rules.Unreadable}
}

// Sort orders findings by place and drops repeats, such as those of a base that two overlays share.
func Sort(findings []Finding) []Finding {
	slices.SortFunc(findings, func(a, b Finding) int { return cmp.Or(compare(a, b), cmp.Compare(a.BuiltBy, b.BuiltBy)) })
	kept := findings[:0]
	for _, f := range findings {
		if last := len(kept) - 1; last >= 0 && compare(kept[last], f) == 0 {
			kept[last].AddClusters(f.Clusters())
		} else {
			kept = append(kept, f)
		}
	}
	return kept
}

func compare(a, b Finding) int {
	if order := cmp.Or(
		cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Rule.ID, b.Rule.ID),
	); order != 0 {
		return order
	}
	return cmp.Or(a.ID().Compare(b.ID()), cmp.Compare(a.Path(), b.Path()), cmp.Compare(a.Message, b.Message))
}
