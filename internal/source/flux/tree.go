package flux

import (
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/workspace"
)

// virtualFolder is a folder at the top of a checkout, for the files that exist only in memory.
const virtualFolder = ".kascade-virtual"

// tree gives access to the files of an [artifact]. Its methods take paths from the top of the artifact.
type tree struct {
	// checkout has the artifact's top as its Root.
	checkout deploy.Checkout
	// overlay has the files that were copied in from other places. The files field reads the overlay and the real files
	// together.
	overlay workspace.Overlay
	files   *workspace.Workspace
	// ignore has the patterns of the source's spec.ignore, and sparse has the paths of its spec.sparseCheckout.
	ignore []gitignore.Pattern
	sparse []string
	// only is set for an artifact from an ArtifactGenerator, and lists every file of the artifact. spec.ignore and
	// .sourceignore files are then not used.
	only listing
	// lacking has the entries of a GitRepository's spec.include whose files could not be read.
	lacking []lackingInclude
}

type lackingInclude struct {
	include
	cause error
}

func (t *tree) path(name string) string { return origin{t.checkout, name}.path() }

func (a artifact) treeIn(sources deploy.Sources, checkout deploy.Checkout) *tree {
	return &tree{
		checkout: checkout, files: sources.Files(checkout), overlay: workspace.Overlay{},
		ignore: sourceignore.ReadPatterns(strings.NewReader(a.Ignore), nil), sparse: a.Sparse,
	}
}

// open returns the artifact's files. dir is the folder in the artifact that the caller is going to build.
func (a artifact) open(sources deploy.Sources, dir string) (*tree, error) {
	if a.Copies != nil {
		return a.openGenerated(sources)
	}
	checkout, err := sources.Checkout(a.location(dir))
	if err != nil {
		return nil, err
	}
	t, included := a.treeIn(sources, checkout), listing{}
	if a.Guessed != "" && !t.files.Has(checkout.Dir) {
		return nil, diag.UnavailableAt(diag.Position{}, "%s is not in Git, and this repository has no %s; commit the source, or correct the path", a.Guessed, dir)
	}
	for _, include := range a.Includes {
		if err := include.apply(sources, included); err != nil {
			t.lacking = append(t.lacking, lackingInclude{include, err})
		}
	}
	if err := t.copyIn(sources, included); err != nil {
		return nil, err
	}
	return t, t.checkFolder(dir)
}

func (a artifact) openGenerated(sources deploy.Sources) (*tree, error) {
	files, err := a.list(sources, ".")
	if err != nil {
		return nil, err
	}
	// If the artifact is a plain copy of one real folder, the build reads that folder and nothing is copied. Copying would
	// read every file, and so make the build depend on files that it does not use.
	top, isReal := files.folder()
	if !isReal {
		if top.checkout, err = sources.Checkout(deploy.Location{}); err != nil {
			return nil, err
		}
		top.name = virtualFolder
	}
	t := a.treeIn(sources, top.checkout)
	if t.only, t.checkout.Root = files, top.path(); isReal {
		return t, nil
	}
	return t, t.copyIn(sources, files)
}

// copyIn reads files into the overlay.
func (t *tree) copyIn(sources deploy.Sources, files listing) error {
	size := 0
	for _, name := range files.names() {
		file, err := readMerged(sources, files[name])
		if err != nil {
			return err
		}
		if size += len(file.Data); size > maxCopiedBytes {
			return diag.UnavailableAt(diag.Position{}, "the artifact's copied files pass the limit of %d MiB; copy fewer", maxCopiedBytes>>20)
		}
		t.overlay[t.path(name)] = file
	}
	t.files = t.files.Over(t.overlay.Over(t.files.Files()))
	return nil
}

const maxCopiedBytes = 256 << 20

func readMerged(sources deploy.Sources, origins []origin) (file workspace.VirtualFile, err error) {
	merged := manifest.NewMap()
	for _, from := range origins {
		files := sources.Files(from.checkout)
		data, fault := files.Read(workspace.Entry{Path: from.path()})
		if fault != nil {
			return file, fault
		}
		if file = (workspace.VirtualFile{Data: data, Origin: from.path()}); len(origins) == 1 {
			return file, nil
		}
		trees, err := mapsIn(files.Name(from.path()), data)
		if err != nil {
			return file, err
		}
		for _, tree := range trees {
			merged = mergeMaps(merged, tree)
		}
	}
	file.Data = merged.JSON()
	return file, nil
}

// mapsIn parses YAML whose documents Flux merges. As Flux does, it skips a null document, and refuses a list or a scalar.
func mapsIn(name string, data []byte) (trees []*manifest.Node, err error) {
	documents, err := new(manifest.Lenient).ParseDocuments(name, data)
	if err != nil {
		return nil, err
	}
	for _, document := range documents {
		if tree := document.Node(); tree.Kind() == manifest.Map {
			trees = append(trees, tree)
		} else if tree.Kind() != manifest.Null {
			return nil, diag.ErrorAt(document.Root().Position(), "this is not a YAML map, so Flux cannot merge it; write it as keys and values")
		}
	}
	return trees, nil
}

// mergeMaps merges two values as Helm does. Two maps are merged key by key, and in every other case over replaces base.
func mergeMaps(base, over *manifest.Node) *manifest.Node {
	if base.Kind() != manifest.Map || over.Kind() != manifest.Map {
		return over
	}
	for key, value := range over.Entries() {
		base = base.With(key, mergeMaps(base.Get(key), value))
	}
	return base
}
