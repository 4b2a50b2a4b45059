package argocd

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/workspace"
)

// tool is what Argo CD builds a source with.
type tool uint8

const (
	directoryTool tool = iota
	kustomizeTool
	helmTool
	pluginTool
)

// build holds one source of an Application, with its folder and the tool that builds it.
type build struct {
	api.Source
	app     recipe
	sources deploy.Sources

	checkout deploy.Checkout
	files    *workspace.Workspace
	folder   *workspace.Folder
	tool     tool
	// isOverridden is set if an .argocd-source file in the folder has patched the source's settings.
	isOverridden bool
}

// open finds a source's folder and chooses the tool that builds it. It returns a build even with an error, so that the
// caller can still use [build.readLentFiles]. Only the fields Source, app and sources are then sure to be set.
func (r recipe) open(sources deploy.Sources, source api.Source) (b *build, err error) {
	b = &build{Source: source, app: r, sources: sources}
	if b.checkout, err = sources.Checkout(source.Location()); err != nil {
		return b, err
	}
	b.files = sources.Files(b.checkout)
	if err := b.enter(b.checkout.Dir); err != nil {
		return b, err
	}
	// An OCI artifact that Helm pushed has a single folder, which holds the chart. Argo CD treats that folder as the top of
	// the source.
	if children := b.folder.Children; source.Location().Kind == remote.OCI && !b.checkout.IsLocal && len(children) == 1 &&
		b.files.Has(filepath.Join(children[0].Path, helm.ChartFile)) {
		if err := b.enter(children[0].Path); err != nil {
			return b, err
		}
	}
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + r.Name + ".yaml"} {
		if b.folder.HasFile(name) {
			if err := b.applyOverride(filepath.Join(b.checkout.Dir, name)); err != nil {
				return b, err
			}
		}
	}
	b.tool, err = b.chooseTool()
	return b, err
}

func (b *build) enter(dir string) error {
	if !b.files.Has(dir) {
		return b.files.Errorf(dir, "the Application's path is not in the repository; add the folder, or correct the path")
	}
	if _, fault := b.files.Stat(dir); fault != nil {
		return fault
	}
	folder, fault := b.files.Open(dir)
	if fault != nil {
		return fault
	}
	b.checkout.Dir, b.folder = dir, folder
	return nil
}

// applyOverride patches the source's settings with an .argocd-source file. The file cannot change the repository, revision
// or path.
func (b *build) applyOverride(path string) error {
	patch, fault := b.files.Read(workspace.Entry{Path: path})
	if fault != nil {
		return fault
	}
	settings, err := json.Marshal(b.Source)
	if err != nil {
		return err
	}
	patched, ok := api.MergePatch(settings, patch)
	if !ok {
		return b.files.Errorf(path, "this is not a map in YAML; write the fields of an Application's source, such as helm or kustomize")
	}
	if _, err := api.Decode[api.Source](patched); err != nil {
		return b.files.Errorf(path, "%v", err)
	}
	// Argo CD decodes the result over the old settings, so a null in the file removes none of them.
	var source api.Source
	if err := errors.Join(json.Unmarshal(settings, &source), json.Unmarshal(patched.JSON(), &source)); err != nil {
		return err
	}
	b.Directory, b.Kustomize, b.Helm, b.Plugin, b.isOverridden = source.Directory, source.Kustomize, source.Helm, source.Plugin, true
	return nil
}

// chooseTool returns the tool that the source has settings for. If the source has no such settings, the folder's files
// decide.
func (b *build) chooseTool() (tool, error) {
	var named []tool
	for t, isNamed := range []bool{directoryTool: b.Directory != nil, kustomizeTool: b.Kustomize != nil, helmTool: b.Helm != nil, pluginTool: b.Plugin != nil} {
		if isNamed {
			named = append(named, tool(t))
		}
	}
	switch {
	case len(named) > 1:
		return 0, diag.Errorf("the source has more than one of directory, kustomize, helm and plugin, and Argo CD refuses that; keep one")
	case len(named) == 1:
		return named[0], nil
	case b.isKascadePackage(): // Argo CD asks its plugins before it looks for a kustomization or a chart
		return pluginTool, nil
	case kustomize.IsIn(b.folder):
		return kustomizeTool, nil
	case slices.ContainsFunc(b.folder.Children, MakesChart):
		return helmTool, nil
	}
	return directoryTool, nil
}

const (
	variablePrefix   = "ARGOCD_APP_"
	revisionVariable = variablePrefix + "REVISION"
)

// substitute fills in the variables of Argo CD's build environment. Any other variable becomes empty.
func (b *build) substitute(text string) string {
	revision := b.TargetRevision
	if b.Chart == "" && !remote.IsCommit(revision) {
		revision = strings.Repeat("0", 40) // the commit that will be deployed has no ID yet
	}
	variables := map[string]string{
		"$":                                       "$",
		variablePrefix + "NAME":                   b.app.Name,
		variablePrefix + "NAMESPACE":              b.app.Namespace,
		variablePrefix + "PROJECT_NAME":           b.app.Project,
		revisionVariable:                          revision,
		revisionVariable + "_SHORT":               revision[:min(7, len(revision))],
		revisionVariable + "_SHORT_8":             revision[:min(8, len(revision))],
		variablePrefix + "SOURCE_REPO_URL":        b.RepoURL,
		variablePrefix + "SOURCE_PATH":            b.Path,
		variablePrefix + "SOURCE_TARGET_REVISION": b.TargetRevision,
	}
	return os.Expand(text, func(name string) string { return variables[name] })
}
