package source

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source/kpt"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
)

// Discover returns the units under the paths, in order, and notes about what it skipped. With no paths it searches the
// current folder. The plain manifests under one named folder form one unit. All the files that are named directly,
// including standard input, form another. A folder with no manifests gives no unit.
//
// If a path cannot be read, the error holds a [diag.Diagnostic] for it, and the units of the other paths are still
// returned.
func (b *Builder) Discover(paths []string) ([]Unit, []diag.Diagnostic, error) {
	d := &discovery{Builder: b, seen: map[string]bool{}, searched: map[string]bool{}, tooling: map[string]bool{}}
	var errs []error
	for _, path := range workspace.OrHere(paths) {
		errs = append(errs, d.add(path))
	}
	units := make([]Unit, len(d.units))
	for i, unit := range d.units {
		units[i] = *unit
		units[i].hasSiblings = len(units) > 1
	}
	if len(paths) > 1 {
		d.dropNotesOnReadFiles()
	}
	return units, d.notes, errors.Join(errs...)
}

// dropNotesOnReadFiles removes the note that a file is unlisted and skipped, if the file is read under another path.
func (d *discovery) dropNotesOnReadFiles() {
	if !slices.ContainsFunc(d.notes, IsOnUnlistedFile) {
		return
	}
	isRead := map[string]bool{}
	var readWhole []string
	for _, unit := range d.units {
		switch dir := d.files.Resolve(unit.Dir); {
		case unit.Kind == Kustomization:
			maps.Copy(isRead, d.filesUsedBy(dir))
		case unit.Kind == Package || unit.IsGuess:
			readWhole = append(readWhole, dir)
		}
		for _, file := range unit.sources {
			isRead[file.resolved] = true
		}
	}
	d.notes = slices.DeleteFunc(d.notes, func(note diag.Diagnostic) bool {
		if !IsOnUnlistedFile(note) {
			return false
		}
		path := d.files.Resolve(d.files.PathOf(note.File))
		return isRead[path] || slices.ContainsFunc(readWhole, func(dir string) bool { return workspace.Contains(dir, path) })
	})
}

type discovery struct {
	*Builder
	units []*Unit
	notes []diag.Diagnostic
	// named is the one unit that holds the files which the user named one by one.
	named *Unit
	// seen holds the resolved folders that are units already.
	seen map[string]bool
	// tooling has the files that kustomizations use as patches or configs. searched has the folders that have already been
	// checked for a kustomization that names such files.
	tooling, searched map[string]bool
}

func (d *discovery) add(path string) error {
	if path == workspace.Stdin {
		if err := d.CheckStdin(path); err != nil {
			return err
		}
		d.addFile(inputFile{Entry: workspace.Entry{Path: path, Named: true}, resolved: path})
		return nil
	}
	info, fault := d.files.Stat(path)
	if fault != nil {
		return fault
	}
	path = d.clean(path)
	switch name := filepath.Base(path); {
	case d.Excludes(path, info.IsDir()):
		d.note(path, noteExcluded)
		return nil
	case info.IsDir():
		return d.addFolder(path)
	case name == kpt.Name || isKustomizationFile(name):
		return d.addFolder(filepath.Dir(path))
	}
	file := inputFile{Entry: workspace.Entry{Path: path, Named: true}, resolved: d.files.Resolve(path), root: d.files.Resolve(filepath.Dir(path))}
	if d.learnToolingAbove(file.root); !d.unread[file.resolved] && !d.skipsPatch(file) {
		d.addFile(file)
	}
	return nil
}

func (d *discovery) skipsPatch(file inputFile) bool {
	if d.tooling[file.resolved] {
		d.note(file.Path, notePatch)
	}
	return d.tooling[file.resolved]
}

// clean is like [filepath.Clean]. It returns the resolved path instead if cleaning would change the meaning, as for
// "link/..", or for "./-", which would become standard input.
func (d *discovery) clean(path string) string {
	short := filepath.Clean(path)
	if short == workspace.Stdin || short != path && d.files.Resolve(short) != d.files.Resolve(path) {
		return d.files.Resolve(path)
	}
	return short
}

func (d *discovery) addFile(file inputFile) {
	if d.named == nil {
		d.named = &Unit{Kind: Plain, Name: d.files.Name(file.Path), Dir: filepath.Dir(file.Path)}
		d.units = append(d.units, d.named)
	}
	d.named.sources = append(d.named.sources, file)
}

func (d *discovery) addFolder(path string) error {
	folder, fault := d.files.Open(path)
	switch {
	case fault != nil:
		return fault
	case d.unread[folder.Resolved]:
		return diag.Errorf("%s is both the input and the output; give --output a folder of its own, or use --in-place", d.files.Name(path))
	case kustomize.IsIn(folder):
		d.addUnit(Kustomization, folder, false)
		d.noteUnlistedAtTop(folder)
	case folder.HasFile(kpt.Name):
		d.addUnit(Package, folder, false)
	case d.PlainFiles != nil:
		return d.addChosenFiles(folder)
	default:
		d.addPlainFolder(folder)
	}
	return nil
}

// addChosenFiles makes a unit of the files that [Options.PlainFiles] lists. It leaves out the files of [Options.Pipeline].
func (d *discovery) addChosenFiles(folder *workspace.Folder) error {
	entries, err := d.PlainFiles(folder)
	if err != nil {
		return err
	}
	unit := d.addUnit(Plain, folder, false)
	for _, entry := range entries {
		if resolved := d.files.Resolve(entry.Path); !d.unread[resolved] {
			unit.sources = append(unit.sources, inputFile{Entry: entry, resolved: resolved, root: folder.Resolved})
		}
	}
	return nil
}

// addUnit returns a new unit for a folder. It adds the unit to d.units unless the folder already has a unit there.
func (d *discovery) addUnit(kind Kind, folder *workspace.Folder, nested bool) *Unit {
	unit := &Unit{Kind: kind, Name: d.files.Name(folder.Path), Dir: folder.Path, nested: nested}
	if !d.seen[folder.Resolved] {
		d.seen[folder.Resolved], d.units = true, append(d.units, unit)
	}
	return unit
}

func (d *discovery) note(path, format string, args ...any) { //nolint:unparam // No caller passes args. The parameter stays so that go vet checks each format string.
	d.notes = append(d.notes, diag.Notef(d.files.Name(path), format, args...))
}

func isKustomizationFile(path string) bool {
	return kustomize.IsFileName(filepath.Base(path))
}
