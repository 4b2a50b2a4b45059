package config

import (
	"errors"
	"path/filepath"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/workspace"
)

// Find returns the folder of the nearest config file at or above start, which must have its symbolic links resolved. The
// search ends at top, the top of the repository. If top is "", it ends at the first folder that has a .git.
func Find(files *workspace.Workspace, start, top string) (dir string, found bool) {
	for dir = start; ; dir = filepath.Dir(dir) {
		if _, err := files.Files().Stat(filepath.Join(dir, source.ConfigFile)); err == nil || errors.Is(err, workspace.ErrBrokenLink) {
			return dir, true
		}
		if dir == top || dir == filepath.Dir(dir) || top == "" && files.Has(filepath.Join(dir, ".git")) {
			return dir, false
		}
	}
}

// Read reads and checks a config file. The error has every problem in it.
func Read(files *workspace.Workspace, path string) (*Config, error) {
	data, fault := files.Read(workspace.Entry{Path: path, Named: true})
	if fault != nil {
		return nil, fault
	}
	c := &Config{File: files.Name(path), Dir: files.Resolve(filepath.Dir(path))}
	documents, err := manifest.ParseDocuments(c.File, data)
	switch {
	case err != nil:
		return nil, err
	case len(documents) == 0:
		return c, nil
	case len(documents) > 1:
		return nil, diag.ErrorAt(documents[1].Root().Position(), "the config file has a second document; remove the --- above it")
	}
	return c, krm.Decode(documents[0].Root(), c, c.validate)
}
