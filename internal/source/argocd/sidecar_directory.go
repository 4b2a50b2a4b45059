package argocd

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/kpt"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
)

const (
	orExclude = ", or leave it out with the parameter " + ExcludeParameter

	faultChart = "Argo CD renders this folder as a Helm chart, and the sidecar renders no charts; " +
		"remove kascade from the Application's source, or render the chart in CI"
	faultJsonnet   = "Argo CD would evaluate this Jsonnet, and the sidecar cannot; commit its output in its place" + orExclude
	faultExtension = "Argo CD reads only .yaml, .yml and .json in lower case, and would not apply this file; rename it" + orExclude
	faultPackage   = "this subfolder has a kustomization or a Kptfile, and its files would be applied unrendered; " +
		"give it an Application of its own" + orExclude
	faultSubfolder = "this manifest is in a subfolder, and the Application does not say whether subfolders are applied; " +
		"set the parameter " + RecurseParameter + ` to "true" to apply them, or to "false" to leave them out as Argo CD does by default`
)

// SidecarDirectory is the version of Argo CD's Directory source that kascade's plugin, the sidecar, uses. It reads a folder
// of plain manifests.
type SidecarDirectory struct {
	// recurse is nil if the Application does not set [RecurseParameter].
	recurse          *bool
	include, exclude glob.Glob
}

// chosenBy returns the name of a parameter that makes Argo CD read the folder as plain manifests, even if it holds a
// chart or a kustomization. It returns "" if there is none. "recurse: false" is not such a parameter, since Argo CD
// treats a setting with its default value as absent.
func (d SidecarDirectory) chosenBy() string {
	switch {
	case d.exclude != nil:
		return ExcludeParameter
	case d.include != nil:
		return IncludeParameter
	case d.recurse != nil && *d.recurse:
		return RecurseParameter
	}
	return ""
}

// Files lists the files that Argo CD's Directory source would read, in Argo CD's order. It fails if the sidecar cannot do
// what Argo CD does, such as evaluating Jsonnet. It also fails if a subfolder has a manifest and the Application does not
// set [RecurseParameter], because leaving that manifest out could make Argo CD prune its live objects.
// isDead is used as [Walk.IsDead].
func (d SidecarDirectory) Files(w *workspace.Workspace, folder *workspace.Folder, isDead func(link workspace.Child) bool) ([]workspace.Entry, error) {
	if chart := slices.IndexFunc(folder.Children, MakesChart); chart >= 0 && d.chosenBy() == "" {
		return nil, w.Errorf(folder.Children[chart].Path, faultChart)
	}
	l := &listing{SidecarDirectory: d, workspace: w, root: folder.Path}
	Walk{
		Files: w, Include: d.include, Exclude: d.exclude, Enters: d.enters, IsDead: isDead, Found: l.addFile,
		Reads:  func(name string) bool { return IsManifestName(strings.ToLower(name)) },
		Failed: func(fault *diag.Diagnostic) { l.faults = append(l.faults, fault) },
	}.Run(folder)
	return l.entries, diag.Join(l.faults)
}

// enters reports whether the walk goes into a subfolder. If the Application does not set recurse, the walk enters every
// subfolder that is not hidden, so that a manifest there is reported and not dropped in silence.
func (d SidecarDirectory) enters(folder workspace.Child) bool {
	if d.recurse == nil {
		return !folder.IsHidden()
	}
	return *d.recurse
}

// listing collects the files and faults of one walk over an Application's folder.
type listing struct {
	SidecarDirectory
	workspace *workspace.Workspace
	root      string
	entries   []workspace.Entry
	faults    []*diag.Diagnostic
}

func (l *listing) addFile(file workspace.Child, text []byte) {
	inSubfolder, inPackage := l.placeOf(file)
	switch {
	case inSubfolder && l.recurse == nil:
		if !l.hasFault(faultSubfolder) && file.MayBeManifest() && holdsManifests(text) {
			l.fail(file.Path, faultSubfolder)
		}
	case !IsManifestName(file.Name):
		if holdsManifests(text) {
			l.fail(file.Path, faultExtension)
		}
	case inPackage != "":
		l.fail(inPackage, faultPackage)
	case filepath.Ext(file.Name) == ".jsonnet":
		l.fail(file.Path, faultJsonnet)
	case file.MayBeManifest() || holdsManifests(text):
		// kascade normally skips a file that render --output wrote, unless the user names the file. Argo CD applies such a
		// file like any other, so Named is set to keep the file from being skipped.
		l.entries = append(l.entries, workspace.Entry{Path: file.Path, Named: bytes.HasPrefix(text, []byte(workspace.OutputMark))})
	}
}

// placeOf reports whether a file is in a subfolder. inPackage is the outermost subfolder around the file that has a
// kustomization or a Kptfile, or "" if there is none.
func (l *listing) placeOf(file workspace.Child) (inSubfolder bool, inPackage string) {
	relative, _ := workspace.Within(l.root, file.Path)
	for dir := filepath.Dir(relative); dir != "."; dir = filepath.Dir(dir) {
		if inSubfolder = true; isPackage(l.workspace, filepath.Join(l.root, dir)) {
			inPackage = filepath.Join(l.root, dir)
		}
	}
	return inSubfolder, inPackage
}

func (l *listing) fail(path, format string, args ...any) { //nolint:unparam // No caller passes args. The parameter stays so that go vet checks each format string.
	fault := l.workspace.Errorf(path, format, args...)
	if len(l.faults) == 0 || *l.faults[len(l.faults)-1] != *fault {
		l.faults = append(l.faults, fault)
	}
}

func (l *listing) hasFault(message string) bool {
	return slices.ContainsFunc(l.faults, func(fault *diag.Diagnostic) bool { return fault.Text() == message })
}

// RefuseOutsidePlain returns an error if recurse is true, or include or exclude is set, for a folder that has a
// kustomization or a Kptfile. These parameters apply only to plain manifests.
func (d SidecarDirectory) RefuseOutsidePlain(w *workspace.Workspace, dir string) error {
	if d.chosenBy() != "" && isPackage(w, dir) {
		return diag.Errorf("the parameter %s is for plain manifests, and this folder has a kustomization or a Kptfile; remove the parameter", d.chosenBy())
	}
	return nil
}

func isPackage(w *workspace.Workspace, dir string) bool {
	_, hasKustomization := kustomize.FileIn(w.Files(), dir)
	_, err := w.Files().Stat(filepath.Join(dir, kpt.Name))
	return hasKustomization || err == nil
}

// holdsManifests reports whether the text has a Kubernetes object. The configs of kascade's own functions do not count.
func holdsManifests(text []byte) bool {
	return slices.ContainsFunc(manifest.Parse([]manifest.Input{{Data: text}}, nil)[0].Objects, func(object *manifest.Object) bool {
		return object.GroupKind().Group != krm.Group
	})
}
