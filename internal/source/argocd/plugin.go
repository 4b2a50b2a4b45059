package argocd

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/kpt"
	"github.com/kascade/kascade/internal/workspace"
)

// ownPlugin is the name of kascade's own Argo CD plugin, which runs as a sidecar. A versioned name of the plugin starts
// with "kascade-", and so do the names of its parameters.
const ownPlugin = "kascade"

func isOurs(name string) bool { return name == ownPlugin || strings.HasPrefix(name, ownPlugin+"-") }

func (b *build) plugin(ctx context.Context, tools deploy.Tools) ([]*manifest.Object, error) {
	plugin := cmp.Or(b.Plugin, &api.Plugin{})
	parameters := parametersOf(plugin)
	setsOurs := slices.ContainsFunc(parameters, func(p Parameter) bool { return isOurs(p.Name) })
	if isOurs(plugin.Name) || plugin.Name == "" && (setsOurs || b.isKascadePackage()) {
		return b.sidecar(ctx, tools, parameters)
	}
	tools.DependOnSubtree(b.checkout.Dir)
	tools.DependOnKustomization(b.checkout) // many plugins run kustomize, and then edit its output
	settings, _ := json.Marshal(plugin)     // it was decoded from JSON
	for _, path := range workspace.FilesNamedAbove(b.files.Files(), b.checkout.Dir, settings) {
		tools.DependOnSubtree(path)
	}
	return nil, diag.UnavailableAt(diag.Position{File: b.files.Name(b.checkout.Dir)}, "%s builds this folder, and only Argo CD can run it; render the folder in CI, and give kascade the result", strings.TrimSpace("the plugin "+plugin.Name))
}

func parametersOf(plugin *api.Plugin) []Parameter {
	parameters := make([]Parameter, len(plugin.Parameters))
	for i, written := range plugin.Parameters {
		parameters[i].Name = written.Get("name").Text()
		if value := written.Get("string"); value != nil {
			parameters[i].String = new(value.Text())
		}
	}
	return parameters
}

// sidecar builds the folder as kascade's sidecar would, and fails in the same cases.
func (b *build) sidecar(ctx context.Context, tools deploy.Tools, parameters []Parameter) ([]*manifest.Object, error) {
	settings, err := ReadSidecarSettings(parameters)
	if err == nil {
		err = settings.Directory.RefuseOutsidePlain(b.files, b.checkout.Dir)
	}
	if err != nil {
		tools.DependOnSubtree(b.checkout.Dir) // so that a plan lists an edit in the folder as unknown
		return nil, err
	}
	return tools.Sidecar(ctx, b.checkout, deploy.SidecarOptions{
		Pipeline: settings.Pipeline,
		PlainFiles: func(*workspace.Folder) ([]workspace.Entry, error) {
			return settings.Directory.Files(b.files, b.folder, isDeadInCheckout)
		},
	})
}

// isKascadePackage guesses whether the sidecar claims the folder although the Application names no plugin. It looks for the
// word kascade in the Kptfiles of the package and its subpackages. The sidecar itself reads the steps in those files.
func (b *build) isKascadePackage() bool {
	return b.folder.HasFile(kpt.Name) && slices.ContainsFunc(b.files.Glob(b.checkout.Dir, "**/"+kpt.Name), func(file workspace.Match) bool {
		text, _ := b.files.Read(workspace.Entry{Path: file.Path})
		return MentionsKascade(text)
	})
}

// MentionsKascade reports whether a file's text, which may be in UTF-16, has the word kascade anywhere.
func MentionsKascade(text []byte) bool {
	return bytes.Contains(manifest.ToUTF8(text), []byte(ownPlugin))
}
