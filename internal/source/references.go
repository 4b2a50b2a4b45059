package source

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/parallel"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
)

const (
	noteUnlisted  = "skipped, as it lies beside a kustomization that does not list it"
	noteComponent = "skipped, as it is a Component that no kustomization here uses"
	notePatch     = "skipped, as it is a patch or config of a kustomization; name that kustomization's folder"
)

// toolingOf returns the kustomization files in the folders, and the patches, configs and generator inputs that they name.
func (r *rendering) toolingOf(folders []*workspace.Folder) map[string]bool {
	tooling := map[string]bool{}
	for _, folder := range folders {
		addTooling(tooling, r.index.Of(folder.Resolved))
		inputs, _ := r.index.Predict(folder.Resolved, kustomize.Options{})
		r.recorder.AddAll(inputs)
	}
	return tooling
}

func addTooling(tooling map[string]bool, folder *kustomize.Folder) {
	tooling[folder.File] = true
	for _, path := range folder.Tooling {
		tooling[path] = true
	}
}

// learnToolingAbove adds to d.tooling the patches and configs that kustomizations use. It looks in a resolved folder and
// in each folder above, up to the top of the repository.
func (d *discovery) learnToolingAbove(dir string) {
	for ; !d.searched[dir]; dir = filepath.Dir(dir) {
		d.searched[dir] = true
		addTooling(d.tooling, d.index.Of(dir))
		if d.files.Has(filepath.Join(dir, ".git")) {
			return
		}
	}
}

// addNested adds a unit for each package that a walk has found, and for each kustomization that no other one uses. It
// returns the paths that the kustomizations name.
func (d *discovery) addNested(s *folderWalk) (used map[string]bool) {
	used = map[string]bool{}
	parallel.Each(len(s.folders), func(i int) { d.index.Of(s.folders[i].Resolved) })
	refs := make(map[string][]string, len(s.folders))
	for _, folder := range s.folders {
		named := d.index.Of(folder.Resolved)
		refs[folder.Resolved] = slices.Concat(named.Resources, named.Tooling)
		for _, path := range refs[folder.Resolved] {
			used[path] = true
		}
	}
	reached := map[string]bool{}
	for _, folder := range s.folders {
		if !used[folder.Resolved] {
			reach(folder.Resolved, refs, reached)
		}
	}
	for _, folder := range s.folders {
		switch {
		case !kustomize.IsIn(folder):
			d.addUnit(Package, folder, true)
		case used[folder.Resolved] && reached[folder.Resolved]:
		case d.index.Of(folder.Resolved).IsComponent && !used[folder.Resolved]:
			d.note(folder.Path, noteComponent)
		default:
			// Either no other kustomization uses this one, or it is part of a cycle. Its build reports a cycle.
			d.addUnit(Kustomization, folder, true)
			reach(folder.Resolved, refs, reached)
		}
	}
	for _, file := range s.beside {
		if !used[file.resolved] && !isKustomizationFile(file.Path) {
			d.note(file.Path, noteUnlisted)
		}
	}
	return used
}

// noteUnlistedAtTop adds a note for each file that the kustomization at the top of the repository does not use. A user who
// checks the top of a repository means all its manifests.
func (d *discovery) noteUnlistedAtTop(folder *workspace.Folder) {
	if d.FollowDeployers && !d.Repository.IsAssumed && folder.Resolved == d.ResolvedTop() {
		d.noteUnlistedIn(folder, d.filesUsedBy(folder.Resolved))
	}
}

// noteUnlistedIn adds a note for each file in or under a folder that may be a manifest and is not in used. A chart gets
// only one note, on its Chart.yaml.
func (d *discovery) noteUnlistedIn(folder *workspace.Folder, used map[string]bool) {
	isChart := d.isChart(folder)
	for _, child := range folder.Children {
		switch {
		case child.IsHidden() || d.excludes(child) || isChart && child.Name != helm.ChartFile:
		case child.IsFolder && !child.IsLink:
			if inner, fault := d.files.Enter(child); fault == nil { // the build reports an unreadable folder that it needs
				d.noteUnlistedIn(inner, used)
			}
		case !child.IsFolder && child.MayBeManifest() && !used[child.Resolved]:
			d.note(child.Path, noteUnlisted)
		}
	}
}

// filesUsedBy returns the resolved paths of the files that the kustomization in a resolved folder would read.
func (d *discovery) filesUsedBy(dir string) map[string]bool {
	inputs, _ := d.index.Predict(dir, kustomize.Options{RenderCharts: true})
	used := map[string]bool{}
	for _, input := range inputs {
		if input.Aspect == workspace.Content {
			used[d.files.Resolve(input.Path)] = true
		}
	}
	return used
}

// reach marks a path, and all that it refers to directly or through others.
func reach(path string, refs map[string][]string, reached map[string]bool) {
	if !reached[path] {
		reached[path] = true
		for _, next := range refs[path] {
			reach(next, refs, reached)
		}
	}
}

// findPatchesBeside notes, for each loose file, the patches and configs in its folder that some kustomization uses.
func (d *discovery) findPatchesBeside(loose []inputFile, folders []*workspace.Folder) {
	tooling := maps.Clone(d.tooling)
	for _, folder := range folders {
		addTooling(tooling, d.index.Of(folder.Resolved))
	}
	byFolder := map[string][]string{}
	for path := range tooling {
		if (workspace.Child{Name: filepath.Base(path)}).MayBeManifest() && !isKustomizationFile(path) {
			byFolder[filepath.Dir(path)] = append(byFolder[filepath.Dir(path)], path)
		}
	}
	for i, file := range loose {
		loose[i].patches = byFolder[filepath.Dir(file.resolved)]
	}
}
