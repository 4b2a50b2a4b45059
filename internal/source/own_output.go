package source

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

const noteOutput = "skipped, as render --output made it from the manifests beside it"

// dropOwnOutput leaves out a folder that `render --output` wrote, if the manifests that it was made from are in the input
// too. Every object would otherwise be defined twice. An output folder that was made from other manifests is read as
// usual.
func (r *rendering) dropOwnOutput() {
	folders := map[string][]*manifest.Object{}
	for _, s := range r.sources {
		if folder := s.outputFolder(); folder != "" {
			folders[folder] = append(folders[folder], s.file.Objects...)
		}
	}
	if len(folders) == 0 {
		return
	}
	handWritten := map[manifest.ID]bool{}
	for _, s := range r.sources {
		if !s.file.StartsWith(workspace.OutputMark) {
			for _, object := range s.file.Objects {
				handWritten[object.ID()] = true
			}
		}
	}
	maps.DeleteFunc(folders, func(_ string, objects []*manifest.Object) bool { return !mostlyAmong(objects, handWritten) })
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		r.note(folder, noteOutput)
	}
	r.sources = slices.DeleteFunc(r.sources, func(s inputFile) bool { return folders[s.outputFolder()] != nil })
}

// mostlyAmong reports whether more than half of the objects have one of the IDs. Requiring every object to match would
// fail on one stale or renamed object. Requiring a single match would be fooled by a shared Namespace.
func mostlyAmong(objects []*manifest.Object, ids map[manifest.ID]bool) bool {
	shared := 0
	for _, object := range objects {
		if ids[object.ID()] {
			shared++
		}
	}
	return 2*shared > len(objects)
}

// outputFolder returns the folder that `render --output` wrote the file into. It returns "" if the file is not such
// output, or if the user named the file directly.
func (s inputFile) outputFolder() string {
	if s.Named || !s.file.StartsWith(workspace.OutputMark) {
		return ""
	}
	return filepath.Dir(filepath.Dir(s.Path))
}
