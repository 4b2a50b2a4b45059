package source

import (
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

// SourceFiles returns each file that was read, and each new file that a step has put an object in. Each file comes with
// the objects that it should now hold, including local config. Call it on an outcome of [Render] with ForEdit set.
func (o *Outcome) SourceFiles() []workspace.SourceFile {
	var files []workspace.SourceFile
	for _, r := range o.rendered {
		files = append(files, r.sourceFiles()...)
	}
	return files
}

func (r *rendering) sourceFiles() []workspace.SourceFile {
	byFile := map[string][]*manifest.Object{}
	var added []inputFile
	for _, object := range r.objects {
		name := filepath.ToSlash(object.File())
		if r.byName[name] == nil && byFile[name] == nil {
			added = append(added, r.newSource(name))
		}
		byFile[name] = append(byFile[name], object)
	}
	var files []workspace.SourceFile
	for i, s := range slices.Concat(r.sources, added) {
		files = append(files, workspace.SourceFile{
			Path: s.Path, Resolved: s.resolved, Root: s.root,
			File: s.file, Objects: byFile[s.file.Path], IsNew: i >= len(r.sources),
		})
	}
	return files
}

func (b *Builder) refuseEdit(unit Unit) error {
	return b.files.Errorf(unit.Dir, "a kustomization's result is built, and has no source files to edit; use --output DIR, or print it")
}

// newSource describes a new file that a step has put an object in.
func (r *rendering) newSource(name string) inputFile {
	// Rel cannot fail here, since a step's new file is always under the unit's folder.
	path, _ := filepath.Rel(r.files.Name(r.unit.Dir), name)
	path = filepath.Join(r.unit.Dir, path)
	return inputFile{Entry: entryOf(path), resolved: r.files.Resolve(path), root: r.files.Resolve(r.unit.Dir), file: &manifest.File{Path: name}}
}
