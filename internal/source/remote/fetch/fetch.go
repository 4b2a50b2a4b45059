// Package fetch fills the cache from OCI registries, HTTP servers and Git repositories. It trusts neither the addresses,
// which come from the repository's files, nor the servers' answers.
package fetch

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"oras.land/oras-go/v2/registry/remote/auth"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/memo"
	"github.com/kascade/kascade/internal/source/remote"
)

// TimeLimit is how long fetching one reference may take.
const TimeLimit = 10 * time.Minute

// limits holds the most that one reference may bring: bytes downloaded, bytes unpacked, and files.
type limits struct {
	download, unpacked int64
	files              int
}

// Fetcher brings references into a cache. Several goroutines may use it at once.
type Fetcher struct {
	cache  *remote.Cache
	hosts  Hosts
	limits limits
	client *http.Client

	registryClient   func() (*auth.Client, error)
	helmRepositories func() ([]helmRepository, error)
	indexes          memo.Map[string, func() (*index, error)]
	results          memo.Map[remote.Ref, func() (remote.Resolution, error)]
}

// New returns a fetcher that connects only to the given hosts, or to any host if the list is empty.
func New(cache *remote.Cache, hosts Hosts) *Fetcher {
	f := &Fetcher{cache: cache, hosts: hosts, limits: limits{download: 256 << 20, unpacked: 1 << 30, files: 200_000}}
	f.client = f.newClient(newTransport())
	f.registryClient, f.helmRepositories = sync.OnceValues(f.newRegistryClient), sync.OnceValues(readHelmRepositories)
	return f
}

// content is what a reference has been resolved to. fill writes its files into a folder.
type content struct {
	remote.Resolution
	fill func(*os.Root) error
}

// Fetch resolves a reference and stores its content in the cache. Each reference is tried only once, and a second call
// gives the same result. The error names the reference, and has no credentials in it.
func (f *Fetcher) Fetch(ctx context.Context, ref remote.Ref) (remote.Resolution, error) {
	return once(&f.results, ref, func() (remote.Resolution, error) {
		ctx, cancel := context.WithTimeoutCause(ctx, TimeLimit, diag.Errorf("it took more than %v; try again", TimeLimit))
		defer cancel()
		found, err := f.resolve(ctx, ref)
		if err == nil {
			err = f.cache.Store(ref, found.Resolution, found.fill)
		}
		if err == nil {
			return found.Resolution, nil
		}
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		} else if errors.As(err, new(x509.UnknownAuthorityError)) {
			err = diag.Errorf("its certificate is from an authority that this machine does not know; " +
				"add that to the system's, on Linux name its folder in SSL_CERT_DIR, or for a chart repository use helm repo add --ca-file")
		} else if failed, ok := errors.AsType[*url.Error](err); ok {
			// A url.Error quotes the whole address, and a redirect's address may hold a signature. The inner error names at
			// most the host.
			err = failed.Err
		}
		return remote.Resolution{}, fmt.Errorf("cannot fetch %s: %s", ref, remote.WithoutCredentials(err.Error()))
	})
}

func (f *Fetcher) resolve(ctx context.Context, ref remote.Ref) (content, error) {
	switch {
	case ref.Kind == remote.Git:
		return f.resolveGit(ctx, ref)
	case ref.Kind == remote.File:
		return f.resolveFile(ctx, ref)
	case ref.Kind == remote.OCI || strings.HasPrefix(ref.URL, ociScheme):
		return f.resolveArtifact(ctx, ref)
	default:
		return f.resolveChart(ctx, ref)
	}
}

// Opener returns a function like [remote.Cache.Open] that fetches what the cache lacks.
func (f *Fetcher) Opener(ctx context.Context) func(remote.Ref) (dir string, err error) {
	return func(ref remote.Ref) (string, error) {
		if dir, err := f.cache.Open(ref); err == nil {
			return dir, nil
		}
		if _, err := f.Fetch(ctx, ref); err != nil {
			return "", err
		}
		return f.cache.Open(ref)
	}
}

// once computes the result for a key the first time that it is asked for, and remembers an error too.
func once[K comparable, V any](results *memo.Map[K, func() (V, error)], key K, compute func() (V, error)) (V, error) {
	return results.Get(key, func() func() (V, error) { return sync.OnceValues(compute) })()
}
