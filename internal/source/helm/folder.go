package helm

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"helm.sh/helm/v4/pkg/ignore"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/workspace"
)

// maxEntries limits the number of files and folders in a chart. Symbolic links can make a small tree list a huge number.
const maxEntries = 50_000

// file is one file of a chart.
type file struct {
	// Name is the path from the chart's folder, with slashes. It is empty if the file is an archive of the whole chart.
	Name string
	// Path is where the file is read from. Shown is the name that messages use for the file.
	Path, Shown string
}

// lister finds the files that Helm would load from a chart's folder.
type lister struct {
	files   *workspace.Workspace
	rules   *ignore.Rules
	found   []file
	entries int
}

// listChart returns the files of a chart, which is a folder or an archive.
func listChart(files *workspace.Workspace, dir string) ([]file, *diag.Diagnostic) {
	info, fault := files.Stat(dir)
	if fault != nil {
		return nil, fault
	}
	if info.Type.IsRegular() {
		return []file{{Path: dir, Shown: files.Name(dir)}}, nil
	}
	if !files.Has(filepath.Join(dir, ChartFile)) {
		return nil, files.Errorf(dir, "this folder has no Chart.yaml; check the path of the chart")
	}
	l := &lister{files: files}
	if l.rules, fault = ignoreRules(files, filepath.Join(dir, ignore.HelmIgnore)); fault != nil {
		return nil, fault
	}
	if fault = l.walk(workspace.Child{Path: dir, Resolved: files.Resolve(dir)}, "", nil); fault != nil {
		return nil, fault
	}
	if !slices.ContainsFunc(l.found, func(f file) bool { return f.Name == ChartFile }) {
		return nil, files.Errorf(filepath.Join(dir, ignore.HelmIgnore),
			"these patterns hide Chart.yaml; remove the one that does, and note that in Helm !pattern hides every file that does not match it")
	}
	return l.found, nil
}

func ignoreRules(files *workspace.Workspace, path string) (*ignore.Rules, *diag.Diagnostic) {
	var data []byte
	if files.Has(path) {
		var fault *diag.Diagnostic
		if data, fault = files.Read(workspace.Entry{Path: path}); fault != nil {
			return nil, fault
		}
	}
	rules, err := ignore.Parse(bytes.NewReader(data))
	if err != nil {
		return nil, files.Errorf(path, "Helm refuses a pattern (%v); rewrite or remove it", err)
	}
	rules.AddDefaults()
	return rules, nil
}

// walk lists a folder, and follows symbolic links as Helm does. above holds the resolved paths of the enclosing folders, so
// that a cycle of links is noticed.
func (l *lister) walk(at workspace.Child, name string, above []string) *diag.Diagnostic {
	if slices.Contains(above, at.Resolved) {
		return l.files.Errorf(at.Path, "the symbolic link leads back to a folder that holds it; remove it, or list it in .helmignore")
	}
	folder, fault := l.files.Enter(at)
	if fault != nil {
		return fault
	}
	for _, child := range chartChildren(folder) {
		childName := path.Join(name, child.Name)
		// The .git folder is not part of any commit or artifact, so Flux and Argo CD never see it.
		if child.Name == ".git" || l.rules.Ignore(childName, entryInfo{isDir: child.IsFolder}) {
			continue
		}
		if l.entries++; l.entries > maxEntries {
			return l.files.Errorf(child.Path, "the chart has more than %d files; list those that it does not need in .helmignore", maxEntries)
		}
		if fault := l.add(child, childName, append(above, at.Resolved)); fault != nil {
			return fault
		}
	}
	return nil
}

// chartChildren returns a folder's children. It includes charts/ and its entries even if Git ignores them, since that is
// where helm dependency build puts the dependencies.
func chartChildren(folder *workspace.Folder) []workspace.Child {
	children := slices.Clone(folder.Children)
	for _, child := range folder.Ignored {
		if child.Name == "charts" || filepath.Base(folder.Resolved) == "charts" {
			children = append(children, child)
		}
	}
	slices.SortFunc(children, func(a, b workspace.Child) int { return cmp.Compare(a.Name, b.Name) })
	return children
}

func (l *lister) add(child workspace.Child, name string, above []string) *diag.Diagnostic {
	if child.IsLink {
		if _, fault := l.files.Stat(child.Path); fault != nil {
			return fault
		}
	}
	if child.IsFolder {
		return l.walk(child, name, above)
	}
	l.found = append(l.found, file{Name: name, Path: child.Path, Shown: l.files.Name(child.Path)})
	return nil
}

// entryInfo is an [fs.FileInfo] that implements only IsDir, the one method that Helm's ignore rules call.
type entryInfo struct {
	fs.FileInfo
	isDir bool
}

func (e entryInfo) IsDir() bool { return e.isDir }
