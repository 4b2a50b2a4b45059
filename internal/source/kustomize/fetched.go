package kustomize

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/workspace"
)

// gitMarker matches the parts of a URL's path that show it to be a Git repository: "//", ".git" or "/_git/".
var gitMarker = regexp.MustCompile(`//|\.git(?:/|$)|/_git/`)

// cacheKey returns the key under which the cache stores a remote reference. It reports false for a file:// repository,
// which is never fetched.
func (r reference) cacheKey() (remote.Ref, bool) {
	origin := r.origin()
	address, isHTTP := r.webAddress()
	if isHTTP && (origin.Repo == "" || slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(address.Path))) {
		return remote.Ref{Kind: remote.File, URL: r.target}, true
	}
	submodules, err := strconv.ParseBool(r.query().Get("submodules"))
	ref := remote.Ref{Kind: remote.Git, URL: origin.Repo, Version: origin.Ref, SkipSubmodules: err == nil && !submodules}
	if isHTTP && !gitMarker.MatchString(address.Path) {
		// Only the server can tell whether this is a file or a repository.
		ref.Kind, ref.URL, ref.Name = remote.File, r.target, origin.Repo
	}
	return ref, !strings.HasPrefix(origin.Repo, "file://")
}

// version returns the text that a plan shows as the old or new version of a remote reference. For a file it returns the
// whole URL, since any part of the URL may hold the version.
func (r reference) version() string {
	key, _ := r.cacheKey()
	if key.Kind == remote.Git {
		return cmp.Or(key.Version, "HEAD")
	}
	return cmp.Or(key.Version, remote.WithoutCredentials(r.target))
}

// RemotesOf returns the remote bases, files and charts that a folder's local kustomizations name. A remote base may name
// more, and only a build finds those.
func (x *Index) RemotesOf(dir string, options Options) (keys []remote.Ref) {
	for _, folder := range x.closure(dir) {
		if options.rendersCharts() {
			keys = append(keys, folder.remoteCharts...)
		}
		for _, ref := range folder.remotes {
			if key, ok := ref.cacheKey(); ok && !options.AllowRemote {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// fetched is the cache's answer for a remote reference. The zero value means that the cache does not have it.
type fetched struct {
	// Dir is the real path of the folder in the cache.
	Dir    string
	IsFile bool
	// Failure says why a fetch on demand failed.
	Failure string
}

// openCached asks the cache for a reference, and notes the folder that it gives.
func (x *Index) openCached(open func(remote.Ref) (string, error), ref remote.Ref) fetched {
	if open == nil {
		return fetched{}
	}
	dir, err := open(ref)
	if errors.As(err, new(*diag.Unavailable)) {
		return fetched{}
	} else if err != nil {
		return fetched{Failure: err.Error()}
	}
	dir = workspace.Resolve(dir)
	x.cached.Add(dir)
	_, err = workspace.Disk{}.Stat(filepath.Join(dir, remote.FileName))
	return fetched{Dir: dir, IsFile: ref.Kind == remote.File && err == nil}
}
