package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kascade/kascade/internal/workspace"
)

// checkout is what Git knows of a work tree, beyond what the disk shows.
type checkout struct {
	// paths are those that the user named.
	paths []string
	// main is the repository of the first path. If there is none, missing says why.
	main    *repository
	missing error
	// checkedOut has each repository and submodule that is on the disk.
	checkedOut []*repository
	// ignored searches the whole work tree at its first call. That is slow, so a command on a single file avoids it.
	ignored func() ignoredPaths
	// submodules maps each submodule's folder to the commit that is checked out there. stale maps the folder to the commit
	// that the index records, if the two commits differ.
	submodules, stale map[string]string
	// isPartial is set if some files are in Git only, as in a sparse checkout.
	isPartial bool
	// skipsIndex is set if Git's index need not be read. Only [OpenLazily] sets it, for paths that [wholeCheckoutOf]
	// accepts.
	skipsIndex bool
	// askGit finds the repositories at its first call.
	askGit func()
}

// OpenWorkTree returns the disk as Git sees it, in the repositories that hold the paths. Ignored files are marked, and
// files outside a sparse checkout can be read. The paths need not exist, and with no paths the current folder is used.
// Without git or a repository, the tree is just the disk. Call Close when done.
func OpenWorkTree(ctx context.Context, paths ...string) *Tree {
	t := newWorkTree(ctx, paths)
	t.askGit()
	return t
}

// OpenLazily is like [OpenWorkTree], but if all the paths are files, it starts git only when git is needed. A run on a few
// files, as in a pre-commit hook, would otherwise spend a tenth of its time starting git. The tree may overlook files that
// only the index has, so do not compare it with another tree.
func OpenLazily(ctx context.Context, paths ...string) *Tree {
	t := newWorkTree(ctx, paths)
	if t.Top, t.skipsIndex = wholeCheckoutOf(t.paths); !t.skipsIndex {
		t.askGit()
	}
	return t
}

func newWorkTree(ctx context.Context, paths []string) *Tree {
	paths = workspace.OrHere(paths)
	t := newTree(ctx)
	t.work = t
	t.checkout = checkout{
		paths: paths, submodules: map[string]string{}, stale: map[string]string{},
		ignored: sync.OnceValue(t.findIgnored), askGit: sync.OnceFunc(t.addRepositories),
	}
	return t
}

// wholeCheckoutOf returns the top of the repository, without running git. It reports false unless all the paths are files
// in the working directory's repository, and that repository shows no sign of a sparse checkout or of submodules.
func wholeCheckoutOf(files []string) (top string, found bool) {
	top = searchStart(files[0])
	isElsewhere := func(path string) bool {
		info, err := disk.Stat(path)
		return err != nil || !info.Type.IsRegular() || searchStart(path) != top
	}
	has := func(name string) bool {
		_, err := disk.Stat(filepath.Join(top, name))
		return err == nil
	}
	// The test for .git/HEAD rules out a linked worktree and a submodule. Their .git is a file, so their settings lie elsewhere.
	if slices.ContainsFunc(files, isElsewhere) || top != searchStart(".") || !has(".git/HEAD") || has(".git/info/sparse-checkout") || has(".gitmodules") {
		return "", false
	}
	return top, true
}

// Remotes returns the URLs of the repository's remotes. They may hold credentials.
func (t *Tree) Remotes() []string {
	if r := t.work.mainRepository(); r != nil {
		return r.remotes()
	}
	return nil
}

// mainRepository returns a work tree's repository, or nil.
func (t *Tree) mainRepository() *repository {
	t.askGit()
	return t.main
}

func (t *Tree) addRepositories() {
	searched := map[string]bool{}
	for _, path := range t.paths {
		start := searchStart(path)
		if path == workspace.Stdin || searched[start] {
			continue
		}
		if top := t.outermost(start); !searched[top] {
			searched[top] = true
			t.addRepository(path, top)
		}
		searched[start] = true
	}
}

// searchStart returns the nearest folder at or above a path that has a .git, so that git is asked once for
// many files. Failing that, it returns the root of the file system.
func searchStart(path string) string {
	dir := workspace.Resolve(path)
	for !isCheckedOut(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

// outermost returns the top of the repository whose revisions the user means. If top is a submodule of the repository that
// holds the working directory, that is the outer repository. Otherwise it is top itself.
func (t *Tree) outermost(top string) string {
	for own := searchStart(t.here); top != own && workspace.Contains(own, top); {
		parent := searchStart(filepath.Dir(top))
		if !isCheckedOut(parent) {
			break
		}
		if listed, _ := git(t.ctx, parent, "--literal-pathspecs", "ls-files", "--stage", "--", top); !strings.HasPrefix(listed, modeSubmodule) {
			break
		}
		top = parent
	}
	return top
}

func (t *Tree) addRepository(path, start string) {
	r, err := t.readWorkTree(path, start)
	if errors.As(err, new(refusal)) {
		t.mutex.Lock()
		t.notes[Note{path, noteWithoutGit + err.Error()}] = true
		t.mutex.Unlock()
	}
	if t.main != nil || t.missing != nil {
		return
	}
	if t.main, t.missing = r, err; err == nil && t.Top == "" {
		t.Top = r.dir
	}
}

func (t *Tree) readWorkTree(path, start string) (*repository, error) {
	notFound := fmt.Errorf("%s is not in a Git repository, which --base needs; run it in one, or compare two folders", path)
	if !isCheckedOut(start) {
		return nil, notFound
	}
	r, err := t.open(start, "")
	if err == nil && workspace.Resolve(r.top) != start {
		r, err = t.open(workspace.Resolve(r.top), "")
	}
	if said, refused := errors.AsType[refusal](err); refused && strings.Contains(string(said), "not a git repository") {
		return nil, notFound
	} else if err != nil {
		return nil, err
	}
	folder, err := t.readIndex(r)
	if err != nil {
		return nil, err
	}
	t.mount(r.dir, folder)
	return r, nil
}

// readIndex returns a tree of the index entries that the disk may lack. Those are submodules, and files outside a sparse
// checkout.
func (t *Tree) readIndex(r *repository) (*entry, error) {
	var listing string
	if !t.skipsIndex {
		var err error
		if listing, err = r.git("ls-files", "-z", "--stage", "-t"); err != nil {
			return nil, err
		}
	}
	t.checkedOut = append(t.checkedOut, r)
	top := newFolder(r)
	for _, record := range records(listing) {
		header, name, _ := strings.Cut(record, "\t")
		words := strings.Fields(header) // the status, mode, ID and stage
		if len(words) != 4 || words[0] != "S" && words[1] != modeSubmodule {
			continue
		}
		e, isSparse := t.newEntry(r, words[1], words[2], name, ""), words[0] == "S"
		if e.submodule != nil {
			if e = t.placeSubmodule(e, isSparse); e == nil {
				continue
			}
		}
		t.isPartial = t.isPartial || e.mode != modeFolder
		top.add(name, e)
	}
	return top, nil
}

// placeSubmodule returns the entry from which a submodule's missing files are read, or nil if the submodule is read from
// the disk alone.
func (t *Tree) placeSubmodule(e *entry, isSparse bool) *entry {
	dir := e.workPath()
	if !isCheckedOut(dir) {
		if files, err := os.ReadDir(dir); len(files) > 0 || err != nil && !isSparse {
			return nil
		}
		t.submodules[dir] = e.id
		return e
	}
	r, err := t.open(dir, "")
	if err != nil || workspace.Resolve(dir) != dir {
		return nil
	}
	// Errors are ignored here. A submodule with no HEAD or no index still has its files read from the disk.
	if t.submodules[dir], _ = r.git("rev-parse", "HEAD"); t.submodules[dir] != e.id {
		t.stale[dir] = e.id
	}
	top, _ := t.readIndex(r)
	return top
}
