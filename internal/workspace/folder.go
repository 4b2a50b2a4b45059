package workspace

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
)

// Folder is a folder and its content.
type Folder struct {
	Path string
	// Resolved is the absolute path with its links followed.
	Resolved string
	// Children holds the entries that Git does not ignore, and Ignored holds the rest. Both are in name order.
	Children, Ignored []Child
}

// Child is a file, folder or link in a folder.
type Child struct {
	Name, Path string
	// Resolved is the absolute path with its links followed.
	Resolved string
	// IsFolder is set for a link to a folder too.
	IsFolder, IsLink bool
}

// Open lists a folder.
func (w *Workspace) Open(path string) (*Folder, *diag.Diagnostic) {
	return w.Enter(Child{Path: path, Resolved: w.Resolve(path)})
}

// Enter is like Open for a child of a folder that is already open. It need not resolve the path again.
func (w *Workspace) Enter(child Child) (*Folder, *diag.Diagnostic) {
	entries, err := w.Files().ReadDir(child.Path)
	if err != nil {
		return nil, w.Unreadable(child.Path, err)
	}
	folder := &Folder{Path: child.Path, Resolved: child.Resolved, Children: make([]Child, 0, len(entries))}
	for _, entry := range entries {
		if entry.Ignored {
			folder.Ignored = append(folder.Ignored, w.describe(folder, entry))
		} else {
			folder.Children = append(folder.Children, w.describe(folder, entry))
		}
	}
	return folder, nil
}

func (w *Workspace) describe(f *Folder, entry DirEntry) Child {
	child := Child{
		Name: entry.Name, Path: filepath.Join(f.Path, entry.Name), Resolved: filepath.Join(f.Resolved, entry.Name),
		IsFolder: entry.Type.IsDir(), IsLink: entry.Type&fs.ModeSymlink != 0,
	}
	if child.IsLink {
		child.IsFolder, child.Resolved = IsFolder(w.Files(), child.Path), w.Resolve(child.Path)
	}
	return child
}

// HasFile reports whether the folder holds a file of one of the names.
func (f *Folder) HasFile(names ...string) bool {
	return slices.ContainsFunc(f.Children, func(c Child) bool { return !c.IsFolder && slices.Contains(names, c.Name) })
}

// IsHidden reports whether the name starts with a dot.
func (c Child) IsHidden() bool { return IsHidden(c.Name) }

// IsHidden reports whether the last name in a path starts with a dot.
func IsHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

// MayBeManifest reports whether the child is a YAML or JSON file. The resource forks of macOS (._a.yaml) and
// the lock files of Emacs (.#a.yaml) are not, despite their names.
func (c Child) MayBeManifest() bool {
	if c.IsFolder || strings.HasPrefix(c.Name, "._") || strings.HasPrefix(c.Name, ".#") {
		return false
	}
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(c.Name)))
}
