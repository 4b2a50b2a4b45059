package source

import (
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/kpt"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
)

// folderWalk collects what is found under a plain folder, which is a folder with no Kptfile or kustomization of its own.
type folderWalk struct {
	root string
	// loose are the files that are in no package's or kustomization's folder.
	loose []inputFile
	// beside are the files in or under a kustomization's folder, whether or not the kustomization lists them.
	beside []inputFile
	// folders are the folders that have a Kptfile or a kustomization.
	folders []*workspace.Folder
	faults  []*diag.Diagnostic
}

const (
	noteExcluded     = "skipped, as it is excluded"
	noteHelmChart    = "skipped, as it is a Helm chart; pipe the output of helm template to kascade"
	noteLinkedFolder = "skipped, as it is a link to a folder; name it as a path to have it read"
)

func (d *discovery) walk(s *folderWalk, folder *workspace.Folder, inKustomization bool) {
	switch {
	case kustomize.IsIn(folder):
		s.folders, inKustomization = append(s.folders, folder), true
	case folder.HasFile(kpt.Name):
		s.folders = append(s.folders, folder)
		return
	case d.isChart(folder):
		d.addChart(folder)
		d.walkBesideChart(s, folder)
		return
	}
	isTest := folder.Resolved != s.root && holdsTest(folder)
	for _, child := range folder.Children {
		file := inputFile{Entry: entryOf(child.Path), resolved: child.Resolved, root: s.root, isTestData: isTest}
		switch {
		case d.unread[child.Resolved] || d.excludes(child) || child.IsFolder && child.IsHidden():
		case child.IsFolder && child.IsLink:
			d.note(child.Path, noteLinkedFolder)
		case child.IsFolder:
			if inner, fault := d.files.Enter(child); fault != nil {
				s.faults = append(s.faults, fault)
			} else {
				d.walk(s, inner, inKustomization)
			}
		case child.MayBeManifest() && inKustomization:
			s.beside = append(s.beside, file)
		case child.MayBeManifest():
			s.loose = append(s.loose, file)
		}
	}
}

// walkBesideChart finds the kustomizations and packages in a chart's subfolders. It skips Helm's own folders: templates,
// charts and crds.
func (d *discovery) walkBesideChart(s *folderWalk, chart *workspace.Folder) {
	for _, child := range chart.Children {
		if !d.FollowDeployers || !child.IsFolder || child.IsLink || child.IsHidden() || d.excludes(child) ||
			slices.Contains([]string{"templates", "charts", "crds"}, child.Name) {
			continue
		}
		if inner, fault := d.files.Enter(child); fault == nil { // the chart's own build reports a folder that cannot be read
			beside := &folderWalk{root: s.root}
			d.walk(beside, inner, false)
			s.folders = append(s.folders, beside.folders...)
		}
	}
}

// isChart reports whether a folder is a Helm chart. A Chart.yaml alone does not prove that, since a Kubernetes manifest
// may have the same name.
func (d *discovery) isChart(folder *workspace.Folder) bool {
	if !helm.IsChart(folder) {
		return false
	}
	if folder.HasFile("values.yaml") || hasFolder(folder, "templates", "charts") {
		return true
	}
	// A Chart.yaml that cannot be read counts as a manifest, so its error is reported when the manifests are loaded.
	documents, _ := readDocuments(d.files, entryOf(filepath.Join(folder.Path, helm.ChartFile)))
	return len(documents) == 1 && documents[0].GroupKind().Kind == ""
}

func hasFolder(folder *workspace.Folder, names ...string) bool {
	return slices.ContainsFunc(folder.Children, func(c workspace.Child) bool { return c.IsFolder && slices.Contains(names, c.Name) })
}

func (d *discovery) addPlainFolder(folder *workspace.Folder) {
	s := &folderWalk{root: folder.Resolved}
	d.walk(s, folder, false)
	used := d.addNested(s)
	// A chart that a kustomization renders gets no unit of its own.
	d.units = slices.DeleteFunc(d.units, func(unit *Unit) bool { return unit.IsGuess && used[d.files.Resolve(unit.Dir)] })
	d.learnToolingAbove(folder.Resolved)
	loose := slices.DeleteFunc(s.loose, func(file inputFile) bool { return used[file.resolved] || d.skipsPatch(file) })
	d.findPatchesBeside(loose, s.folders)
	if len(loose)+len(s.faults) > 0 {
		unit := d.addUnit(Plain, folder, false)
		unit.sources, unit.faults = loose, s.faults
	}
}
