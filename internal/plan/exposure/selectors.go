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
	for _, r := range (kinds.Selector{Field: manifest.NewObject(selector, "").Root()}).Requirements() {
		t := term{key: r.Key, operator: r.Operator}
		for _, value := range r.Values {
			t.values = append(t.values, value.Node().Text())
		}
		terms = append(terms, t)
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
	for _, t := range termsOf(selector) {
		operator := " " + string(t.operator) + " "
		if t.operator == kinds.In {
			operator = "="
		}
		parts = append(parts, strings.TrimSpace(t.key+operator+strings.Join(t.values, "|")))
	}
	slices.Sort(parts)
	return strings.Join(parts, ",")
}
