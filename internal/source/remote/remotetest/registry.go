package remotetest

import (
	"io"
	"log"
	"net/http"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/stretchr/testify/require"
	"oras.land/oras-go/v2"
	orasremote "oras.land/oras-go/v2/registry/remote"
)

// Registry is an OCI registry.
type Registry struct {
	http.Handler
	Host string
}

// NewRegistry starts an empty registry.
func NewRegistry(t *testing.T) Registry {
	t.Helper()
	handler := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	return Registry{handler, Serve(t, handler)}
}

// Layer is an archive in an OCI artifact.
type Layer struct{ MediaType, Archive string }

// Push stores an archive under a tag, as the layer of a Helm chart. It returns the digest of the manifest.
func (r Registry) Push(t *testing.T, name, tag, archive string) (digest string) {
	t.Helper()
	return r.PushLayers(t, name, tag, Layer{"application/vnd.cncf.helm.chart.content.v1.tar+gzip", archive})
}

// PushLayers is like [Registry.Push], for an artifact with any layers.
func (r Registry) PushLayers(t *testing.T, name, tag string, layers ...Layer) (digest string) {
	t.Helper()
	repository, err := orasremote.NewRepository(r.Host + "/" + name)
	require.NoError(t, err)
	repository.PlainHTTP = true
	pushed := make([]ocispec.Descriptor, len(layers))
	for i, layer := range layers {
		pushed[i], err = oras.PushBytes(t.Context(), repository, layer.MediaType, []byte(layer.Archive))
		require.NoError(t, err)
	}
	manifest, err := oras.PackManifest(t.Context(), repository, oras.PackManifestVersion1_0, "application/vnd.cncf.helm.config.v1+json",
		oras.PackManifestOptions{Layers: pushed})
	require.NoError(t, err)
	require.NoError(t, repository.Tag(t.Context(), manifest, tag))
	return manifest.Digest.String()
}
