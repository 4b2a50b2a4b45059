package kustomize

import (
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/workspace"
)

// Folder is what the kustomization in a folder names. Its paths are resolved, and need not exist.
type Folder struct {
	// File is the kustomization file, or "" if the folder has none.
	File        string
	IsComponent bool
	// Resources are the local files and folders under resources. Tooling is all else that is local:
	// components, patches, plugin configs and the inputs of generators.
	Resources, Tooling []string

	dir string
	// content is empty if the file cannot be read, which its build will report.
	content file
	broken  bool
	// bases are the folders that a build enters from here, once for each time.
	bases []string
	// inputs are what a build reads for this kustomization, without its bases.
	inputs []workspace.Input
	// remotes are the references to other hosts.
	remotes      []reference
	remoteCharts []remote.Ref
	// localCharts tell whether each chart's files hold a text.
	localCharts []func(text string) bool
	// configs are those of the plugins that are listed inline or as files.
	configs []*manifest.Object
	// These are set if the build needs the network, a Helm chart or somebody else's function, or takes plugin configs from
	// a folder.
	hasRemote, hasCharts, hasForeignSteps, hasPluginFolders bool
}

type folderReader struct {
	*Folder
	files    *workspace.Workspace
	recorder *workspace.Recorder
	parsed   *Parsed
}

func (r folderReader) read() {
	// A second kustomization file would fail the build.
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		r.recorder.Add(workspace.Presence, filepath.Join(r.dir, name))
	}
	path, found := FileIn(r.recorder, r.dir)
	if r.broken = true; !found {
		return
	}
	r.File = r.files.Resolve(path)
	data, fault := r.files.Read(workspace.Entry{Path: path})
	k := r.parsed.kustomization(data)
	if fault != nil || k == nil {
		// Nothing says which files it was meant to use.
		r.recorder.Add(workspace.Subtree, r.dir)
		return
	}
	r.content, r.broken, r.IsComponent = *k, false, k.Kind == types.ComponentKind
	r.readInputs(inputsOf(k.Kustomization))
	for _, entry := range slices.Concat(k.Generators, k.Transformers, k.Validators) {
		r.readPlugins(entry)
	}
	if r.hasForeignSteps || r.hasPluginFolders {
		// Such steps name files in ways that only they know, most often beside the kustomization.
		r.recorder.Add(workspace.Subtree, r.dir)
	}
}

func (r folderReader) readInputs(in inputs) {
	r.readCharts(in)
	for _, ref := range in.references {
		if ref.isRemote() {
			r.hasRemote, r.remotes = true, append(r.remotes, ref)
			continue
		}
		path := workspace.From(r.dir, ref.target)
		resolved := r.files.Resolve(path)
		switch info, _ := r.files.Stat(path); {
		case !info.IsDir():
			r.recorder.Add(workspace.Content, path)
		case ref.role == asManifests:
			r.bases = append(r.bases, resolved)
		default:
			r.recorder.Add(workspace.Subtree, path)
		}
		if slices.Contains(r.content.Resources, ref.target) {
			r.Resources = append(r.Resources, resolved)
		} else {
			r.Tooling = append(r.Tooling, resolved)
		}
	}
}

// readPlugins passes over configs that it cannot read, which a build will report.
func (r folderReader) readPlugins(entry string) {
	data := []byte(entry)
	if !isInline(entry) {
		path := workspace.From(r.dir, entry)
		if info, _ := r.files.Stat(path); info.IsDir() {
			r.hasPluginFolders = true
			return
		}
		data, _ = r.files.Read(workspace.Entry{Path: path})
	}
	configs := r.parsed.documents(data)
	r.configs = append(r.configs, configs...)
	for _, config := range configs {
		if !isBuiltin(config) {
			r.readForeignStep(config)
		} else if in, err := inputsOfBuiltin(config); err == nil {
			r.readInputs(in)
		}
	}
}

// readForeignStep notes a step that is not kascade's own, and the files outside the folder that its config seems to name.
func (r folderReader) readForeignStep(config *manifest.Object) {
	if config.GroupKind().Group == krm.Group {
		return
	}
	r.hasForeignSteps = true
	for _, path := range workspace.FilesNamedAbove(r.recorder, r.dir, config.Node().JSON()) {
		r.recorder.Add(workspace.Subtree, path)
	}
}

// mayRunPrograms reports whether the kustomization may start a program. A config of kascade's own kinds counts, since it
// may name any image or command.
func (f *Folder) mayRunPrograms() bool {
	return f.hasPluginFolders || slices.ContainsFunc(f.configs, func(c *manifest.Object) bool { return !isBuiltin(c) })
}

// readCharts notes what the local charts read, which may lie outside their folders, and which charts the cache must give.
func (r folderReader) readCharts(in inputs) {
	r.hasCharts = r.hasCharts || len(in.charts) > 0
	for _, chart := range in.charts {
		folder := workspace.From(r.dir, in.chartFolder(chart))
		if r.files.Has(filepath.Join(folder, helm.ChartFile)) {
			surveyed, _ := (&helm.Renderer{Files: r.files}).Survey(helm.Release{Dir: folder}) // the build reports a fault
			r.recorder.AddAll(surveyed.Inputs)
			r.localCharts = append(r.localCharts, surveyed.Mentions)
		} else if chart.Repo != "" {
			r.remoteCharts = append(r.remoteCharts, chartKey(chart))
		}
	}
}
