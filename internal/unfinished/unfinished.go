// Package unfinished tells which faults of a manifest may be gone by the time that a cluster gets it. The manifest may be
// only a fragment of its object, such as a patch, or may hold placeholders such as ${APP}. It may also clash only with a file
// in another folder, which may go to another cluster. lint and plan do not report such faults as errors.
package unfinished

import (
	"cmp"
	"strings"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
)

// Origin says where a manifest comes from, and so whether it may still change before a cluster gets it.
type Origin uint8

// The origins.
const (
	// Built is the output of a kustomization, a kpt package, Argo CD or Flux. It is applied as it is.
	Built Origin = iota
	// Loose is a plain file that nothing in the repository builds or deploys. It may be a patch, or a script's template.
	Loose
	// Guessed is the output of a chart that nothing in the repository deploys. It was built with only the chart's default
	// values.
	Guessed
)

// Doubt is why a fault may not hold for the object that a cluster gets, or "" if it holds. Its text is a note for the user.
type Doubt string

// The doubts.
const (
	OnPlaceholder Doubt = "some values are not checked, as they are placeholders that another tool fills in"
	OnMissingPart Doubt = "missing fields are not reported, as the object may be a patch, or lack its chart's values"
	OnOtherFolder Doubt = "one of its objects is defined in another folder too; that is a fault only if both folders are applied to one cluster"

	OnServiceInOtherFolder Doubt = "one of its Services asks for the same node port or cluster IP as one in another folder; " +
		"that is a fault only if both folders are applied to one cluster"
	OnAdmissionWithOtherFolders Doubt = "a quota or policy refuses one of its objects if the other folders count too; " +
		"that is a fault only if the folders are applied to one cluster"
)

// Manifest is an object as it is written, with what may still happen to it.
type Manifest struct {
	// IsFragment is set if other input may supply the fields that the object lacks.
	IsFragment bool
	// IsPatch is set for a fragment that is merged into another definition of the same object.
	IsPatch bool

	object *manifest.Object
	origin Origin
}

// Of returns what may still happen to an object before it is applied in the given mode.
func Of(object *manifest.Object, origin Origin, mode apiserver.Mode) Manifest {
	isPatch := origin == Loose && looksLikePatch(object) || isMarkedPartial(object, mode)
	return Manifest{IsFragment: isPatch || origin == Guessed, IsPatch: isPatch, object: object, origin: origin}
}

// DoubtOn returns why one of the API server's problems with the manifest may be gone when the object is applied, or "".
func (m Manifest) DoubtOn(p apiserver.Problem) Doubt {
	field := m.object.Clone().Root().Follow(p.Path) // Reading a malformed field records a fault on the object, so this reads a clone.
	switch {
	case m.origin.HasPlaceholderAt(field, p.IsOfKey), m.isComparedWithPlaceholder(p, field):
		return OnPlaceholder
	case m.IsFragment && mayBeMendedByTheRest(p, field), m.origin == Guessed && isJoinedToEmptyValue(p, field):
		return OnMissingPart
	default:
		return ""
	}
}

// isJoinedToEmptyValue reports whether a refused text looks as if a chart's value was missing from it. For example,
// "{{ .Values.name }}-tls" becomes "-tls" if name is empty.
func isJoinedToEmptyValue(p apiserver.Problem, field manifest.Field) bool {
	text := field.Node().Text()
	return p.Cause == apiserver.Invalid && !p.IsOfKey && field.Node().Kind() == manifest.String && strings.Trim(text, "-.") != text
}

// isComparedWithPlaceholder reports whether a problem is that two fields disagree, and one of them is still to be filled in.
func (m Manifest) isComparedWithPlaceholder(p apiserver.Problem, field manifest.Field) bool {
	switch p.Cause {
	case apiserver.Mismatch: // The field holds the template's labels.
		selector := m.object.Node().Get("spec", "selector")
		for key, label := range field.Entries() {
			if cmp.Or(selector.Get("matchLabels", key), selector.Get(key)) != nil && m.HasPlaceholderAt(label) {
				return true
			}
		}
		return false
	case apiserver.NotFound: // The field names an item of a list, such as a volume.
		return m.origin == Loose && m.object.Node().Get("spec").Any(func(item *manifest.Node) bool { return placeholder.IsInformalIn(item.Get("name").Text()) })
	default:
		return false
	}
}

// HasPlaceholderAt reports whether the value of one of the object's fields is still to be filled in.
func (m Manifest) HasPlaceholderAt(field manifest.Field) bool {
	return m.origin.HasPlaceholderAt(field, false)
}

// HasPlaceholderAt reports whether a field is still to be filled in. It looks at the key if inKey is set, and at the value if not.
func (o Origin) HasPlaceholderAt(field manifest.Field, inKey bool) bool {
	if inKey {
		return o.HasPlaceholderIn(field.Last().Key)
	}
	return placeholder.IsAt(field) || o == Loose && placeholder.IsInformalAt(field)
}

// HasPlaceholderIn reports whether some part of a text is still to be filled in.
func (o Origin) HasPlaceholderIn(text string) bool {
	return placeholder.IsIn(text) || o == Loose && placeholder.IsInformalIn(text)
}
