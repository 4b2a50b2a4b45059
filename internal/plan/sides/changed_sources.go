package sides

import (
	"path/filepath"
	"regexp"
	"slices"

	"github.com/fluxcd/pkg/sourceignore"

	"github.com/kascade/kascade/internal/distinct"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/workspace"
)

// changedSource is a changed file that is not read as a manifest, but that objects may be made from, such as a Helm values
// file. earlier and later are its resolved paths on the two sides.
type changedSource struct {
	earlier, later string
	// besideChart is set if the file is in a chart's folder and may hold values for it. It is the path of that Chart.yaml.
	besideChart string
	// isHidden is set if the file is in a hidden folder below the named path, where discovery does not look.
	isHidden bool
	// isIgnoreList is set for a .sourceignore file, which decides what Flux takes from the repository.
	isIgnoreList bool
	// isScript is set for a script or a workflow in which the change edits a line that deploys.
	isScript bool
}

func (c *comparison) sourceAt(later string) changedSource {
	return changedSource{earlier: c.difference.Translate(later), later: later}
}

// changedSources walks the named paths on both sides at once, and returns the changed files that manifests are made from.
func (c *comparison) changedSources() (found []changedSource) {
	var walk func(dir, top, chart string)
	walk = func(dir, top, chart string) {
		entries := c.entriesOf(dir)
		if slices.ContainsFunc(entries, func(entry workspace.DirEntry) bool { return entry.Name == helm.ChartFile }) {
			chart = dir
		}
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name)
			if entry.Type.IsDir() {
				switch {
				case c.after.graph.Builder.Skips(path, true):
				case workspace.IsHidden(path): // A folder such as .github is no part of the chart that it lies in.
					walk(path, top, "")
				default:
					walk(path, top, chart)
				}
			} else if file, isSource := c.classify(path, top, chart); isSource && !c.after.graph.Builder.Skips(path, false) {
				if file.isHidden = isInHiddenFolder(path, top); c.isEdited(path) {
					found = append(found, file)
				}
				found = append(found, c.changedImportsOf(path)...)
			}
		}
	}
	for _, path := range c.after.paths {
		if top := c.after.files().Resolve(path); !c.after.graph.Builder.Skips(top, true) {
			walk(top, top, "")
		}
	}
	return c.withoutRenamedScripts(distinct.By(found, func(file changedSource) string { return file.later }))
}

var jsonnetImport = regexp.MustCompile(`\bimport(?:str|bin)?\s*['"]([^'"]+)['"]`)

// changedImportsOf returns the changed files that a Jsonnet file imports. Jsonnet can import any file, even a run.sh, so
// [comparison.classify] cannot recognise these files by their names. For a file that is not Jsonnet, the result is empty.
func (c *comparison) changedImportsOf(path string) (imported []changedSource) {
	if extension := filepath.Ext(path); extension != ".jsonnet" && extension != ".libsonnet" {
		return nil
	}
	data, _ := c.after.files().Read(workspace.Entry{Path: path}) // a file that is gone imports nothing
	for _, match := range jsonnetImport.FindAllSubmatch(data, -1) {
		target := filepath.Join(filepath.Dir(path), string(match[1]))
		if workspace.Contains(c.after.graph.Builder.ResolvedTop(), target) && !c.after.graph.Builder.Skips(target, false) && c.isEdited(target) {
			imported = append(imported, c.sourceAt(target))
		}
	}
	return imported
}

const gitLabPipeline = ".gitlab-ci.yml"

// entriesOf lists the entries that a folder has on either side. It leaves out symbolic links, the entries that Git
// ignores, and hidden files other than Flux's .sourceignore and GitLab's pipeline.
func (c *comparison) entriesOf(dir string) []workspace.DirEntry {
	return slices.DeleteFunc(c.difference.Entries(dir), func(entry workspace.DirEntry) bool {
		isHidden := workspace.IsHidden(entry.Name) && entry.Name != sourceignore.IgnoreFile && entry.Name != gitLabPipeline
		return entry.Ignored || entry.Name == ".git" || !entry.Type.IsDir() && (isHidden || !entry.Type.IsRegular())
	})
}
