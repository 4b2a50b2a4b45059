package kinds

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Operator is how a requirement tests a label.
type Operator string

// The operators of a label selector.
const (
	In           Operator = "In"
	NotIn        Operator = "NotIn"
	Exists       Operator = "Exists"
	DoesNotExist Operator = "DoesNotExist"
)

// Requirement is one condition of a selector. An entry of matchLabels becomes the operator In with one value. Unlike
// apimachinery's Requirement, this type can hold invalid values, which kascade's functions need to read and repair.
type Requirement struct {
	Key      string
	Operator Operator
	Values   []manifest.Field
}

// Texts returns the requirement's values.
func (r Requirement) Texts() []string {
	texts := make([]string, len(r.Values))
	for i, value := range r.Values {
		texts[i] = value.Node().Text()
	}
	return texts
}

// String spells the requirement as kubectl's --selector takes it, such as app=web or tier notin (db,cache).
func (r Requirement) String() string {
	switch values := r.Texts(); {
	case r.Operator == Exists:
		return r.Key
	case r.Operator == DoesNotExist:
		return "!" + r.Key
	case r.Operator == In && len(values) == 1:
		return r.Key + "=" + values[0]
	default:
		return r.Key + " " + strings.ToLower(string(r.Operator)) + " (" + strings.Join(values, ",") + ")"
	}
}

// Requirements returns the selector's conditions on labels.
func (s Selector) Requirements() []Requirement {
	labels := s.Field
	if s.Form != LabelMap {
		labels = s.Field.Get("matchLabels")
	}
	var requirements []Requirement
	for key, value := range labels.Entries() {
		requirements = append(requirements, Requirement{Key: key, Operator: In, Values: []manifest.Field{value}})
	}
	if s.Form == LabelMap {
		return requirements
	}
	for _, expression := range s.Field.Get("matchExpressions").Items() {
		requirements = append(requirements, Requirement{
			Key:      expression.Get("key").Text(),
			Operator: Operator(expression.Get("operator").Text()),
			Values:   expression.All("values[]"),
		})
	}
	return requirements
}

// RequirementsOf returns the conditions of a node that holds a [LabelSelector]. Anything other than a map has none.
func RequirementsOf(selector *manifest.Node) []Requirement {
	if selector.Kind() != manifest.Map {
		return nil
	}
	return Selector{Field: manifest.NewObject(selector, "").Root()}.Requirements()
}

// Matches reports whether a label map meets the requirement.
func (r Requirement) Matches(labels *manifest.Node) bool { return r.Accepts(labels.Get(r.Key)) }

// Accepts reports whether a label's value meets the requirement. A nil label means that the key is absent.
func (r Requirement) Accepts(label *manifest.Node) bool {
	listed := label != nil && slices.ContainsFunc(r.Values, func(value manifest.Field) bool {
		return value.Node().Text() == label.Text()
	})
	switch r.Operator {
	case In:
		return listed
	case NotIn:
		return !listed
	case Exists:
		return label != nil
	case DoesNotExist:
		return label == nil
	default:
		return false
	}
}

// MatchesAll reports whether a label map meets every requirement, as it does when there is none.
func MatchesAll(requirements []Requirement, labels *manifest.Node) bool {
	return !slices.ContainsFunc(requirements, func(r Requirement) bool { return !r.Matches(labels) })
}

// Signature returns a text that is the same for requirements that are written alike.
func Signature(requirements []Requirement) string {
	var text strings.Builder
	for _, r := range requirements {
		text.WriteString(r.Key + "\x00" + string(r.Operator))
		for _, value := range r.Values {
			text.WriteString("\x00" + value.Node().Text())
		}
		text.WriteByte('\x01')
	}
	return text.String()
}
