package deploy

import (
	"path"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

// Sources gives a [Deployer] access to the files of Git repositories, charts and other sources.
type Sources interface {
	// Checkout finds a location in this repository, or else in the cache that `kascade fetch` fills. The error is a
	// [diag.Unavailable] if the location is in neither.
	Checkout(location Location) (Checkout, error)
	// Files returns a workspace that can read only inside the checkout. Each file of this repository that it reads becomes
	// an input of the [Unit], which means that a plan looks at the unit when the file changes.
	Files(checkout Checkout) *workspace.Workspace
	// Workers returns the pool of processes that run a source's templates and Jsonnet. Such code may loop for ever, so it
	// does not run in the main process.
	Workers() *worker.Pool
}

// Location is a path in a source. A location with no URL is in this repository.
type Location struct {
	remote.Ref
	// Path is relative to the top of the source, and uses forward slashes.
	Path string
	// IsPinned is set if Version is known to be a tag, a commit or a range of versions, even if it looks like a branch.
	IsPinned bool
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
	// Root is the source's top folder. Dir is the full path of the location under Root, and need not exist.
	Root, Dir string
	// IsLocal is set if the source is the repository that kascade runs in.
	IsLocal bool
	// Address is the name that messages use for Root if the source is in the cache.
	Address string
}
