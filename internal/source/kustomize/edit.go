package kustomize

import (
	"encoding/json"
	"path/filepath"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/workspace"
)

// Edit edits a folder's kustomization in memory, as Flux and Argo CD do before they build. It returns the edited file as a
// [workspace.Overlay]. If the folder has no kustomization, edit gets an empty one. Deprecated fields are converted before
// edit is called, so that bases, for example, appear under resources. An empty file is no error here, since edit may fill it.
func Edit(files *workspace.Workspace, dir string, edit func(*types.Kustomization) error) (workspace.Overlay, error) {
	var k file
	path, found := FileIn(files.Files(), dir)
	if found {
		data, fault := files.Read(workspace.Entry{Path: path})
		if fault != nil {
			return nil, fault
		}
		var err error
		if k, err = parseMaybeEmpty(files.Name(path), data); err != nil {
			return nil, err
		}
	} else {
		path = filepath.Join(dir, konfig.DefaultKustomizationFileName())
	}
	if err := edit(&k.Kustomization); err != nil {
		return nil, err
	}
	data, err := json.Marshal(k.Kustomization)
	return workspace.Overlay{path: {Data: data}}, err
}
