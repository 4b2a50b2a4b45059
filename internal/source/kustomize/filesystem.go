package kustomize

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

// fileSystem is the file system that kustomize builds on. It checks each file that is read, rewrites kustomization files,
// and serves the made-up folder of each [stage]. kustomize reads only through CleanedAbs and ReadFile.
type fileSystem struct {
	filesys.FileSystem
	*build
}

// CleanedAbs resolves a path. kustomize calls it on a folder just before it looks for the kustomization file
// there. The folder is noted, so that ReadFile can tell that file from a resource or data file of the same name.
func (f fileSystem) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if _, isStage := f.stages[path]; isStage {
		return filesys.ConfirmedDir(path), "", nil
	}
	// A kustomization file that is a link is left unresolved. ReadFile recognises the file by its name, and the link's
	// target may have any name.
	if _, inStage := f.stages[dir]; inStage || f.isKustomization(path) {
		return filesys.ConfirmedDir(dir), name, nil
	}
	resolved, info, err := f.find(path)
	switch {
	case err != nil:
		return "", "", err
	case !info.IsDir():
		return filesys.ConfirmedDir(filepath.Dir(resolved)), filepath.Base(resolved), nil
	}
	f.entering = resolved
	return filesys.ConfirmedDir(resolved), "", nil
}

// find resolves a path, and returns what is there. If the file system's error is a message for the user, as for a
// submodule that is not checked out, find also fails the build.
func (b *build) find(path string) (resolved string, info workspace.Info, err error) {
	info, err = b.files.Files().Stat(path)
	if errors.As(err, new(*diag.Diagnostic)) || errors.As(err, new(*diag.Unavailable)) {
		err = b.fail(b.unreadable(b.shown(path), err))
	}
	return b.files.Resolve(path), info, err
}

func (b *build) unreadable(name string, err error) error {
	fault := b.files.Unreadable(name, err)
	fault.File = name
	return fault
}

func (b *build) isKustomization(path string) bool {
	return filepath.Dir(path) == b.entering && IsFileName(filepath.Base(path))
}

func (f fileSystem) ReadFile(path string) ([]byte, error) {
	if s, inStage := f.stages[filepath.Dir(path)]; inStage {
		return f.readStage(s, filepath.Base(path))
	}
	isKustomization := f.isKustomization(path)
	if names := konfig.RecognizedKustomizationFileNames(); isKustomization && filepath.Base(path) == names[len(names)-1] {
		f.entering = ""
	}
	// kustomize tries each path as a file before it tries it as a folder. The next two errors therefore do not fail the
	// build.
	resolved, info, err := f.find(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errFolder}
	}
	data, err := f.read(resolved)
	if err == nil && isKustomization {
		data, err = f.rewrite(path, resolved, data)
	} else if err == nil {
		data, err = f.inspect(f.shown(resolved), data, f.roles[resolved])
	}
	if err != nil {
		return nil, f.fail(err)
	}
	return data, nil
}

// read returns a file's bytes, within the build's limits.
func (b *build) read(resolved string) ([]byte, error) {
	if err := b.ctx.Err(); err != nil {
		return nil, err
	}
	name := b.shown(resolved)
	if err := b.checkConfined(name, resolved); err != nil {
		return nil, err
	}
	_, info, err := b.find(resolved)
	if err != nil {
		return nil, err
	}
	if !info.Type.IsRegular() {
		return nil, diag.ErrorAt(diag.Position{File: name}, notRegular)
	}
	if err := b.count(name, info.Size); err != nil {
		return nil, err
	}
	data, err := b.files.Files().ReadFile(resolved)
	if err != nil {
		return nil, b.unreadable(name, err)
	}
	return data, nil
}

func (b *build) count(name string, size int64) error {
	if b.bytesRead += size; b.bytesRead > manifest.MaxInputBytes {
		return b.fail(manifest.InputTooLarge(name))
	}
	return nil
}

// inspect parses a file before kustomize does, and returns the bytes that kustomize is to get. kustomize itself would hang
// on a YAML alias bomb, and would report other errors with no line number.
func (b *build) inspect(name string, data []byte, r role) ([]byte, error) {
	if r&asSecretData != 0 {
		b.addSecretPairs(string(data))
	}
	switch {
	case r&asManifests != 0:
		file, err := b.parser.ParseFile(name, data)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(file.Objects, lacksName); i >= 0 {
			return nil, diag.ErrorAt(file.Objects[i].Get("metadata").KeyPosition(), "%s has no name, which kustomize needs; set metadata.name", file.Objects[i].GroupKind().Kind)
		}
		b.addSecretsIn(file.Objects)
		b.addSources(file.Objects)
	case r&asYAML != 0:
		documents, err := b.parser.ParseDocuments(name, data)
		if err != nil {
			return nil, err
		}
		b.addSecretsIn(documents)
	default:
		return data, nil
	}
	if r&(asData|asSecretData) != 0 {
		return data, nil
	}
	return manifest.ToUTF8(data), nil
}

func lacksName(object *manifest.Object) bool {
	return object.Node().Get("metadata", "name").Text() == "" && !strings.HasSuffix(object.GroupKind().Kind, "List")
}
