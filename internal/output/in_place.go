// Package output turns rendered objects into changes of files: edits of their sources for --in-place, or the content
// of a folder for --output. Package filewrite then makes those changes.
package output

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/filewrite"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/parallel"
	"github.com/kascade/kascade/internal/workspace"
)

// InPlace returns the changes that write each file's edited objects back to it. An unchanged file is left out.
func InPlace(files []workspace.SourceFile, progress workspace.Progress) ([]filewrite.Change, error) {
	progress.Start("editing", len(files))
	changes, errs := make([]filewrite.Change, len(files)), make([]error, len(files))
	parallel.Each(len(files), func(i int) {
		changes[i], errs[i] = changeOf(files[i])
		progress.Advance(1)
	})
	return slices.DeleteFunc(changes, func(c filewrite.Change) bool { return !c.Edit.Changed() }), errors.Join(errs...)
}

func changeOf(source workspace.SourceFile) (filewrite.Change, error) {
	change, objects := filewrite.Change{Name: source.File.Path, Root: source.Root}, source.Objects
	if source.IsNew {
		change.Action = filewrite.Create
	}
	if source.File.Foreign && len(objects) > 0 {
		return change, change.Errorf("a function put %s in this file, which is not a manifest; make it choose another path", objects[0])
	}
	if len(objects)+len(source.File.Objects) == 0 {
		return change, nil
	}
	var err error
	if change.Edit, err = source.File.Edit(objects); err != nil || !change.Edit.Changed() || source.Path == workspace.Stdin {
		return change, err
	}
	path, inside := workspace.Within(source.Root, source.Resolved)
	if !inside {
		return change, change.Errorf("a link leads from here to outside the package, where nothing is written; render the file where it really is, or exclude its objects")
	}
	change.Path = filepath.FromSlash(path)
	if len(objects) == 0 && mayRemove(source.Path, change.Edit.After) {
		change.Action, change.Edit.After = filewrite.Remove, ""
	}
	return change, nil
}

// mayRemove reports whether a file that has lost all its objects may be deleted, as kpt would do. remains is the text
// that is left. The file stays if that text has another document, or if the file is a link.
func mayRemove(path, remains string) bool {
	documents, err := manifest.ParseDocuments("", []byte(remains))
	_, notLink := os.Readlink(path)
	return err == nil && len(documents) == 0 && notLink != nil
}
