package scan

import (
	"path"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/workspace"
)

// anchor sets the Anchor of each finding whose position is a folder or a fetched file, since CI can annotate only the user's own files.
// For a fetched chart or base, the anchor is the nearest object or file that asks for it.
func (o *Outcome) anchor(b *source.Builder, unit *graph.Node) {
	for i := range o.Findings {
		f := &o.Findings[i]
		at, found := ownPlace(b, f.Position)
		for n := unit; n != nil && !found; n = n.Parent {
			at, found = ownPlace(b, n.Position())
		}
		if at != f.Position {
			f.Anchor = at
		}
	}
}

// ownPlace returns the given position if it is in one of the user's files. For a folder, it returns the folder's
// kustomization, Kptfile or Chart.yaml.
func ownPlace(b *source.Builder, at diag.Position) (own diag.Position, found bool) {
	files := b.Workspace()
	info, fault := files.Stat(files.PathOf(at.File))
	isCached := b.CacheDir != "" && workspace.Contains(files.Resolve(b.CacheDir), files.Resolve(files.PathOf(at.File)))
	switch {
	case at.File == "" || fault != nil || isCached:
		return diag.Position{}, false
	case !info.IsDir():
		return at, true
	}
	for _, name := range append(konfig.RecognizedKustomizationFileNames(), string(source.Package), helm.ChartFile) {
		if file := path.Join(at.File, name); files.Has(files.PathOf(file)) {
			return diag.Position{File: file}, true
		}
	}
	return diag.Position{}, false
}
