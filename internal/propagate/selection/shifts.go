package selection

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
)

// namespaceNameLabel is the label that the API server gives every Namespace.
const namespaceNameLabel = "kubernetes.io/metadata.name"

// Shifts collects the selectors that start or stop matching some object because of a run's edits.
type Shifts map[shiftOf]*shift

type shiftOf struct {
	group *group
	gains bool
}

// shift is the objects that a group of selectors gains or loses, and the label keys that are the cause.
type shift struct {
	shiftOf
	objects map[*manifest.Object]bool
	keys    map[string]bool
}

// Add notes the edits that were made to one of a target's label maps.
func (s Shifts) Add(x *Index, target *manifest.Object, scope Scope, before, after Labels) {
	for _, key := range changedKeys(before, after) {
		for _, g := range x.relyingOn(scope, after, key, before[key]) {
			if x.looksIn(g, scope.Namespace) {
				s.note(shiftOf{g, true}, target, key)
			}
		}
		for _, g := range x.relyingOn(scope, before, key, after[key]) {
			s.note(shiftOf{g, false}, target, key)
		}
	}
}

func changedKeys(before, after Labels) []string {
	var keys []string
	for key, value := range after {
		if before[key] == nil || before[key].Text() != value.Text() {
			keys = append(keys, key)
		}
	}
	for key := range before {
		if after[key] == nil {
			keys = append(keys, key)
		}
	}
	return keys
}

// looksIn reports whether the group's namespaceSelector may match a namespace. If the Namespace is not in the input its
// labels are unknown, and the answer is true.
func (x *Index) looksIn(g *group, name string) bool {
	if len(g.inNamespaces) == 0 {
		return true
	}
	namespace := x.run.Find(manifest.ID{GroupKind: kinds.Namespace, Name: name})
	return namespace == nil ||
		kinds.MatchesAll(g.inNamespaces, namespace.Node().Get("metadata", "labels").With(namespaceNameLabel, manifest.NewString(name)))
}

func (s Shifts) note(of shiftOf, target *manifest.Object, key string) {
	if s[of] == nil {
		s[of] = &shift{of, map[*manifest.Object]bool{}, map[string]bool{}}
	}
	s[of].objects[target], s[of].keys[key] = true, true
}

// Report warns at each selector that has started or stopped matching some object.
func (s Shifts) Report(run *krm.Run) {
	type warning struct {
		at            manifest.Field
		gains         bool
		objects, keys string
	}
	var warnings []warning
	for _, shift := range s {
		objects, keys := shift.describeObjects(), phrase.ListSome(slices.Collect(maps.Keys(shift.keys)))
		for _, selector := range shift.group.selectors {
			isOwn := selector.Role == kinds.Owner && len(shift.objects) == 1 && shift.objects[selector.Field.Object()]
			if !isOwn {
				warnings = append(warnings, warning{selector.Field, shift.gains, objects, keys})
			}
		}
	}
	slices.SortFunc(warnings, func(a, b warning) int {
		return cmp.Or(compareObjects(a.at.Object(), b.at.Object()), cmp.Compare(a.at.Path().String(), b.at.Path().String()),
			cmp.Compare(a.objects, b.objects), cmp.Compare(a.keys, b.keys))
	})
	for _, w := range warnings {
		if w.gains {
			run.Warnf(w.at, "starts to match %s, as this step changes %s there; if that is not meant, narrow the selector or the step", w.objects, w.keys)
		} else {
			run.Warnf(w.at, "stops matching %s, as this step changes %s there; if that is not meant, change the selector or narrow the step", w.objects, w.keys)
		}
	}
}

func (s *shift) describeObjects() string {
	var names []string
	areMakers := false
	for object := range s.objects {
		names = append(names, object.String())
		areMakers = areMakers || s.group.scope.Subject != OwnSubject(object.GroupKind())
	}
	switch {
	case !areMakers:
		return phrase.ListSome(names)
	case s.group.scope.Subject == VirtualMachines:
		return "the VMs of " + phrase.ListSome(names)
	default:
		return "the pods of " + phrase.ListSome(names)
	}
}
