package rules

import (
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/unfinished"
)

var duplicateObject = &Rule{
	ID: "duplicate-object", Severity: krm.Error,
	Summary: "One object is defined twice in a unit",
	Fix:     "remove or rename one of the two; applying both keeps only the last",
	unit:    byFolder(unfinished.OnOtherFolder, checkDuplicates),
}

// checkDuplicates reports each definition of an object after the first.
func checkDuplicates(r report, u *unit) {
	first := make(map[identity]*subject, len(u.subjects))
	for _, s := range u.subjects {
		if s.id.Name == "" || s.written.IsPatch && u.Origin == unfinished.Loose { // A patch has the name of its target, and often lies beside it.
			continue
		}
		if earlier, found := first[s.identity()]; found {
			r.addf(s.Get("metadata", "name"), "the object is already defined at %s", earlier.Get("metadata", "name").Position())
		} else {
			first[s.identity()] = s
		}
	}
}

// identity is equal for two objects if one would overwrite the other. A Helm or Argo CD hook exists only during the events
// that it names. So a hook may share its name with an ordinary object, or with a hook for other events.
type identity struct {
	id         manifest.ID
	hookEvents string
}

func (s *subject) identity() identity { return identity{s.id, syncpolicy.HookEvents(s.Object)} }

// isRepeatedBy reports whether two subjects define one object. Other rules leave such a pair to duplicate-object.
func (s *subject) isRepeatedBy(other *subject) bool { return s.id == other.id && s.id.Name != "" }
