package kustomizeplugin

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/krm"
)

// publicMode lets everyone read and run the files, since kustomize may run as a different user than the installer.
const publicMode fs.FileMode = 0o755

// Install copies a program into kustomize's plugin home, once for each apiVersion, and links each function's kind to
// the copy. The links are relative, so the folder can be mounted anywhere. Each file is replaced atomically, so a build
// that is under way is not disturbed. Install returns the folders that hold the plugins.
func Install(home, program, name string, catalog krm.Catalog) (dirs []string, err error) {
	content, err := os.ReadFile(program)
	if err != nil {
		return nil, err
	}
	// The copy shares a folder with one subfolder for each kind, so its name must differ from every kind. No kind has a
	// dash, so adding "-program" is enough.
	if slices.ContainsFunc(catalog, func(f *krm.Function) bool { return strings.EqualFold(f.Kind(), name) }) {
		name += "-program"
	}
	copyProgram := func(path string) error { return os.WriteFile(path, content, publicMode) }
	link := func(path string) error { return os.Symlink(filepath.Join("..", name), path) }
	for _, function := range catalog {
		dir := filepath.Join(home, filepath.FromSlash(function.APIVersion()))
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
			if err := replace(filepath.Join(dir, name), copyProgram); err != nil {
				return nil, err
			}
		}
		if err := replace(filepath.Join(dir, strings.ToLower(function.Kind()), function.Kind()), link); err != nil {
			return nil, err
		}
	}
	return dirs, nil
}

// replace calls create to make a file in a temporary folder next to path, and then renames the file to path.
func replace(path string, create func(path string) error) (err error) {
	if err := os.MkdirAll(filepath.Dir(path), publicMode); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".install-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	pending := filepath.Join(scratch, filepath.Base(path))
	if err := create(pending); err != nil {
		return err
	}
	return os.Rename(pending, path)
}
