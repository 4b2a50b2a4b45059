package argocd

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/workspace"
)

// skipMarker makes Argo CD pass over a file that has it anywhere in its text.
const skipMarker = "+argocd:skip-file-rendering"

// MakesChart reports whether a file makes Argo CD take its folder for a Helm chart. Any name that ends in Chart.yaml does.
func MakesChart(file workspace.Child) bool {
	return !file.IsFolder && strings.HasSuffix(file.Name, helm.ChartFile)
}

// IsManifestName reports whether a name has an extension that Argo CD reads. Letter case counts, so a.YAML does not.
func IsManifestName(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, filepath.Ext(name))
}

// Walk finds the files of a Directory source, which is a folder of plain manifests.
type Walk struct {
	Files *workspace.Workspace
	// Include and Exclude may be nil. They match a file's path relative to the folder being walked, and Exclude wins.
	Include, Exclude glob.Glob
	// Enters reports whether to walk into a subfolder. Reads reports whether to read a file with a given name.
	Enters func(folder workspace.Child) bool
	Reads  func(name string) bool
	// IsDead is called for a symbolic link whose target is missing here. It reports whether the target is missing for Argo
	// CD too. If so, the walk skips the link, as Argo CD does.
	IsDead func(link workspace.Child) bool
	// Found is called with each file and its text in UTF-8, in Argo CD's order. Failed is called for each file or folder
	// that cannot be read.
	Found  func(file workspace.Child, text []byte)
	Failed func(fault *diag.Diagnostic)
}

// Run walks a folder.
func (w Walk) Run(folder *workspace.Folder) { w.visit(folder.Path, folder) }

func (w Walk) visit(root string, folder *workspace.Folder) {
	for _, child := range folder.Children {
		switch {
		case !child.IsFolder:
			w.read(root, child)
		case child.IsLink || !w.Enters(child):
			// Argo CD follows no link to a folder.
		default:
			if subfolder, fault := w.Files.Enter(child); fault != nil {
				w.Failed(fault)
			} else {
				w.visit(root, subfolder)
			}
		}
	}
}

func (w Walk) read(root string, file workspace.Child) {
	relative, _ := workspace.Within(root, file.Path)
	if !w.Reads(file.Name) || w.Exclude != nil && w.Exclude.Match(relative) || w.Include != nil && !w.Include.Match(relative) {
		return
	}
	if _, err := w.Files.Files().Stat(file.Path); errors.Is(err, fs.ErrNotExist) && w.IsDead(file) {
		return
	}
	data, fault := w.Files.Read(workspace.Entry{Path: file.Path})
	if fault != nil {
		w.Failed(fault)
	} else if text := manifest.ToUTF8(data); !bytes.Contains(text, []byte(skipMarker)) {
		w.Found(file, text)
	}
}
