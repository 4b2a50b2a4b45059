package match

import (
	"path"
	"slices"

	"github.com/kascade/kascade/internal/syncpolicy"
)

// separateDuplicates tells apart the definitions of one object that are in the same unit, such as dev/web.yaml and
// prod/web.yaml in a plain directory. It sets the Unit of each to its folder or, if they share a folder, to its file.
func separateDuplicates(sides [2][]Definition) {
	narrowers := []func(file string) string{path.Dir, path.Clean}
	for _, narrow := range narrowers {
		duplicated := unitsWithDuplicates(sides)
		for _, side := range sides {
			for i, d := range side {
				if duplicated[d.Unit] && d.File != "" {
					side[i].Unit = narrow(d.File)
				}
			}
		}
	}
}

func unitsWithDuplicates(sides [2][]Definition) map[string]bool {
	duplicated := map[string]bool{}
	for _, side := range sides {
		seen := map[string]bool{}
		for _, d := range side {
			duplicated[d.Unit], seen[d.Unit] = duplicated[d.Unit] || seen[d.Unit], true
		}
	}
	return duplicated
}

// sharedWithHooks returns the identities that a Helm or Argo CD hook shares with another object in its unit. The other
// object is either an ordinary object, or a hook for other events.
func sharedWithHooks(s scopes, before, after Side) map[Identity]bool {
	shared := map[Identity]bool{}
	for _, unit := range slices.Concat(before.Units, after.Units) {
		events := map[Identity]string{}
		for _, object := range unit.Objects {
			if hook := syncpolicy.HookEvents(object); hook != "" {
				events[identify(object, s, &unit, false)] = hook
			}
		}
		if len(events) == 0 {
			continue
		}
		for _, object := range unit.Objects {
			key := identify(object, s, &unit, false)
			if hook, found := events[key]; found && hook != syncpolicy.HookEvents(object) {
				shared[key] = true
			}
		}
	}
	return shared
}
