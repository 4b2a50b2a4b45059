package argocd

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/workspace"
)

// valueFile is a file that Helm is given, or a pattern of such files. It need not exist.
type valueFile struct {
	path  string
	files *workspace.Workspace
	// isForeign is set for a file that is neither in this repository nor in the chart's own source.
	isForeign bool
	// pattern is set if the name has a wildcard. For envs/*.yaml, pattern is *.yaml and path is the folder envs.
	// [valueFile.expand] returns each match with path set to the file. A match keeps its pattern, so that [build.valueFiles]
	// can tell it from a file that is listed by name.
	pattern string
}

func (f valueFile) read() ([]byte, error) {
	data, fault := f.files.Read(workspace.Entry{Path: f.path})
	if fault != nil {
		return nil, fault
	}
	return data, nil
}

// locate finds a values file. Its name is a path from the chart's folder, a path from the top of the chart's repository
// (/prod.yaml), a path in another source ($ref/prod.yaml), or a URL.
func (b *build) locate(name string) (valueFile, error) {
	if encrypted := helmSecretsFile.FindStringSubmatch(name); encrypted != nil {
		return valueFile{}, b.refuseEncrypted(encrypted[1])
	}
	lender, path, isLent := api.Lender(b.app.Sources, name)
	if !isLent {
		path = name
	}
	path = b.substitute(path)
	if strings.Contains(path, "://") {
		checkout, err := b.sources.Checkout(deploy.Location{Ref: remote.Ref{Kind: remote.File, URL: path}, Path: remote.FileName})
		if err != nil {
			return valueFile{}, err
		}
		return valueFile{path: checkout.Dir, files: b.sources.Files(checkout), isForeign: true}, nil
	}
	pattern := ""
	if strings.ContainsAny(path, "*?[") {
		path, pattern = workspace.SplitGlob(path)
	}
	switch {
	case isLent:
		return b.borrow(lender, path, pattern)
	case strings.HasPrefix(name, "$") && !strings.Contains(name, variablePrefix):
		ref, _, _ := strings.Cut(name[1:], "/")
		return valueFile{}, diag.Errorf("a values file starts with $%s, and no source has that ref; add a source with ref: %s", ref, ref)
	case strings.HasPrefix(name, "/"):
		return valueFile{path: filepath.Join(b.checkout.Root, path), files: b.files, pattern: pattern}, nil
	}
	return valueFile{path: filepath.Join(b.checkout.Dir, path), files: b.files, pattern: pattern}, nil
}

// helmSecretsFile matches a values file that the Helm plugin helm-secrets decrypts. It is written as secrets://FILE, or with
// a key, as in secrets+age-import://KEY?FILE.
var helmSecretsFile = regexp.MustCompile(`^secrets(?:\+[\w-]+)?://(?:.*\?)?(.*)$`)

// refuseEncrypted returns the error for a values file that only helm-secrets can decrypt. It first reads the file, so that
// a plan ties an edit of the file to the Application.
func (b *build) refuseEncrypted(name string) error {
	if file, err := b.locate(name); err == nil && file.files != nil {
		_, _ = file.read()
	}
	return diag.UnavailableAt(diag.Position{}, "only the Helm plugin helm-secrets can decrypt the values in %s; render the chart in CI, and give kascade the result",
		remote.WithoutCredentials(name))
}

// borrow finds a file in another source. path is relative to the top of that source's repository, not to the source's own
// path.
func (b *build) borrow(lender api.Source, path, pattern string) (valueFile, error) {
	location := lender.Location()
	location.Path = path
	checkout, err := b.sources.Checkout(location)
	// If the repoURL is not one of this repository's Git remotes, it counts as this repository only if the path exists
	// here. A missing values file therefore makes Checkout fail. If the chart is in the same repository, the chart's
	// checkout is used instead.
	if err != nil && b.files != nil && location.Ref == b.Location().Ref {
		checkout, err = b.checkout, nil
	}
	if err != nil {
		return valueFile{}, err
	}
	return valueFile{
		path: filepath.Join(checkout.Root, path), files: b.sources.Files(checkout), pattern: pattern,
		isForeign: !checkout.IsLocal && checkout.Root != b.checkout.Root,
	}, nil
}

// expand returns the existing files that f names or matches.
func (f valueFile) expand() (found []valueFile) {
	if f.pattern == "" {
		if !f.files.Has(f.path) {
			return nil
		}
		return []valueFile{f}
	}
	for _, match := range f.files.Glob(f.path, f.pattern) {
		if !match.IsFolder {
			found = append(found, valueFile{match.Path, f.files, f.isForeign, f.pattern})
		}
	}
	return found
}

// valueFiles returns the values files in order, each once. If a file is listed by name and also matches a pattern, it comes
// at the position where it is listed by name.
func (b *build) valueFiles(settings *api.Helm) (layers []helm.Values, err error) {
	var all []valueFile
	for _, name := range settings.ValueFiles {
		file, failure := b.locate(name)
		if failure != nil {
			err = cmp.Or(err, failure)
			continue
		}
		found := file.expand()
		if all = append(all, found...); len(found) == 0 && !settings.IgnoreMissingValueFiles && err == nil {
			err = file.files.Errorf(filepath.Join(file.path, file.pattern), "the Application lists this values file, and it is missing; add it, or set helm.ignoreMissingValueFiles")
		}
	}
	seen := map[string]bool{}
	for _, file := range all {
		isNamed := func(other valueFile) bool { return other.pattern == "" && other.path == file.path }
		if seen[file.path] || file.pattern != "" && slices.ContainsFunc(all, isNamed) {
			continue
		}
		layer, failure := file.layer()
		seen[file.path], layers, err = true, append(layers, layer), cmp.Or(err, failure)
	}
	return layers, err
}

// layer returns the file as values for Helm. It always reads the file, so that a plan notices an edit to the file even if
// the chart is never rendered.
func (f valueFile) layer() (helm.Values, error) {
	data, err := f.read()
	if err != nil || !f.isForeign {
		return helm.Values{File: f.path}, err
	}
	return helm.Values{Read: &manifest.Input{Path: f.files.Name(f.path), Data: data}}, nil
}

// readLentFiles is called for a chart that cannot be opened. It reads the files that the chart takes from other sources
// through $ref, so that the Application is known to depend on them. A plan then reports an edit to such a file as unknown.
func (b *build) readLentFiles() {
	if b.Helm == nil {
		return
	}
	names := slices.Clone(b.Helm.ValueFiles)
	for _, parameter := range b.Helm.FileParameters {
		names = append(names, parameter.Path)
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		_, _, isLent := api.Lender(b.app.Sources, name)
		return !isLent
	})
	_, _ = b.valueFiles(&api.Helm{ValueFiles: names}) // the caller reports the chart's own error instead
}
