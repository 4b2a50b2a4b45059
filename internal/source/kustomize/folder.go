package kustomize

import (
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/step"
	"github.com/kascade/kascade/internal/workspace"
)

// Folder lists the files and folders that one kustomization names. Its paths are resolved, and need not exist.
type Folder struct {
	// File is the kustomization file, or "" if the folder has none.
	File        string
	IsComponent bool
	// Resources are the local files and folders under resources. Tooling has the other local paths: components, patches,
	// plugin configs and the inputs of generators.
	Resources, Tooling []string

	dir string
	// content is the parsed kustomization. If the file is missing or invalid, content is empty and broken is set. A build
	// reports the error.
	content file
	broken  bool
	// bases are the folders that a build enters from here. A folder that is listed twice appears twice.
	bases []string
	// inputs are what a build reads for this kustomization, without its bases.
	inputs []workspace.Input
	// remotes are the references to other hosts.
	remotes      []reference
	remoteCharts []remote.Ref
	// localCharts has one function for each local chart. The function reports whether the chart's files contain a text.
	localCharts []func(text string) bool
	// configs are the plugin configs under generators, transformers and validators, whether inline or in files.
	configs []*manifest.Object
	// hasRemote is set if the kustomization names a remote base or file, and hasCharts if it names a Helm chart.
	// hasForeignSteps is set if it runs a function that is neither kustomize's nor kascade's. hasPluginFolders is set if
	// it takes plugin configs from a folder.
	hasRemote, hasCharts, hasForeignSteps, hasPluginFolders bool
}

type folderReader struct {
	*Folder
	files    *workspace.Workspace
	recorder *workspace.Recorder
	parsed   *Parsed
}

func (r folderReader) read() {
	// Every possible name is an input, since adding a second kustomization file would make the build fail.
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
		// A kustomization that cannot be read may have meant to use any file, so its whole folder is an input.
		r.recorder.Add(workspace.Subtree, r.dir)
		return
	}
	r.content, r.broken, r.IsComponent = *k, false, k.Kind == types.ComponentKind
	r.readInputs(inputsOf(k.Kustomization))
	for _, entry := range slices.Concat(k.Generators, k.Transformers, k.Validators) {
		r.readPlugins(entry)
	}
	if r.hasForeignSteps || r.hasPluginFolders {
		// There is no way to tell which files such a step reads. They most often lie beside the kustomization, so its
		// whole folder is an input.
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

// readPlugins reads the configs of one entry under generators, transformers or validators. It skips a config that cannot
// be read, since a build reports that error.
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
	if !isForeign(&step.Runner{}, r.dir, config) {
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

// readCharts records the files that local charts read, which may lie outside the charts' folders. It also lists the charts
// that must come from the cache.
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
