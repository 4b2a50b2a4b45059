package reach

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// mayName reports whether a string in an object of the first kind may refer to an object of the second kind. A built-in
// workload never refers to a third party's kind, unless that kind generates or installs objects. Without this rule, a
// volume called "config" would make plan build every unit with any object of that name.
func (r *relations) mayName(by, named manifest.GroupKind) bool {
	var builtIn kinds.Table
	row := builtIn.Of(named)
	return r.addsKinds || kinds.IsThirdParty(by) || !builtIn.IsWorkload(by) || !kinds.IsThirdParty(named) || len(row.Generates) > 0 || row.Installs != nil
}

// addsKinds reports whether a function's config in any unit may add to the table of kinds.
func addsKinds(pairs []*Pair) bool {
	return slices.ContainsFunc(pairs, func(p *Pair) bool {
		return p.Outline != nil && p.Outline.AddsKinds ||
			p.Earlier != nil && len(p.Earlier.Kinds.Added()) > 0 || p.Later != nil && len(p.Later.Kinds.Added()) > 0
	})
}
