package graph

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/kustomize"
)

// splitPlain splits a unit of plain manifests. Each folder with Flux or Argo CD objects becomes a unit of its own, since
// such a folder often stands for one cluster.
func (g *Graph) splitPlain(whole *Node) []*Node {
	whole.files = g.Builder.FilesOf(whole.Unit)
	folders := map[string]bool{}
	for _, object := range g.deployersIn(whole, nil) {
		folders[filepath.Dir(object.File())] = true
	}
	if len(folders) == 0 || whole.Build().Err != nil {
		return []*Node{whole}
	}
	var parts []*Node
	if rest := g.only(whole, func(file source.File) bool { return !folders[filepath.Dir(file.Name)] }); rest != nil {
		parts = append(parts, rest)
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		if part := g.only(whole, func(file source.File) bool { return filepath.Dir(file.Name) == folder }); part != nil {
			part.Name = filepath.ToSlash(folder)
			part.Key = g.keyOfFolder(part.Name)
			if _, isTaken := kustomize.FileIn(g.Builder.Workspace().Files(), g.Builder.Workspace().PathOf(part.Name)); isTaken {
				// The user has named files that lie beside a kustomization, which has the folder's key.
				part.Key += "/*"
			} else if part.Key == whole.Key && len(parts) > 0 {
				parts[0].Key += "/*"
			}
			parts = append(parts, part)
		}
	}
	return parts
}

// only returns a copy of a unit of plain manifests that has just the files that keep accepts. It returns nil if keep
// rejects them all.
func (g *Graph) only(whole *Node, keep func(source.File) bool) *Node {
	dropped := map[string]bool{}
	files := slices.DeleteFunc(slices.Clone(whole.files), func(file source.File) bool {
		dropped[file.Name] = !keep(file)
		return dropped[file.Name]
	})
	switch len(files) {
	case len(whole.files):
		part := *whole
		part.Root = &part
		return &part
	case 0:
		return nil
	}
	build := &Build{whole.Build().Without(dropped), whole.Build().Err}
	part := &Node{Unit: whole.Unit, Key: whole.Key, files: files, Work: &Work{Survey: whole.Survey, build: build, compute: func() *Build { return build }}}
	part.Root = part
	return part
}

// hasFaultIn reports whether n is a unit of plain manifests that cannot read the file at path. The path starts at the top
// of the repository.
func (g *Graph) hasFaultIn(n *Node, path string) bool {
	return n.Kind == source.Plain && slices.ContainsFunc(n.Build().Unreadable, func(fault *diag.Diagnostic) bool {
		return g.pathOf(fault.File) == path
	})
}

// takesForValues reports whether a unit of plain manifests has passed over one of its files as Helm values.
func (n *Node) takesForValues(file source.File) bool {
	return slices.ContainsFunc(n.Build().Notes, func(note diag.Diagnostic) bool { return note.File == file.Name && source.IsOnValuesFile(note) })
}
