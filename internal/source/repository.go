package source

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/memo"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/workspace"
)

// Repository is the one that the input is in, as deployers name it.
type Repository struct {
	// Top is its top folder. No deployer reads outside it.
	Top string
	// Folders are tried in turn as the start of a deployer's path that does not exist under Top. They serve a repository
	// that is kept inside another, such as an example.
	Folders []string
	// Declared are the addresses that the user gave for this repository. If there are none, Git's remotes are used,
	// and any other address counts too if its path exists here.
	Declared []string
	remotes  func() []string
	// IsAssumed is set if neither Git nor a config file says where the top is.
	IsAssumed bool
}

// NewRepository returns the repository with a resolved top folder, for a run on some paths in it.
// With no top, the first path's folder stands for one.
func NewRepository(files workspace.FS, top string, paths []string, remotes func() []string) Repository {
	paths, isAssumed := workspace.OrHere(paths), top == ""
	if isAssumed {
		if top, remotes = paths[0], nil; !workspace.IsFolder(files, top) {
			top = filepath.Dir(top)
		}
	} else if relative, err := filepath.Rel(files.Resolve("."), top); err == nil && !filepath.IsAbs(paths[0]) {
		top = relative // so that files are named as the user would
	}
	r := Repository{Top: top, remotes: remotes, IsAssumed: isAssumed}
	for _, dir := range paths {
		inside, _ := workspace.Within(files.Resolve(top), files.Resolve(dir))
		for ; inside != "" && inside != "."; inside = path.Dir(inside) {
			r.Folders = append(r.Folders, filepath.Join(top, inside))
		}
	}
	return r
}

// URLs returns the addresses of this repository.
func (r Repository) URLs() []string {
	if r.Declared != nil || r.remotes == nil {
		return r.Declared
	}
	return r.remotes()
}

var (
	// urlNoise is what differs between the spellings of one repository: scheme, user, port and suffix.
	urlNoise = regexp.MustCompile(`^(?:[a-z+]+://)?(?:[^/@]+@)?([^/:]+)(?::\d+/|[:/])/*(.*?)(?:\.git)?/*$`)
	// pinned matches a commit, a release's tag or a range of those. Anything else is taken for a branch.
	pinned = regexp.MustCompile(`^(?:[0-9a-f]{7,64}|refs/tags/.*|v?\d+\.[\dx*]+(?:[-.+].*)?|.*[-/@]v?\d+\.\d+\.\d+.*|[<>=~^*].*)$`)
)

// canonicalURLs caches [canonicalURL], since thousands of deployers name the same few repositories.
var canonicalURLs memo.Map[string, string]

func canonicalURL(url string) string {
	return canonicalURLs.Get(url, func() string { return urlNoise.ReplaceAllString(strings.ToLower(strings.TrimSpace(url)), "$1/$2") })
}

// find returns where a location is in the repository. If that rests on a guess, assumption tells the user so.
func (r Repository) find(files workspace.FS, location deploy.Location) (checkout deploy.Checkout, assumption string, found bool) {
	inside := deploy.CleanPath(location.Path)
	checkout = deploy.Checkout{Root: r.Top, Dir: filepath.Join(r.Top, inside), IsLocal: true}
	exists := false
	for _, root := range slices.Concat([]string{r.Top}, r.Folders) {
		if _, err := files.Stat(filepath.Join(root, inside)); err == nil {
			checkout.Root, checkout.Dir, exists = root, filepath.Join(root, inside), true
			break
		}
	}
	isOurs := slices.ContainsFunc(r.URLs(), func(url string) bool { return canonicalURL(url) == canonicalURL(location.URL) })
	switch {
	case location.URL == "":
		return checkout, "", true
	case location.Kind == remote.Chart || location.Kind == remote.Git && pinned.MatchString(location.Version):
		return deploy.Checkout{}, "", false
	case location.Kind == remote.Git && !location.IsOnDefaultBranch():
		// Another branch may hold quite different files, so it counts as this checkout only if its path is a subfolder
		// here.
		if !exists || inside == "." || r.Declared != nil && !isOurs {
			return deploy.Checkout{}, "", false
		}
		return checkout, fmt.Sprintf("the branch %s of %s is taken to be this checkout, as its path is here", location.Version, remote.WithoutCredentials(location.URL)), true
	case isOurs:
		return checkout, "", true
	case r.Declared != nil || !exists:
		return deploy.Checkout{}, "", false
	case inside == "." && (len(r.URLs()) > 0 || location.Kind != remote.Git):
		// Every repository has a top folder, so finding that here says nothing about which repository is meant.
		return deploy.Checkout{}, "", false
	}
	return checkout, fmt.Sprintf("%s is taken to be this repository, as its path is here", remote.WithoutCredentials(location.URL)), true
}

// hasAbove reports whether the top of the repository was assumed too low: a location's folder is not under it, but is
// under one of the two folders above it.
func (r Repository) hasAbove(files workspace.FS, location deploy.Location) bool {
	inside := deploy.CleanPath(location.Path)
	if !r.IsAssumed || inside == "." || workspace.IsFolder(files, filepath.Join(r.Top, inside)) {
		return false
	}
	// A top that is too low is most often clusters/NAME.
	return workspace.IsFolder(files, filepath.Join(r.Top, "..", inside)) || workspace.IsFolder(files, filepath.Join(r.Top, "..", "..", inside))
}
