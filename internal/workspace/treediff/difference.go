// Package treediff compares two trees of files, such as the work tree and a Git revision. It tells whether
// anything that a build read in one tree is different in the other.
package treediff

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/memo"
	"github.com/kascade/kascade/internal/workspace"
)

// Counterparts pairs a folder of one tree with the corresponding folder of another. Both paths are absolute.
type Counterparts struct{ From, To string }

// Difference tells whether the files that a build read in the tree From are the same in the tree To. It compares only
// the inputs that it is asked about, and caches each answer. Several goroutines may use it at once.
type Difference struct {
	From, To workspace.FS
	// Folders maps the paths of From to those of To. A path is mapped by the first entry whose From folder contains it,
	// or else by the last entry.
	Folders []Counterparts
	// Confine, if set, is the folder of From that builds may not leave, with its links resolved. The content of a path
	// outside it is not compared.
	Confine string

	differs memo.Map[workspace.Input, bool]
}

// Reaches reports whether any of the inputs, which are paths of From, is not the same in To.
func (d *Difference) Reaches(inputs []workspace.Input) bool {
	return slices.ContainsFunc(inputs, d.Differs)
}

// Differs reports whether an input, which is a path of From, is not the same in To.
func (d *Difference) Differs(input workspace.Input) bool {
	return d.differs.Get(input, func() bool {
		from, to := input.Path, d.Translate(input.Path)
		switch aspect := input.Aspect; {
		case aspect == workspace.Presence:
			return d.presenceDiffers(from, to)
		case d.Differs(workspace.Input{Aspect: workspace.Presence, Path: from}):
			return true
		case d.Confine != "" && !workspace.Contains(d.Confine, d.From.Resolve(from)):
			return false
		case aspect == workspace.Content:
			return d.contentDiffers(from, to)
		case aspect == workspace.Listing:
			return d.listingDiffers(from, to)
		default:
			return d.subtreeDiffers(from)
		}
	})
}

// ChangedFiles returns the files at or under an input that were edited, added or removed, as paths of From. For a
// [workspace.Listing] it returns only the files that From lacks. If the build uses a file that From has, that file is
// an input of its own.
func (d *Difference) ChangedFiles(input workspace.Input) (paths []string) {
	if input.Aspect == workspace.Presence || !d.Differs(input) {
		return nil
	}
	if input.Aspect == workspace.Content || input.Aspect == workspace.Subtree && d.isFile(input.Path) {
		return []string{input.Path}
	}
	if input.Aspect == workspace.Subtree {
		for _, part := range d.partsOf(input.Path) {
			if part.Aspect == workspace.Content && d.Differs(part) {
				paths = append(paths, part.Path)
			}
		}
		return paths
	}
	for _, child := range d.childrenOf(input.Path) {
		if _, err := d.From.Stat(child.Path); err != nil {
			paths = append(paths, d.ChangedFiles(child)...)
		}
	}
	return paths
}

// isFile reports whether a path of From is a regular file or, if From lacks it, whether its counterpart in To is one.
func (d *Difference) isFile(path string) bool {
	info, err := d.From.Stat(path)
	if err != nil {
		info, err = d.To.Stat(d.Translate(path))
	}
	return err == nil && info.Type.IsRegular()
}

// Entries lists the names that either tree has in a folder, in name order. If both trees have a name, the entry comes
// from From.
func (d *Difference) Entries(folder string) []workspace.DirEntry {
	// Errors are ignored. One tree may simply lack the folder, and the build itself reports a folder that cannot be
	// read.
	from, _ := d.From.ReadDir(folder)
	to, _ := d.To.ReadDir(d.Translate(folder))
	return workspace.MergeListings(from, to)
}

// HasSamePaths reports whether both trees have each file at the same path, as a work tree and its revision do.
func (d *Difference) HasSamePaths() bool {
	return !slices.ContainsFunc(d.Folders, func(c Counterparts) bool { return c.From != c.To })
}

// Translate returns the path in To that corresponds to a path in From.
func (d *Difference) Translate(path string) string {
	if d.HasSamePaths() {
		return workspace.Absolute(path)
	}
	folders := d.Folders[len(d.Folders)-1]
	if at := slices.IndexFunc(d.Folders, func(c Counterparts) bool { return workspace.Contains(c.From, path) }); at >= 0 {
		folders = d.Folders[at]
	}
	relative, err := filepath.Rel(folders.From, path)
	if err != nil { // The path is on another drive, where both trees would read the same file.
		return path
	}
	return filepath.Join(folders.To, relative)
}

func (d *Difference) presenceDiffers(from, to string) bool {
	a, errA := d.From.Stat(from)
	b, errB := d.To.Stat(to)
	return (errA == nil) != (errB == nil) || a.Type != b.Type || d.Translate(d.From.Resolve(from)) != d.To.Resolve(to)
}

// contentDiffers counts an unreadable file as changed, so that the build runs and reports the error.
func (d *Difference) contentDiffers(from, to string) bool {
	if info, err := d.From.Stat(from); err != nil || !info.Type.IsRegular() {
		return false
	}
	a, errA := d.From.ReadFile(from)
	b, errB := d.To.ReadFile(to)
	if version := absentVersion(errA); version != "" && version == absentVersion(errB) {
		return false
	}
	return errA != nil || errB != nil || !bytes.Equal(a, b)
}

// absentVersion returns the Git object ID of a file whose content is not on this machine, as in a partial clone. It
// returns "" for any other error.
func absentVersion(err error) string {
	if absent, ok := errors.AsType[*diag.Unavailable](err); ok {
		return absent.Version
	}
	return ""
}

func (d *Difference) listingDiffers(from, to string) bool {
	a, errA := d.From.ReadDir(from)
	b, errB := d.To.ReadDir(to)
	return (errA == nil) != (errB == nil) || !slices.Equal(a, b)
}

func (d *Difference) subtreeDiffers(path string) bool {
	return d.Differs(workspace.Input{Aspect: workspace.Content, Path: path}) || d.Reaches(d.partsOf(path))
}

// partsOf returns a Listing input for each folder at or under a path, and a Content input for each file and link. It
// follows a link to a folder, since a program can read files through it. It lists each real folder only once, so links
// that lead in a circle do no harm.
func (d *Difference) partsOf(path string) (parts []workspace.Input) {
	// Linked folders wait in a queue, so that a folder that can also be reached with no link keeps its own name.
	queue, listed := []string{path}, map[string]bool{}
	var list func(folder string)
	list = func(folder string) {
		resolved := d.From.Resolve(folder)
		if listed[resolved] {
			return
		}
		listed[resolved] = true
		parts = append(parts, workspace.Input{Aspect: workspace.Listing, Path: folder})
		for _, child := range d.childrenOf(folder) {
			if child.Aspect == workspace.Subtree {
				list(child.Path)
			} else if parts = append(parts, child); d.leadsToComparedFolder(child.Path) {
				queue = append(queue, child.Path)
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		list(queue[0])
	}
	return parts
}

// leadsToComparedFolder reports whether a path of From leads to a folder inside the compared trees. A link to /usr, for
// example, does not.
func (d *Difference) leadsToComparedFolder(path string) bool {
	if !workspace.IsFolder(d.From, path) {
		return false
	}
	target := d.From.Resolve(path)
	if d.Confine != "" {
		return workspace.Contains(d.Confine, target)
	}
	return slices.ContainsFunc(d.Folders, func(c Counterparts) bool { return workspace.Contains(c.From, target) })
}

// childrenOf returns a Subtree input for each folder in a folder, and a Content input for each file and link.
func (d *Difference) childrenOf(folder string) (children []workspace.Input) {
	for _, entry := range d.Entries(folder) {
		child := workspace.Input{Aspect: workspace.Content, Path: filepath.Join(folder, entry.Name)}
		if entry.Type.IsDir() {
			child.Aspect = workspace.Subtree
		}
		if entry.Name != ".git" {
			children = append(children, child)
		}
	}
	return children
}
