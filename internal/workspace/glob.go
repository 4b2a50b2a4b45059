package workspace

import (
	"path"
	"strings"
)

// Match is a file or folder that a pattern has found.
type Match struct {
	Child
	// Relative is the path from the folder where the search began, with slashes.
	Relative string
}

// Glob returns the files and folders under dir that match a slash-separated pattern. Each segment is as in
// [path.Match], and ** stands for any number of folders. Glob does not enter symbolic links. It skips .git and the
// entries that Git ignores.
func (w *Workspace) Glob(dir, pattern string) (matches []Match) {
	type visit struct {
		relative string
		left     int
	}
	visited := map[visit]bool{}
	var search func(at Match, segments []string)
	search = func(at Match, segments []string) {
		if visited[visit{at.Relative, len(segments)}] {
			return
		}
		visited[visit{at.Relative, len(segments)}] = true
		if len(segments) == 0 {
			matches = append(matches, at)
			return
		}
		segment, rest := segments[0], segments[1:]
		if segment == "**" {
			search(at, rest)
			segment, rest = "*", segments
		}
		for _, child := range w.childrenMatching(at.Child, segment) {
			search(Match{child, path.Join(at.Relative, child.Name)}, rest)
		}
	}
	if _, fault := w.Stat(dir); fault == nil {
		search(Match{Child: Child{Path: dir, Resolved: w.Resolve(dir), IsFolder: true}}, strings.Split(pattern, "/"))
	}
	return matches
}

func (w *Workspace) childrenMatching(parent Child, pattern string) (children []Child) {
	if !parent.IsFolder || parent.IsLink {
		return nil
	}
	folder, fault := w.Enter(parent)
	if fault != nil {
		return nil
	}
	for _, child := range folder.Children {
		if matches, _ := path.Match(pattern, child.Name); matches && child.Name != ".git" {
			children = append(children, child)
		}
	}
	return children
}

// SplitGlob cuts a pattern after its leading folders that have no wildcard: "a/b/*/c" gives "a/b" and "*/c".
func SplitGlob(pattern string) (dir, rest string) {
	if wildcard := strings.IndexAny(pattern, `*?[\`); wildcard >= 0 {
		dir, _ = path.Split(pattern[:wildcard])
	} else {
		dir, _ = path.Split(pattern)
	}
	return strings.TrimSuffix(dir, "/"), pattern[len(dir):]
}
