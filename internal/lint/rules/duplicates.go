package rules

import (
	"path/filepath"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/unfinished"
)

var duplicateObject = &Rule{
	ID: "duplicate-object", Severity: krm.Error,
	Summary: "One object is defined twice in a unit",
	Fix:     "remove or rename one of the two; applying both keeps only the last",
	unit:    checkDuplicates,
}

// checkDuplicates reports each definition of an object after the first. Plain files that nothing builds or deploys are an
// exception if they are in different folders. Such folders, like dev/ and prod/, are seldom applied together, so the pair
// gets only a note.
func checkDuplicates(r report, u *unit) {
	type place struct {
		identity
		folder string
	}
	isLoose := u.Origin == unfinished.Loose
	first, isDefined := make(map[place]*subject, len(u.subjects)), make(map[identity]bool, len(u.subjects))
	for _, s := range u.subjects {
		if s.id.Name == "" || s.written.IsPatch && isLoose { // A patch has the name of its target, and often lies beside it.
			continue
		}
		at := place{identity: s.identity()}
		if isLoose {
			at.folder = filepath.Dir(s.File())
		}
		if earlier, found := first[at]; found {
			r.addf(s.Get("metadata", "name"), "the object is already defined at %s", earlier.Get("metadata", "name").Position())
			continue
		}
		if isDefined[at.identity] {
			doubted := r
			doubted.doubt = unfinished.OnOtherFolder
			doubted.addf(s.Get("metadata", "name"), "the object is already defined in another folder")
		}
		first[at], isDefined[at.identity] = s, true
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
