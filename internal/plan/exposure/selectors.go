package exposure

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// implies reports whether every set of labels that meets r also meets other. For example, "app in (a)" implies "app exists".
func implies(r, other kinds.Requirement) bool {
	holdsAll := func(all, some []string) bool {
		return len(uncovered(all, some, func(a, b string) bool { return a == b })) == 0
	}
	if r.Key != other.Key {
		return false
	}
	switch values, otherValues := r.Texts(), other.Texts(); {
	case r.Operator == kinds.In && other.Operator == kinds.NotIn:
		return !slices.ContainsFunc(values, func(value string) bool { return slices.Contains(otherValues, value) })
	case r.Operator == kinds.DoesNotExist && other.Operator == kinds.NotIn:
		return true
	case r.Operator != other.Operator:
		return r.Operator == kinds.In && other.Operator == kinds.Exists
	case r.Operator == kinds.NotIn:
		return holdsAll(values, otherValues)
	default:
		return holdsAll(otherValues, values)
	}
}

// coversSelector reports whether the selector wide matches everything that the selector narrow matches.
func coversSelector(wide, narrow *manifest.Node) bool {
	return len(uncovered(kinds.RequirementsOf(narrow), kinds.RequirementsOf(wide), implies)) == 0
}

func selectorText(selector *manifest.Node) string {
	var parts []string
	for _, r := range kinds.RequirementsOf(selector) {
		parts = append(parts, r.String())
	}
	slices.Sort(parts)
	return strings.Join(parts, ",")
}
