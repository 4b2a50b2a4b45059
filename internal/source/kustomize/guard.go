package kustomize

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"sigs.k8s.io/kustomize/api/resource"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/workspace"
)

const (
	needsRemote = "%q is remote, and fetching it needs the network or git; pass --allow-remote if you trust it, or copy it into the repository"
	needsFetch  = "%q is remote, and is not in the cache; run kascade fetch, or pass --allow-remote if you trust it"
)

func (r reference) isRemote() bool {
	// This is a fast path for local paths, which nearly all references are. Every remote address that kustomize accepts
	// contains ":", "@" or "github.com".
	if !strings.ContainsAny(r.target, ":@") && !strings.Contains(strings.ToLower(r.target), "github.com") {
		return false
	}
	_, isHTTP := r.webAddress()
	return isHTTP || r.origin().Repo != ""
}

// webAddress parses the reference, and reports whether it is an HTTP or HTTPS address.
func (r reference) webAddress() (address *url.URL, isHTTP bool) {
	address, err := url.Parse(r.target)
	return address, err == nil && (address.Scheme == "http" || address.Scheme == "https")
}

// query returns the parameters after the question mark. It also works for a reference that is not a URL, such as
// git@host:path?ref=v1.
func (r reference) query() url.Values {
	_, query, _ := strings.Cut(r.target, "?")
	values, _ := url.ParseQuery(query)
	return values
}

// forcedGit is a prefix that kustomize drops with a warning.
var forcedGit = regexp.MustCompile(`^(?i:git::)+`)

// origin returns the repository, ref and path that kustomize would clone for the reference. It uses kustomize's own
// parser. Repo is "" if kustomize would clone nothing.
func (r reference) origin() resource.Origin {
	if r.role != asManifests {
		return resource.Origin{}
	}
	origin := *new(resource.Origin).Append(forcedGit.ReplaceAllString(r.target, ""))
	if origin.Repo != "" && origin.Path == "notCloned" { // the parser's name for the repository's top folder
		origin.Path = ""
	}
	return origin
}

// admit returns an error if a config asks kustomize to read or run something that is missing or not allowed. The config's
// relative paths start at dir.
func (b *build) admit(config *manifest.Object, dir string, in inputs) error {
	for _, literal := range in.literals {
		b.addSecretPairs(literal)
	}
	if err := b.admitCharts(config, dir, in); err != nil {
		return err
	}
	for _, text := range in.inline {
		documents, err := b.parseInline(config, text)
		if err != nil {
			return diag.ErrorAt(positionOf(config, text), "in the YAML that is written here: %v", err)
		}
		b.addSecretsIn(documents)
	}
	for _, ref := range in.references {
		err := b.admitReference(dir, ref)
		if part, ok := errors.AsType[*diag.Unavailable](err); ok {
			part.Position = positionOf(config, ref.target)
			return part
		}
		if err != nil {
			return diag.ErrorAt(positionOf(config, ref.target), "%v", err)
		}
	}
	return nil
}

func (b *build) admitReference(dir string, ref reference) error {
	if ref.isRemote() {
		b.roles[ref.target] |= ref.role
		return b.admitRemote(ref)
	}
	path := workspace.From(dir, ref.target)
	// These checks come first, so that no error reveals which files exist outside the allowed folder.
	if err := cmp.Or(b.checkConfined(ref.target, path), b.checkInRepository(ref.target, dir, path)); err != nil {
		return err
	}
	resolved, info, err := b.find(path)
	switch isMissing := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR); {
	case err == nil:
		b.roles[resolved] |= ref.role
	case ref.optional:
		return nil
	case isMissing && ref.role&asSecretData != 0:
		return diag.Errorf("%q does not exist; if Git ignores this Secret's file, create it in this clone, with dummy values in CI, and otherwise correct the path", ref.target)
	case isMissing:
		return diag.Errorf("%q does not exist; correct the path, which starts at the kustomization's folder", ref.target)
	default:
		return err
	}
	if info.IsDir() {
		return nil
	}
	return b.checkRestriction(ref.target, dir, resolved)
}

func (b *build) admitRemote(ref reference) error {
	name := remote.WithoutCredentials(ref.target)
	if !b.AllowRemote {
		return b.admitCached(ref, name)
	}
	if b.confine != "" && strings.HasPrefix(ref.origin().Repo, "file://") {
		return diag.Errorf("%q is a repository on this machine, outside %s; copy it into that folder", name, b.files.Confine)
	}
	// kustomize hands the revision to git, where --upload-pack would run a command.
	if values := ref.query(); strings.HasPrefix(values.Get("ref"), "-") || strings.HasPrefix(values.Get("version"), "-") {
		return diag.Errorf("the revision of %q starts with a dash, so git would read it as an option; name a branch, tag or commit", name)
	}
	b.impure = true
	return nil
}

// admitCached allows a remote file if the cache has it, and arranges for the [gate] to serve the cached copy. Cached bases
// and manifests never get here, since [build.linkEntries] has replaced their addresses.
func (b *build) admitCached(ref reference, name string) error {
	if _, canFetch := ref.cacheKey(); !canFetch {
		return diag.UnavailableAt(diag.Position{}, needsRemote, name).OfVersion(ref.version())
	}
	found := b.lookUp(ref)
	if found.Failure != "" {
		return errors.New(found.Failure)
	}
	address, err := url.ParseRequestURI(ref.target)
	if err != nil || !found.IsFile || ref.role == asManifests {
		return diag.UnavailableAt(diag.Position{}, needsFetch, name).OfVersion(ref.version())
	}
	b.downloads[address.String()] = filepath.Join(b.root, b.linked.add(link{ref, found}))
	return nil
}

func (b *build) admitCharts(config *manifest.Object, dir string, in inputs) error {
	for _, chart := range in.charts {
		at := chartPosition(config, chart)
		switch b.hasCharts = true; {
		case b.RefusesCharts:
			return diag.ErrorAt(at, "the Helm chart %q is in a kustomization that Flux builds, and Flux does so without Helm; deploy the chart with a HelmRelease", chart.Name)
		case !filepath.IsLocal(chart.Name) || strings.ContainsAny(chart.Version, `/\`):
			return diag.ErrorAt(at, "the Helm chart %q has a path for its name or version; put the folder in chartHome", chart.Name)
		case b.rendersCharts():
			if _, _, err := b.findChart(chart, workspace.From(dir, in.chartFolder(chart))); err != nil {
				return diag.Locate(err, at)
			}
			continue
		case !b.EnableHelm:
			return diag.UnavailableAt(at, "the Helm chart %q needs helm to be started; pass --enable-helm if you trust it", chart.Name).OfVersion(cmp.Or(chart.Version, "*"))
		case in.helm.ConfigHome != "" && !b.Runner.AllowExec:
			return diag.ErrorAt(positionOf(config, in.helm.ConfigHome),
				"configHome can hold Helm plugins, which are programs; remove it, or pass --allow-exec if you trust it")
		case chart.Repo != "" && b.LoadRestrictor != Unrestricted && b.isMissingOutside(dir, workspace.From(dir, in.chartFolder(chart))):
			return diag.ErrorAt(at, "helm would unpack the chart %q outside the kustomization's folder; move chartHome in, or pass --load-restrictor %s",
				chart.Name, Unrestricted)
		}
		b.impure = true
	}
	return nil
}

func (b *build) isMissingOutside(dir, folder string) bool {
	resolved, info, _ := b.find(folder)
	return !info.IsDir() && !workspace.Contains(dir, resolved)
}

// checkRestriction enforces kustomize's rule that a file must lie under the folder of the kustomization that names it.
func (b *build) checkRestriction(name, dir, resolved string) error {
	if workspace.Contains(dir, resolved) || b.LoadRestrictor == Unrestricted && !b.isCloned(dir) {
		return nil
	}
	return diag.Errorf("%q "+isOutside+"; move it in, or pass --load-restrictor %s", name, Unrestricted)
}

const isOutside = "is a file outside the kustomization's folder"

// IsRestricted reports whether a build failed because a kustomization names a file outside its own folder.
func IsRestricted(err error) bool { return err != nil && strings.Contains(err.Error(), isOutside) }

func (b *build) checkConfined(name, path string) error {
	if b.files.Allows(path) || b.isCloned(b.files.Resolve(path)) {
		return nil
	}
	return diag.Errorf("%q leads outside %s, where nothing may be read; keep it inside", name, b.files.Confine)
}

// checkInRepository enforces kustomize's rule that a remote base may name nothing outside its own repository.
func (b *build) checkInRepository(name, dir, path string) error {
	base, _, isCached := b.linked.holding(dir)
	if _, _, isLink := b.linked.through(path); !isCached || isLink || workspace.Contains(base.Dir, b.files.Resolve(path)) {
		return nil
	}
	return diag.Errorf("%q leads outside the remote base's repository; ask its owner to keep it inside", name)
}

// isCloned reports whether a real path is in the cache, or in one of the folders that kustomize clones into.
func (b *build) isCloned(path string) bool {
	if !b.AllowRemote {
		_, _, isCached := b.linked.holding(path)
		return isCached
	}
	prefix := filepath.Join(workspace.Resolve(os.TempDir()), "kustomize-")
	return strings.HasPrefix(path, prefix) && !strings.HasPrefix(b.root, prefix)
}
