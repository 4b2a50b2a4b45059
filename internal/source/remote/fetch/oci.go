package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	orascontent "oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry"
	orasremote "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source/remote"
)

const (
	ociScheme      = "oci://"
	chartMediaType = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	registryLogin  = "log in with helm registry login or docker login"

	maxManifestBytes = 4 << 20
	maxTags          = 200_000
)

// resolveArtifact finds a chart or a Flux artifact in a registry.
func (f *Fetcher) resolveArtifact(ctx context.Context, ref remote.Ref) (content, error) {
	address := strings.TrimRight(strings.TrimPrefix(ref.URL, ociScheme), "/")
	if ref.Name != "" {
		address += "/" + ref.Name
	}
	repository, err := orasremote.NewRepository(address)
	if err != nil {
		return content{}, diag.Errorf("this is not the address of an OCI repository; write it as oci://HOST/PATH, in lower case")
	}
	if repository.Client, err = f.registryClient(); err != nil {
		return content{}, err
	}
	wanted := cmp.Or(ref.Version, repository.Reference.Reference)
	if wanted == "" && ref.Kind == remote.OCI {
		wanted = "latest"
	}
	version, manifest, err := findManifest(ctx, repository, wanted)
	if errors.Is(err, http.ErrSchemeMismatch) && isLoopback(repository.Reference.Registry) {
		repository.PlainHTTP = true // as Docker allows for a registry on this machine
		version, manifest, err = findManifest(ctx, repository, wanted)
	}
	if err != nil {
		return content{}, explainRegistry(repository, err)
	}
	layer, err := f.layerOf(manifest, ref.Layer)
	resolution := remote.Resolution{
		Version: version, Identity: string(ref.Kind) + " " + layer.Digest.String(), Moves: !isExact(wanted) && digestIn(wanted) == "",
	}
	return content{resolution, func(folder *os.Root) error {
		archive, err := orascontent.FetchAll(ctx, repository.Blobs(), layer) // this checks the size and the digest
		switch {
		case err != nil:
			return explainRegistry(repository, err)
		case ref.Kind == remote.Chart:
			return f.newUnpacker(folder).unpackChart(archive)
		}
		return f.newUnpacker(folder).unpackGzip(archive, func(name string) string { return name })
	}}, err
}

// digestIn returns the digest of DIGEST or TAG@DIGEST, or "".
func digestIn(version string) string {
	if last := version[strings.LastIndex(version, "@")+1:]; strings.Contains(last, ":") {
		return last
	}
	return ""
}

// findManifest fetches the manifest for wanted, which is a digest, a tag or a version range. A text such as 1.x could be a
// tag or a range, and is tried as a tag first.
func findManifest(ctx context.Context, repository *orasremote.Repository, wanted string) (version string, manifest []byte, err error) {
	if digest := digestIn(wanted); digest != "" {
		manifest, err = readManifest(ctx, repository, digest)
		return wanted, manifest, err
	}
	if tag := strings.ReplaceAll(wanted, "+", "_"); (registry.Reference{Reference: tag}).ValidateReferenceAsTag() == nil {
		if manifest, err = readManifest(ctx, repository, tag); !errors.Is(err, errdef.ErrNotFound) {
			return wanted, manifest, err
		}
	}
	var tags []string
	err = repository.Tags(ctx, "", func(page []string) error {
		if tags = append(tags, page...); len(tags) > maxTags {
			return diag.Errorf("it has more than %d tags; name an exact version", maxTags)
		}
		return nil
	})
	if err != nil {
		return "", nil, err
	}
	if version, err = choose(wanted, tags); err != nil {
		return "", nil, err
	}
	manifest, err = readManifest(ctx, repository, version)
	return version, manifest, err
}

func readManifest(ctx context.Context, repository *orasremote.Repository, reference string) ([]byte, error) {
	descriptor, body, err := repository.FetchReference(ctx, reference)
	if err != nil {
		return nil, err
	}
	defer func() { _ = body.Close() }()
	if descriptor.Size > maxManifestBytes {
		return nil, tooLarge("the manifest", maxManifestBytes)
	}
	return orascontent.ReadAll(body, descriptor)
}

// layerOf returns the first layer of a manifest that has the given media type. If mediaType is "", it returns the layer that
// holds a Helm chart, or else the first layer.
func (f *Fetcher) layerOf(data []byte, mediaType string) (ocispec.Descriptor, error) {
	var manifest ocispec.Manifest
	if json.Unmarshal(data, &manifest) != nil || len(manifest.Layers) == 0 {
		return ocispec.Descriptor{}, diag.Errorf("it has no layers, so it is neither a chart nor an artifact of files; check the address")
	}
	at := slices.IndexFunc(manifest.Layers, func(l ocispec.Descriptor) bool { return l.MediaType == cmp.Or(mediaType, chartMediaType) })
	if at < 0 && mediaType != "" {
		return ocispec.Descriptor{}, diag.Errorf("it has no layer of the media type %s; correct layerSelector.mediaType", diag.Quote(mediaType))
	}
	layer := manifest.Layers[max(0, at)]
	if err := layer.Digest.Validate(); err != nil {
		return layer, diag.Errorf("its layer has a wrong digest (%w); ask its owner to push it again", err)
	}
	if layer.Size > f.limits.download {
		return layer, tooLarge("the download", f.limits.download)
	}
	return layer, nil
}

func explainRegistry(repository *orasremote.Repository, err error) error {
	host := repository.Reference.Registry
	if answer, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
		return badStatus{answer.URL.Host, answer.StatusCode, registryLogin}
	}
	switch {
	case errors.Is(err, auth.ErrBasicCredentialNotFound):
		return badStatus{host, http.StatusUnauthorized, registryLogin}
	case errors.Is(err, errdef.ErrNotFound):
		return badStatus{host, http.StatusNotFound, registryLogin}
	case errors.Is(err, orascontent.ErrMismatchedDigest):
		return diag.Errorf("what %s sent does not match its digest; try again, or tell the registry's owner", host)
	}
	return err
}

func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return name == "localhost" || net.ParseIP(name).IsLoopback()
}
