package git

import (
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
)

// These are the modes that an entry in a Git tree can have, apart from the mode of a plain file.
const (
	modeFolder     = "040000"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

// entry is a file, link, folder or submodule of a commit or an index.
type entry struct {
	mode, id string
	// name is the path from the top of the entry's repository, with slashes.
	name       string
	repository *repository
	children   map[string]*entry
	// submodule is nil unless the entry is a submodule. It returns the submodule's top folder, or nil if this clone lacks
	// the submodule's commit.
	submodule func() *entry

	measured sync.Once
	size     int64
	// unchanged has the bytes of a small file that the work tree holds just as they are stored.
	unchanged []byte
}

func newFolder(r *repository) *entry {
	return &entry{mode: modeFolder, repository: r, children: map[string]*entry{}}
}

// add puts an entry under a folder, with the folders that lead to it.
func (e *entry) add(path string, added *entry) {
	name, rest, isDeeper := strings.Cut(path, "/")
	switch {
	case name == "." || name == ".." || strings.EqualFold(name, ".git"): // git refuses to check these out
	case !isDeeper:
		e.children[name] = added
	default:
		if inner := e.children[name]; inner == nil || inner.mode != modeFolder {
			e.children[name] = newFolder(added.repository)
		}
		e.children[name].add(rest, added)
	}
}

// child returns the entry with a name in this folder, or nil. It ignores letter case if core.ignorecase is set.
func (e *entry) child(name string) *entry {
	if found := e.children[name]; found != nil || !e.repository.config.boolean("core.ignorecase", false) {
		return found
	}
	for other, found := range e.children {
		if strings.EqualFold(name, other) {
			return found
		}
	}
	return nil
}

// fileType returns the type of file that a checkout would write. If core.symlinks is off, Git writes a link as a plain
// file that holds the link's target.
func (e *entry) fileType() fs.FileMode {
	switch {
	case e.mode == modeFolder, e.mode == modeSubmodule:
		return fs.ModeDir
	case e.mode == modeLink && e.repository.config.boolean("core.symlinks", true):
		return fs.ModeSymlink
	}
	return 0
}

// workPath returns where the work tree has the entry, or would have it.
func (e *entry) workPath() string { return filepath.Join(e.repository.dir, e.name) }

// readCommit returns the top folder of a commit.
func (t *Tree) readCommit(r *repository, commit string) (*entry, error) {
	listing, err := r.git("ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	top := newFolder(r)
	for _, record := range records(listing) {
		header, name, _ := strings.Cut(record, "\t")
		if words := strings.Fields(header); len(words) == 3 { // the mode, type and ID
			top.add(name, t.newEntry(r, words[0], words[2], name, commit))
		}
	}
	return top, nil
}

// newEntry returns an entry of a commit or, if commit is "", of the index.
func (t *Tree) newEntry(r *repository, mode, id, name, commit string) *entry {
	e := &entry{mode: mode, id: id, name: name, repository: r}
	if mode == modeSubmodule {
		e.submodule = sync.OnceValue(func() *entry { return t.readSubmodule(e, commit) })
	}
	return e
}
