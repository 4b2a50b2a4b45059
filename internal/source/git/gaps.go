package git

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/workspace"
)

const noteIgnored = "Git ignores it, so both sides read the work tree's copy, and a change to it does not show"

// gap is a submodule or file that was asked for, and whose true content this clone cannot give.
type gap struct {
	// id is the submodule's commit or the file's digest. reason says why the content is missing, and how to get it.
	id, reason string
	// next is set if the index records a new commit for a submodule that is still checked out at id. next is that new
	// commit.
	next string
}

// Note is something that a user should know of a file. File is a path from the working directory.
type Note struct{ File, Message string }

// Unknown is a submodule or file that changed, and whose content cannot be read on one side or both.
type Unknown struct {
	// Path starts at the working directory.
	Path string
	// Old and New are the submodule's commit or the file's digest on each side. A value is "" if that side lacks the path,
	// or holds ordinary files there.
	Old, New string
	// Reason gives the cause and, after a semicolon, the remedy.
	Reason string
	// OnlyOld is set if the content is missing only on the earlier side.
	OnlyOld bool
}

func (u Unknown) Error() string {
	const shown = 12
	versions := ""
	if u.Old != "" && u.New != "" {
		versions = fmt.Sprintf(" (%.*s → %.*s)", shown, u.Old, shown, u.New)
	}
	return fmt.Sprintf("%s: cannot tell what changed%s: %s", u.Path, versions, u.Reason)
}

// addGap records a gap at a path, unless the path already has one.
func (t *Tree) addGap(path string, g gap) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if _, known := t.gaps[path]; !known {
		t.gaps[path] = g
	}
}

func (t *Tree) addNote(path, message string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.notes[Note{t.shown(path), message}] = true
}

func (t *Tree) shown(path string) string {
	if workspace.Contains(t.Top, path) {
		path = t.workPath(path)
	}
	return workspace.Relative(t.here, path)
}

// Notes returns a note for each file or submodule that the trees could not read faithfully, such as an LFS file that has
// not been fetched. Call it once the builds are done.
func Notes(trees ...*Tree) []Note {
	notes := map[Note]bool{}
	for _, t := range trees {
		t.mutex.Lock()
		maps.Copy(notes, t.notes)
		for path, g := range t.gaps {
			notes[Note{t.shown(path), g.reason}] = true
		}
		t.mutex.Unlock()
	}
	return slices.SortedFunc(maps.Keys(notes), func(a, b Note) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Message, b.Message))
	})
}

// Unknowns returns the files and submodules that differ between two corresponding folders, and whose content cannot be
// read. Call it once the builds are done, since a [gap] is recorded only when a build asks for the path.
func Unknowns(before, after *Tree, beforeDir, afterDir string) (unknowns []Unknown) {
	beforeDir, afterDir = before.Resolve(beforeDir), after.Resolve(afterDir)
	counterpart := func(path, from, to string) string {
		relative, err := filepath.Rel(from, path)
		if err != nil || !filepath.IsLocal(relative) && before.Top == after.Top {
			// The path lies outside the compared folders, so it is the same path on both sides.
			return path
		}
		return filepath.Join(to, relative)
	}
	pairs := map[string]string{}
	for _, path := range before.gapPaths() {
		pairs[counterpart(path, beforeDir, afterDir)] = path
	}
	for _, path := range after.gapPaths() {
		pairs[path] = counterpart(path, afterDir, beforeDir)
	}
	for _, path := range slices.Sorted(maps.Keys(pairs)) {
		if earlier, later := before.gapAt(pairs[path]), after.gapAt(path); earlier != later {
			unknowns = append(unknowns, Unknown{
				Path: after.shown(path), Old: earlier.id, New: cmp.Or(earlier.next, later.id),
				Reason: cmp.Or(later.reason, earlier.reason), OnlyOld: later.reason == "" && earlier.next == "",
			})
		}
	}
	return unknowns
}

func (t *Tree) gapPaths() []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.Collect(maps.Keys(t.gaps))
}

// gapAt returns the gap at a path. If there is no gap, the result has an empty reason. gapAt reads the path first, since
// so far only the other side's builds may have asked for it.
func (t *Tree) gapAt(path string) gap {
	p, _ := t.walk(path)
	if p.fileType.IsDir() {
		t.enter(p)
	} else if p.fileType.IsRegular() {
		_, _ = t.ReadFile(path) // a file that is not there leaves no gap
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if g, found := t.gaps[path]; found {
		return g
	}
	if p.entry != nil && p.entry.submodule != nil {
		return gap{id: p.entry.id}
	}
	return gap{id: t.submodules[path]}
}
