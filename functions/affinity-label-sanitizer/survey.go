package affinitylabelsanitizer

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/labelvalue"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/sdk"
)

// label is a key and a value in one namespace.
type label struct{ namespace, key, value string }

func (l label) withValue(value string) label {
	l.value = value
	return l
}

// use is one place where a label value stands, in a label map or in a selector. It holds the value as a person wrote
// it, even if an earlier run has replaced that.
type use struct {
	label
	field manifest.Field
	// external is set in a node or namespace selector, whose labels are set by someone else.
	external bool
}

// survey collects the label values that need a repair, or that may be the result of one. It also collects the label
// keys that pod affinity and topology spread terms select on.
type survey struct {
	run        *krm.Run
	uses       []use
	selectedBy selectingObjects
	// unmatched holds the entries of the keys setting that have matched no key so far.
	unmatched sdk.Globs
}

func (s *survey) visit(object *manifest.Object) {
	s.visitLabels(object.Get("metadata", "labels"))
	for _, selector := range s.run.Kinds().OwnSelectors(object) {
		s.visitSelector(selector)
	}
	for _, template := range s.run.Kinds().Templates(object) {
		if !template.IsObject() {
			s.visitLabels(template.Labels())
		}
		if template.Makes != kinds.Pods {
			continue
		}
		for _, selector := range kinds.SchedulingSelectors(template.Spec) {
			if !isSpreadTerm(s.run, selector) {
				s.visitSelector(selector)
			}
		}
	}
}

func (s *survey) visitLabels(labels manifest.Field) {
	if len(s.unmatched) == 0 && allOrdinary(labels.Node()) {
		return
	}
	for key, field := range labels.Entries() {
		s.note(key, field, false)
	}
}

func (s *survey) visitSelector(selector kinds.Selector) {
	object := selector.Field.Object()
	placesPods := selector.Role == kinds.Affinity || selector.Role == kinds.AntiAffinity || selector.Role == kinds.Spread
	for _, requirement := range selector.Requirements() {
		if placesPods {
			s.selectedBy.add(s.run.Namespace(object), requirement.Key, object)
		}
		for _, field := range requirement.Values {
			s.note(requirement.Key, field, selector.Role == kinds.Nodes || selector.Role == kinds.Namespaces)
		}
	}
	if placesPods {
		term := selector.Field.Parent()
		for _, key := range append(term.Get("matchLabelKeys").Texts(), term.Get("mismatchLabelKeys").Texts()...) {
			s.selectedBy.add(s.run.Namespace(object), key, object)
		}
	}
}

func (s *survey) note(key string, field manifest.Field, external bool) {
	object := field.Object()
	s.unmatched = slices.DeleteFunc(s.unmatched, func(glob sdk.Glob) bool { return glob.Matches(key) })
	if isOrdinary(field.Node()) || object.IsLocalConfig() {
		return
	}
	s.run.Follow(field)
	original := s.run.Original(field)
	// Calling Text reports a map or a list as malformed. A label with no original value is one that
	// spreadMachineSets added, and needs no repair.
	if field.Text() == "" || !original.IsScalar() {
		return
	}
	s.uses = append(s.uses, use{label{s.run.Namespace(object), key, original.Text()}, field, external})
}

// allOrdinary reports whether labels is a map, or missing, and [isOrdinary] holds for all its values. That is true of
// nearly every object, so this is a fast path: it reads Nodes, which cost less than Fields.
func allOrdinary(labels *manifest.Node) bool {
	for _, value := range labels.Entries() {
		if !isOrdinary(value) {
			return false
		}
	}
	return labels.Kind() == manifest.Map || labels.Kind() == manifest.Null
}

// isOrdinary reports whether a value needs no repair, and cannot be the outcome of one.
func isOrdinary(value *manifest.Node) bool {
	return value.Kind() == manifest.String && labelvalue.Valid(value.Text()) && !labelvalue.LooksReplaced(value.Text())
}
