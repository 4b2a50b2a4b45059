package slips

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/fixture/chance"
)

var (
	goodTexts = []string{"a", "a", "other", "web", "example.com/a", "/data", "192.0.2.7", "192.0.2.0/25", "shop.example.com"}
	badTexts  = []string{"", " ", "Not Valid!", "-a", "a_b.", "a/b/c", "../a", "1.2.3.4.5", "é", "5 %", strings.Repeat("x", 64), strings.Repeat("x", 320)}
)

// slip returns another value for a field, or nil to remove it.
func (w *walk) slip(value any, s *schema) any {
	faults := []Fault{Plausible, Plausible, Plausible, Plausible, WrongType}
	if value != nil {
		faults = append(faults, Removed, Removed)
	}
	switch {
	case len(s.Enum) > 0:
		faults = append(faults, BadEnum, BadEnum)
	case s.Type == "integer":
		faults = append(faults, OutOfRange, OutOfRange, OutOfRange)
	case s.Type == "string":
		faults = append(faults, BadFormat, BadFormat, BadFormat)
	case s.name == "Quantity" || s.name == "IntOrString":
		faults = append(faults, OutOfRange, BadFormat)
	}
	switch w.fault = chance.Pick(w.random, faults...); w.fault {
	case Removed:
		return nil
	case WrongType:
		return w.wrongType(s)
	case OutOfRange:
		return chance.Pick[int64](w.random, -1, -100, 0, 101, 65536, 1<<31-1, 1<<31, 1<<40)
	case BadEnum:
		return chance.Pick(w.random, strings.ToLower(chance.Pick(w.random, s.Enum...)), chance.Pick(w.random, s.Enum...)+"s", "")
	case BadFormat:
		return chance.Pick(w.random, badTexts...)
	default:
		if items, isList := value.([]any); isList { // A list gains an item, which may repeat the first.
			return append(slices.Clone(items), chance.Pick(w.random, items[0], w.sample(s.Items, 0)))
		}
		return w.sample(s, 0)
	}
}

func (w *walk) wrongType(s *schema) any {
	list, block := []any{"a"}, Object{}
	switch s.Type {
	case "string":
		return chance.Pick[any](w.random, 1, true, list, block)
	case "integer", "number":
		return chance.Pick[any](w.random, "1", 1.5, true, list)
	case "boolean":
		return chance.Pick[any](w.random, "true", 1, block)
	case "array":
		return chance.Pick[any](w.random, "a", block)
	default:
		return chance.Pick[any](w.random, true, list)
	}
}

// sample makes up a value with the fields that its schema requires.
func (w *walk) sample(s *schema, depth int) any {
	const deepest = 6
	switch {
	case len(s.Enum) > 0:
		return chance.Pick(w.random, s.Enum...)
	case s.name == "Quantity":
		return chance.Pick[any](w.random, "500m", "1Gi", "1024Mi", "3Gi", 2)
	case s.name == "IntOrString":
		return chance.Pick[any](w.random, 1, 8080, "http", "25%")
	case s.Format == "date-time":
		return "2026-01-02T03:04:05.000000Z"
	case s.Format == "byte":
		return "dHdv"
	case s.Type == "integer" || s.Type == "number":
		return chance.Pick(w.random, 0, 1, 2, 10, 80, 3600)
	case s.Type == "boolean":
		return chance.Pick(w.random, true, false)
	case s.Type == "string":
		return chance.Pick(w.random, goodTexts...)
	case s.Items != nil:
		return []any{w.sample(s.Items, depth+1)}
	case s.AdditionalProperties != nil:
		return Object{chance.Pick(w.random, "a", "cpu"): w.sample(s.AdditionalProperties, depth+1)}
	}
	block := Object{}
	for _, key := range s.Required {
		if inner := s.Properties[key]; depth < deepest && inner != nil {
			if block[key] = w.sample(inner, depth+1); inner.Type == "string" && len(inner.Enum) == 0 && inner.Format == "" {
				block[key] = "a" // A plain word keeps most such blocks valid, so that the edited field is the only fault.
			}
		}
	}
	return block
}
