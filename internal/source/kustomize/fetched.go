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

// gitMarker matches what, in an address's path, sets a repository apart from the folder in it.
var gitMarker = regexp.MustCompile(`//|\.git(?:/|$)|/_git/`)

// cacheKey returns what the cache would have a remote reference under. It reports false for a
// repository on this machine, which is never fetched.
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

// version is what a plan shows as the old or new value of a remote reference. For a file it is the whole address, since
// any part of that may name the version.
func (r reference) version() string {
	key, _ := r.cacheKey()
	if key.Kind == remote.Git {
		return cmp.Or(key.Version, "HEAD")
	}
	return cmp.Or(key.Version, remote.WithoutCredentials(r.target))
}

// remotesOf returns what a folder's own kustomizations need from the cache. Only a build finds what remote bases need in turn.
func (x *Index) remotesOf(dir string, options Options) (keys []remote.Ref) {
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

// fetched is what the cache has for a reference. If all is empty, it has nothing.
type fetched struct {
	// Dir is a real path.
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
