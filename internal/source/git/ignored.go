package git

import (
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/workspace"
)

const noteWithoutGit = "read without Git, so ignored files count: "

// ignoredPaths has the untracked files that Git ignores. A folder stands for all that is in it.
type ignoredPaths map[string]bool

func (t *Tree) findIgnored() ignoredPaths {
	t.askGit()
	ignored := ignoredPaths{}
	for _, r := range t.checkedOut {
		listing, err := r.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
		if err != nil {
			t.addNote(r.dir, noteWithoutGit+err.Error())
		}
		for _, name := range records(listing) {
			ignored[filepath.Join(r.dir, name)] = true
		}
	}
	return ignored
}

// rootOf returns the outermost ignored folder or file at or above a resolved path, or "".
func (ignored ignoredPaths) rootOf(path string) (root string) {
	for ; len(ignored) > 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
		if ignored[path] {
			root = path
		}
	}
	return root
}

// lendable returns the ignored files that a revision reads from the work tree. A checkout of the revision would leave
// those files in place.
//
// If the user has named an ignored path, the files there are not included. They are the files being compared, so they must
// count as new.
func (c *checkout) lendable() ignoredPaths {
	ignored, lent := c.ignored(), ignoredPaths{}
	var named []string
	for _, path := range c.paths {
		if root := ignored.rootOf(workspace.Resolve(path)); root != "" {
			named = append(named, root)
		}
	}
	for path := range ignored {
		if !slices.Contains(named, ignored.rootOf(path)) {
			lent[path] = true
		}
	}
	return lent
}
