package fetch

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"
	"go.yaml.in/yaml/v3"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source/remote"
)

const helmLogin = "give credentials with helm repo add"

// index is the list of charts in an HTTP repository.
type index struct {
	Entries map[string][]indexEntry `yaml:"entries"`
}

type indexEntry struct {
	Version string   `yaml:"version"`
	Digest  string   `yaml:"digest"`
	URLs    []string `yaml:"urls"`
}

// resolveChart finds a chart in an HTTP repository.
func (f *Fetcher) resolveChart(ctx context.Context, ref remote.Ref) (content, error) {
	repository, err := url.Parse(ref.URL)
	if err != nil {
		return content{}, err
	}
	client, err := f.clientFor(repository)
	if err != nil {
		return content{}, err
	}
	indexAddress := repository.JoinPath("index.yaml")
	charts, err := once(&f.indexes, indexAddress.String(), func() (*index, error) { return f.readIndex(ctx, client, indexAddress.String()) })
	if err != nil {
		return content{}, err
	}
	entry, err := charts.find(ref.Name, ref.Version)
	if err != nil {
		return content{}, err
	}
	address, err := indexAddress.Parse(entry.URLs[0])
	if err != nil {
		return content{}, err
	}
	var found content
	if address.Scheme == "oci" {
		name, _, _ := strings.Cut(address.Path, ":")
		found, err = f.resolveArtifact(ctx, remote.Ref{Kind: remote.Chart, URL: ociScheme + address.Host + name, Version: entry.Version})
	} else {
		if address.Host == repository.Host && address.RawQuery == "" {
			address.RawQuery = repository.RawQuery // the query may hold a token, and Helm passes it on too
		}
		found, err = f.chartAt(ctx, client, address.String(), entry.Digest)
	}
	found.Version, found.Moves = entry.Version, !isExact(ref.Version)
	return found, err
}

func (f *Fetcher) readIndex(ctx context.Context, client *http.Client, address string) (*index, error) {
	data, err := f.download(ctx, client, address, helmLogin)
	if err != nil {
		return nil, err
	}
	var charts index
	if yaml.Unmarshal(data, &charts) != nil || charts.Entries == nil {
		return nil, diag.Errorf("its index.yaml is not the index of a Helm repository; check the address")
	}
	return &charts, nil
}

func (x *index) find(name, wanted string) (indexEntry, error) {
	entries := slices.DeleteFunc(slices.Clone(x.Entries[name]), func(e indexEntry) bool { return len(e.URLs) == 0 })
	if len(entries) == 0 {
		return indexEntry{}, diag.Errorf("the repository has no chart %q; correct the name", name)
	}
	versions := make([]string, len(entries))
	for i, entry := range entries {
		versions[i] = entry.Version
	}
	version, err := choose(wanted, versions)
	if err != nil {
		return indexEntry{}, err
	}
	return entries[slices.Index(versions, version)], nil
}

// chartAt downloads an archive, and checks it against the index's digest if there is one.
func (f *Fetcher) chartAt(ctx context.Context, client *http.Client, address, wanted string) (content, error) {
	archive, err := f.download(ctx, client, address, helmLogin)
	if err != nil {
		return content{}, err
	}
	actual := digest.FromBytes(archive)
	if wanted != "" && !strings.EqualFold(strings.TrimPrefix(wanted, "sha256:"), actual.Encoded()) {
		return content{}, diag.Errorf("the archive has the digest %s, but the index says %s; ask the repository's owner which is right", actual.Encoded(), wanted)
	}
	return content{
		remote.Resolution{Identity: "chart " + actual.String()},
		func(folder *os.Root) error { return f.newUnpacker(folder).unpackChart(archive) },
	}, nil
}
