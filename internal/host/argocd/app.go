// Package argocd is kascade's side of an Argo CD Config Management Plugin. It reads what Argo CD tells the plugin about
// an Application, and decides whether kascade should render that Application.
package argocd

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/namecheck"
	"github.com/kascade/kascade/internal/source"
	argosource "github.com/kascade/kascade/internal/source/argocd"
	"github.com/kascade/kascade/internal/workspace"
)

// App is the Application whose folder is the working directory.
type App struct {
	// Repository is the folder outside which nothing may be read.
	Repository string
	namespace  string
	parameters []argosource.Parameter
}

// Current reads the environment that Argo CD gives a plugin's commands.
func Current() (*App, error) {
	app := &App{Repository: repositoryOf(workspace.Resolve(".")), namespace: os.Getenv("ARGOCD_APP_NAMESPACE")}
	if text := os.Getenv("ARGOCD_APP_PARAMETERS"); text != "" {
		// The decoder's message is left out, as it may quote a value.
		if json.Unmarshal([]byte(text), &app.parameters) != nil {
			return nil, diag.Errorf(`ARGOCD_APP_PARAMETERS is not a JSON list of parameters; write it as [{"name": "...", "string": "..."}]`)
		}
	}
	return app, nil
}

// repositoryOf returns the top folder of the repository that holds appDir. It cannot look for .git, since the copy that
// Argo CD unpacks has none.
func repositoryOf(appDir string) string {
	// Argo CD unpacks each copy into a folder of its own under _cmp_server, beside the copies of other tenants. The top
	// cannot be worked out from ARGOCD_APP_SOURCE_PATH, since with manifest-generate-paths the copy is only a part of
	// the repository.
	copies := workspace.Resolve(filepath.Join(cmp.Or(os.Getenv("ARGOCD_CMP_WORKDIR"), os.TempDir()), "_cmp_server"))
	for dir := appDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Dir(dir) == copies {
			return dir
		}
	}
	// The folder is not under _cmp_server, so somebody is trying the plugin out in an ordinary checkout.
	top, _ := strings.CutSuffix(appDir, string(filepath.Separator)+filepath.Clean(os.Getenv("ARGOCD_APP_SOURCE_PATH")))
	return cmp.Or(top, appDir)
}

// Options adds the Application's settings to those of the plugin's administrator.
func (a *App) Options(options source.Options) (source.Options, error) {
	options.Confine, options.NamesFrom, options.Stdin = a.Repository, a.Repository, nil
	options.TrustPipeline, options.FromSources = options.Pipeline != "", true
	if err := namecheck.Namespace(a.namespace); err != nil {
		return options, fmt.Errorf("the Application's destination %w", err)
	}
	options.Namespace = cmp.Or(a.namespace, options.Namespace)
	settings, err := argosource.ReadSidecarSettings(a.parameters)
	if err != nil {
		return options, err
	}
	if settings.Pipeline != "" && options.TrustPipeline {
		return options, diag.Errorf("the plugin's administrator has fixed the pipeline; remove the parameter %s", argosource.PipelineParameter)
	}
	options.Pipeline = cmp.Or(settings.Pipeline, options.Pipeline)
	options.PlainFiles = func(folder *workspace.Folder) ([]workspace.Entry, error) {
		return settings.Directory.Files(a.workspace(), folder, a.staysInside)
	}
	return options, settings.Directory.RefuseOutsidePlain(a.workspace(), ".")
}

// staysInside reports whether a symbolic link points inside the copy of the repository. With manifest-generate-paths
// the copy is partial. A link that points outside it may therefore look broken although its target exists in Git.
func (a *App) staysInside(link workspace.Child) bool {
	target, err := os.Readlink(link.Path)
	return err == nil && !filepath.IsAbs(target) &&
		workspace.Contains(a.Repository, filepath.Join(workspace.Resolve(filepath.Dir(link.Path)), target))
}

func (a *App) workspace() *workspace.Workspace {
	return &workspace.Workspace{Confine: a.Repository, NamesFrom: a.Repository}
}
