package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/workspace"
)

// maxLinks is how many links Linux follows in one path.
const maxLinks = 40

// place is what a tree has at a resolved path. A folder of a work tree can be both in Git and on the disk.
type place struct {
	path     string
	fileType fs.FileMode
	entry    *entry
	// onDisk is the file on the disk that this path is read from. It is "" if the path is read from Git.
	onDisk string
}

// walk follows a path as the operating system would if the tree were checked out.
func (t *Tree) walk(path string) (place, error) {
	t.work.askGit()
	if !filepath.IsAbs(path) {
		// filepath.Join would shorten "link/.." without looking where the link leads.
		path = t.here + string(filepath.Separator) + path
	}
	links := 0
	trail, err := t.follow(nil, path, &links)
	if err != nil {
		return place{}, err
	}
	return trail[len(trail)-1], nil
}

// follow walks a path, starting at the last folder of trail. A trail lists each place from the root of the file system
// down. follow returns the trail that leads to the end of the path.
func (t *Tree) follow(trail []place, path string, links *int) ([]place, error) {
	if volume := filepath.VolumeName(path); filepath.IsAbs(path) {
		root := volume + string(filepath.Separator)
		trail, path = []place{t.mounted(root, t.mounts[root])}, path[len(volume):]
	}
	for name := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		folder := trail[len(trail)-1]
		switch {
		case !folder.fileType.IsDir():
			return nil, syscall.ENOTDIR
		case name == "" || name == ".":
			continue
		case name == "..":
			trail = trail[:max(1, len(trail)-1)]
			continue
		}
		next, err := t.step(folder, name)
		if err == nil && next.fileType == fs.ModeSymlink {
			trail, err = t.followLink(trail, next, links)
		} else {
			trail = append(trail, next)
		}
		if err != nil {
			return nil, err
		}
	}
	return trail, nil
}

func (t *Tree) followLink(trail []place, link place, links *int) ([]place, error) {
	if *links++; *links > maxLinks {
		return nil, workspace.ErrBrokenLink
	}
	var target string
	var err error
	if link.onDisk != "" {
		target, err = os.Readlink(link.onDisk)
	} else {
		target, err = link.entry.readLink()
	}
	if err == nil {
		trail, err = t.follow(trail, target, links)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		err = workspace.ErrBrokenLink
	}
	return trail, err
}

// mounted returns the place of a repository's top or, if top is nil, of a folder above one.
func (t *Tree) mounted(path string, top *entry) place {
	p := place{path: path, fileType: fs.ModeDir, entry: top}
	if top == nil || t == t.work {
		p.onDisk = path
	}
	return p
}

// step looks a name up in a folder, and does not follow a link.
func (t *Tree) step(folder place, name string) (place, error) {
	p := place{path: strings.TrimSuffix(folder.path, string(filepath.Separator)) + string(filepath.Separator) + name}
	top, isMounted := t.mounts[p.path]
	if top != nil || isMounted && folder.entry == nil {
		return t.mounted(p.path, top), nil
	}
	stored, reason := t.enter(folder)
	if stored != nil {
		p.entry = stored.child(name)
	}
	for _, path := range t.diskPaths(p) {
		info, err := os.Lstat(path)
		if err == nil {
			p.onDisk, p.fileType = path, info.Mode().Type()
			return p, nil
		} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return p, errors.Unwrap(err)
		}
	}
	switch {
	case p.entry != nil:
		p.fileType = p.entry.fileType()
		return p, nil
	case reason != "" && name != ".git":
		return p, diag.UnavailableAt(diag.Position{}, "%s", reason).OfVersion(folder.entry.id)
	}
	return p, syscall.ENOENT
}

// diskPaths returns the files on the disk that a path may be read from. A work tree always tries the disk first. A
// revision uses the disk only for a path that its commit lacks.
func (t *Tree) diskPaths(p place) (paths []string) {
	switch {
	case t == t.work:
		return []string{p.path}
	case p.entry != nil:
		return nil
	case !workspace.Contains(t.Top, p.path):
		return []string{p.path}
	case t.isExported(): // a program may have written it
		paths = append(paths, p.path)
	}
	if path := t.workPath(p.path); filepath.Base(path) == ".git" || t.ignored().rootOf(path) != "" {
		paths = append(paths, path)
	}
	return paths
}
