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

// Repository describes the repository that holds the input. It is used to tell whether the URL and path in a Flux or Argo
// CD object lead to files here.
type Repository struct {
	// Top is the repository's top folder. No Flux or Argo CD build reads outside it.
	Top string
	// Folders are other places where the path in a Flux or Argo CD object may start. They are tried in turn if the path
	// does not exist under Top. This supports a repository that is kept inside another, such as examples/demo.
	Folders []string
	// Declared are the URLs that the user gave for this repository. If there are none, the URLs of Git's remotes are used.
	// Any other URL is then also taken to mean this repository, if the path that comes with it exists here.
	Declared []string
	remotes  func() []string
	// IsAssumed is set if neither Git nor a config file says where the top is.
	IsAssumed bool
}

// NewRepository returns the repository for a run on some paths. top is its resolved top folder. If top is "", the folder
// of the first path is assumed to be the top.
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
	// urlNoise captures the host and path of a repository's URL. It drops the scheme, user, port and ".git", which differ
	// between spellings of the same URL.
	urlNoise = regexp.MustCompile(`^(?:[a-z+]+://)?(?:[^/@]+@)?([^/:]+)(?::\d+/|[:/])/*(.*?)(?:\.git)?/*$`)
	// pinned matches a commit ID, a release tag such as v1.2.3, or a version range such as >=1.2. Any other revision is
	// taken for a branch.
	pinned = regexp.MustCompile(`^(?:[0-9a-f]{7,64}|refs/tags/.*|v?\d+\.[\dx*]+(?:[-.+].*)?|.*[-/@]v?\d+\.\d+\.\d+.*|[<>=~^*].*)$`)
)

// canonicalURLs caches [canonicalURL], since thousands of deployers name the same few repositories.
var canonicalURLs memo.Map[string, string]

func canonicalURL(url string) string {
	return canonicalURLs.Get(url, func() string { return urlNoise.ReplaceAllString(strings.ToLower(strings.TrimSpace(url)), "$1/$2") })
}

func (r Repository) hasURL(url string) bool {
	return slices.ContainsFunc(r.URLs(), func(own string) bool { return canonicalURL(own) == canonicalURL(url) })
}

// AreSame reports whether two references lead to the same files. Their URLs may be spelled differently, or be two addresses
// of this repository. All the usual names of the default branch count as one.
func (r Repository) AreSame(a, b remote.Ref) bool {
	revision := func(ref remote.Ref) string {
		if (deploy.Location{Ref: ref}).IsOnDefaultBranch() {
			return ""
		}
		return strings.TrimPrefix(ref.Version, "refs/heads/")
	}
	return revision(a) == revision(b) && (canonicalURL(a.URL) == canonicalURL(b.URL) || r.hasURL(a.URL) && r.hasURL(b.URL))
}

// find returns the folder in this repository that a location refers to. If the answer is a guess, assumption is a message
// that tells the user about the guess.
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
	isOurs := r.hasURL(location.URL)
	switch {
	case location.URL == "":
		return checkout, "", true
	case location.Kind == remote.Chart || location.Kind == remote.Git && (location.IsPinned || pinned.MatchString(location.Version)):
		return deploy.Checkout{}, "", false
	case location.Kind == remote.Git && !location.IsOnDefaultBranch():
		// Another branch may hold quite different files. It is taken to be this checkout only if the location's path is a
		// subfolder that exists here.
		if !exists || inside == "." || r.Declared != nil && !isOurs {
			return deploy.Checkout{}, "", false
		}
		return checkout, fmt.Sprintf("the branch %s of %s is taken to be this checkout, as its path is here", location.Version, remote.WithoutCredentials(location.URL)), true
	case isOurs:
		return checkout, "", true
	case r.Declared != nil || !exists:
		return deploy.Checkout{}, "", false
	case inside == "." && (len(r.URLs()) > 0 || location.Kind != remote.Git):
		// The path "." exists in every repository, so it does not show that the URL means this one.
		return deploy.Checkout{}, "", false
	}
	return checkout, fmt.Sprintf("%s is taken to be this repository, as its path is here", remote.WithoutCredentials(location.URL)), true
}

// hasAbove reports whether the assumed top of the repository seems to be too deep. That is the case if a location's folder
// is missing under Top, but exists under Top's parent or grandparent.
func (r Repository) hasAbove(files workspace.FS, location deploy.Location) bool {
	inside := deploy.CleanPath(location.Path)
	if !r.IsAssumed || inside == "." || workspace.IsFolder(files, filepath.Join(r.Top, inside)) {
		return false
	}
	// Two levels are enough for the usual case, in which the user has named clusters/NAME.
	return workspace.IsFolder(files, filepath.Join(r.Top, "..", inside)) || workspace.IsFolder(files, filepath.Join(r.Top, "..", "..", inside))
}
