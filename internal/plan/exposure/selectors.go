package exposure

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// term is one requirement of a label selector.
type term struct {
	key      string
	operator kinds.Operator
	values   []string
}

func termsOf(selector *manifest.Node) (terms []term) {
	for _, r := range kinds.RequirementsOf(selector) {
		terms = append(terms, term{r.Key, r.Operator, r.Texts()})
	}
	return terms
}

// implies reports whether every set of labels that meets t also meets other. For example, "app in (a)" implies "app exists".
func (t term) implies(other term) bool {
	holdsAll := func(all, some []string) bool {
		return len(uncovered(all, some, func(a, b string) bool { return a == b })) == 0
	}
	switch {
	case t.key != other.key:
		return false
	case t.operator == kinds.In && other.operator == kinds.NotIn:
		return !slices.ContainsFunc(t.values, func(value string) bool { return slices.Contains(other.values, value) })
	case t.operator == kinds.DoesNotExist && other.operator == kinds.NotIn:
		return true
	case t.operator != other.operator:
		return t.operator == kinds.In && other.operator == kinds.Exists
	case t.operator == kinds.NotIn:
		return holdsAll(t.values, other.values)
	default:
		return holdsAll(other.values, t.values)
	}
}

// coversSelector reports whether the selector wide matches everything that the selector narrow matches.
func coversSelector(wide, narrow *manifest.Node) bool {
	return len(uncovered(termsOf(narrow), termsOf(wide), term.implies)) == 0
}

func selectorText(selector *manifest.Node) string {
	var parts []string
	for _, r := range kinds.RequirementsOf(selector) {
		parts = append(parts, r.String())
	}
	slices.Sort(parts)
	return strings.Join(parts, ",")
}
