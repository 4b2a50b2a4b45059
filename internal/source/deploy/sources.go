package deploy

import (
	"path"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

// Sources gives the files that a deployer names.
type Sources interface {
	// Checkout finds a location in this repository, or else in the cache. The error is a
	// [diag.Unavailable] if it is in neither.
	Checkout(location Location) (Checkout, error)
	// Files reads inside a checkout, and nowhere else. What is read counts as an input of the unit.
	Files(checkout Checkout) *workspace.Workspace
	// Workers run the templates and programs in those files, which may never end.
	Workers() *worker.Pool
}

// Location is a path in a source. With no URL, it is in this repository.
type Location struct {
	remote.Ref
	// Path has slashes, and starts at the top of the source.
	Path string
}

// IsOnDefaultBranch reports whether the location names no revision, or one that usually means the default branch.
func (l Location) IsOnDefaultBranch() bool {
	return slices.Contains([]string{"", "HEAD", "main", "master", "trunk"}, strings.TrimPrefix(l.Version, "refs/heads/"))
}

// CleanPath cleans a path that starts at the top of a source. The result cannot lead out of the source, so ../a and /a
// both give a. The top is ".".
func CleanPath(name string) string { return path.Join(".", path.Clean("/"+name)) }

// Checkout says where the files of a [Location] are on this machine: in this repository, or in the cache.
type Checkout struct {
	// Root is the top of the source, and Dir the location's path under it. Dir need not exist.
	Root, Dir string
	// IsLocal is set if the source is the repository that kascade runs in.
	IsLocal bool
	// Address is what messages call Root, for a source from the cache.
	Address string
}
