package git

import "path/filepath"

const (
	reasonNotCheckedOut = "the submodule is not checked out; run git submodule update --init --recursive"
	reasonNoCommit      = "the submodule lacks the commit that the revision names; run git fetch in it, with --unshallow if it is shallow"
	reasonRemoved       = "the submodule is gone, and this clone has no copy of it; check the revision out once, with git submodule update --init"
	reasonStale         = "the submodule is checked out at another commit than the one that is recorded; run git submodule update, or git add it"
)

const noteStray = "read as an empty folder, as it is a nested repository that .gitmodules does not list; make it a submodule, or remove it with git rm --cached"

// readSubmodule returns a submodule's top folder, or nil if this clone lacks its commit. It also looks under .git/modules,
// where Git keeps a submodule that was removed, moved or deinitialised. If .gitmodules does not list the submodule, no
// clone can fetch its files, so it counts as an empty folder unless it is on the disk.
func (t *Tree) readSubmodule(e *entry, commit string) *entry {
	var gitDirs []string
	if isCheckedOut(e.workPath()) {
		gitDirs = append(gitDirs, "")
	}
	parent := e.repository
	names, isStray := e.submoduleNames(commit)
	for _, name := range names {
		if filepath.IsLocal(name) {
			gitDirs = append(gitDirs, filepath.Join(parent.gitDirs.own, "modules", name), filepath.Join(parent.gitDirs.common, "modules", name))
		}
	}
	for _, gitDir := range gitDirs {
		if r, err := t.open(e.workPath(), gitDir); err == nil {
			if top, err := t.readCommit(r, e.id); err == nil {
				return top
			}
		}
	}
	if isStray && !isCheckedOut(e.workPath()) {
		t.addNote(e.workPath(), noteStray)
		return newFolder(parent)
	}
	return nil
}

// submoduleNames returns the names under which a commit's .gitmodules lists a submodule's path. isStray is set if it is
// certain that there are none, as when somebody has committed a nested clone by mistake.
func (e *entry) submoduleNames(commit string) (names []string, isStray bool) {
	modules, err := e.repository.readConfig("--no-includes", "--blob", commit+":.gitmodules")
	if err != nil {
		// A file that exists but cannot be read, as in a partial clone, may well list the submodule.
		_, missing := e.repository.git("rev-parse", "--verify", "--quiet", commit+":.gitmodules")
		return nil, missing != nil
	}
	for _, name := range modules.names("submodule", "path") {
		if modules["submodule."+name+".path"] == e.name {
			names = append(names, name)
		}
	}
	return names, len(names) == 0
}

// enter returns the folder that holds an entry's children. For a submodule that cannot be read, it
// records a gap and returns the reason.
func (t *Tree) enter(p place) (folder *entry, reason string) {
	if p.entry == nil || p.entry.submodule == nil {
		return p.entry, ""
	}
	e := p.entry
	if recorded, isStale := t.work.stale[e.workPath()]; isStale {
		t.addStale(p.path, e.id, recorded)
	}
	switch top := e.submodule(); {
	case top != nil:
		return top, ""
	case isCheckedOut(e.workPath()):
		reason = reasonNoCommit
	case t.work.submodules[e.workPath()] == "" && t != t.work:
		reason = reasonRemoved
	default:
		reason = reasonNotCheckedOut
	}
	t.addGap(p.path, gap{id: e.id, reason: reason})
	return nil, reason
}

// addStale handles a submodule whose checked-out commit differs from the commit that the index records. id is the
// submodule's commit in this tree. If id is the checked-out commit, a comparison would miss the change, so addStale
// records a [gap]. Otherwise it adds only a note.
func (t *Tree) addStale(path, id, recorded string) {
	if id == t.work.submodules[t.workPath(path)] {
		t.addGap(path, gap{id: id, reason: reasonStale, next: recorded})
	} else {
		t.addNote(path, reasonStale)
	}
}
