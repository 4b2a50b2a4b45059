package argocd

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/kpt"
	"github.com/kascade/kascade/internal/workspace"
)

// ownPlugin is the name of kascade's sidecar. The names of its parameters start with "kascade-", and so does its own name
// if it has a version.
const ownPlugin = "kascade"

// These are the parameters that an Application may set for kascade's sidecar. Argo CD shows an Application's parameters to
// every plugin, and the sidecar claims any Application that sets one of these. So their names must not be ones that another
// plugin might use.
const (
	// PipelineParameter acts as --pipeline.
	PipelineParameter = "kascade-pipeline"
	// RecurseParameter, IncludeParameter and ExcludeParameter stand for the fields of
	// spec.source.directory, which an Application cannot have beside a plugin.
	RecurseParameter = "kascade-recurse"
	IncludeParameter = "kascade-include"
	ExcludeParameter = "kascade-exclude"
)

func isOurs(name string) bool { return name == ownPlugin || strings.HasPrefix(name, ownPlugin+"-") }

func (b *build) plugin(ctx context.Context, tools deploy.Tools) ([]*manifest.Object, error) {
	plugin, ours := cmp.Or(b.Plugin, &api.Plugin{}), map[string]string{}
	for _, parameter := range plugin.Parameters {
		if name := parameter.Get("name").Text(); isOurs(name) {
			ours[name] = parameter.Get("string").Text()
		}
	}
	if isOurs(plugin.Name) || plugin.Name == "" && (len(ours) > 0 || b.isKascadePackage()) {
		settings := api.Directory{Include: ours[IncludeParameter], Exclude: ours[ExcludeParameter]}
		settings.Recurse, _ = strconv.ParseBool(ours[RecurseParameter])
		return tools.Sidecar(ctx, b.checkout, deploy.SidecarOptions{
			Pipeline: ours[PipelineParameter],
			PlainFiles: func(*workspace.Folder) (entries []workspace.Entry, err error) {
				err = b.walk(settings, func(file workspace.Child, _ []byte) error {
					entries = append(entries, workspace.Entry{Path: file.Path})
					return nil
				})
				return entries, err
			},
		})
	}
	tools.DependOnSubtree(b.checkout.Dir)
	tools.DependOnKustomization(b.checkout) // many plugins run kustomize, and then edit its output
	settings, _ := json.Marshal(plugin)     // it was decoded from JSON
	for _, path := range workspace.FilesNamedAbove(b.files.Files(), b.checkout.Dir, settings) {
		tools.DependOnSubtree(path)
	}
	return nil, diag.UnavailableAt(diag.Position{File: b.files.Name(b.checkout.Dir)}, "%s builds this folder, and only Argo CD can run it; render the folder in CI, and give kascade the result", strings.TrimSpace("the plugin "+plugin.Name))
}

// isKascadePackage reports whether the folder is a kpt package that kascade's sidecar would claim.
func (b *build) isKascadePackage() bool {
	if !b.folder.HasFile(kpt.Name) {
		return false
	}
	text, _ := b.files.Read(workspace.Entry{Path: filepath.Join(b.checkout.Dir, kpt.Name)})
	return MentionsKascade(text)
}

// MentionsKascade reports whether a file's text, which may be in UTF-16, has the word kascade anywhere.
func MentionsKascade(text []byte) bool {
	return bytes.Contains(manifest.ToUTF8(text), []byte(ownPlugin))
}
