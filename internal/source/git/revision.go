package git

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/kascade/kascade/internal/workspace"
)

// At returns the work tree as it would be at a revision. Only the files that are asked for are read
// from Git, and paths outside Top go to the disk. Call Close on the result when done.
func (t *Tree) At(revision string) (*Tree, error) {
	if t.mainRepository() == nil {
		return nil, cmp.Or(t.missing, errors.New("standard input has no revisions; give --base a folder or file in the repository"))
	}
	commit, err := t.main.findCommit(revision)
	if err != nil {
		return nil, err
	}
	base := newTree(t.ctx)
	base.Top, base.work, base.ignored = t.Top, t, sync.OnceValue(t.lendable)
	top, err := base.readCommit(t.main, commit)
	if errors.As(err, new(refusal)) && len(t.main.config.names("remote", "promisor")) > 0 {
		err = errNoContent
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", revision, err)
	}
	base.mount(t.Top, top)
	return base, nil
}

// Locate converts a path in the work tree to the same path in this revision, which may have been exported elsewhere. It
// reports false for a path outside the repository.
func (t *Tree) Locate(path string) (string, bool) {
	relative, err := filepath.Rel(t.work.Top, inWorkTree(t.work.Top, path))
	return filepath.Join(t.Top, relative), err == nil && filepath.IsLocal(relative)
}

// workPath converts a resolved path in this tree to the same path in the work tree. The two differ only after
// [Tree.Export] has copied the revision to a temporary folder.
func (t *Tree) workPath(path string) string {
	if t.isExported() {
		return t.work.Top + strings.TrimPrefix(path, t.Top)
	}
	return path
}

// inWorkTree makes a path absolute, and resolves the links on the way to the work tree's top. Links inside the work tree
// stay unresolved, since they may lead elsewhere at the revision.
func inWorkTree(workTree, path string) string {
	absolute := workspace.Absolute(path)
	for dir := absolute; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if workspace.Resolve(dir) == workTree {
			return filepath.Join(workTree, strings.TrimPrefix(absolute, dir))
		}
	}
	return workspace.Resolve(path)
}

func (r *repository) findCommit(revision string) (string, error) {
	// The revision is resolved first, and "^{commit}" is added in a second call. In a revision such as :/fix, the suffix
	// would otherwise become part of the search pattern.
	object, err := r.git("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	if err == nil {
		object, err = r.git("rev-parse", "--verify", "--quiet", "--end-of-options", object+"^{commit}")
	}
	if _, refused := errors.AsType[refusal](err); !refused && !strings.HasPrefix(object, "^") {
		return object, err
	}
	if shallow, _ := r.git("rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "", fmt.Errorf("revision %q is not in this shallow clone; fetch it, or the whole history (git fetch --unshallow; fetch-depth: 0 in GitHub Actions)", revision)
	}
	return "", fmt.Errorf("unknown revision %q; give one branch, tag or commit that this repository has, and fetch it first if it is a remote's", revision)
}
