// Package checksum computes the digest of the config that a pod reads, and finds the digests that later edits have left
// stale. restart-annotator's manual defines the algorithm. A change to the algorithm would restart every user's pods.
package checksum

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// Annotation holds the checksum, in a pod template.
const Annotation = krm.AnnotationPrefix + "config-checksum"

// Of returns the field that holds a pod template's checksum. The template's kind must allow pod annotations.
func Of(pods kinds.Template) manifest.Field { return pods.Annotations().Get(Annotation) }

type digest = [sha256.Size]byte

// Hasher computes checksums. The zero value is ready to use.
type Hasher struct {
	// OnBadBase64, if set, is called once for each value that cannot be decoded.
	OnBadBase64 func(manifest.Field)

	contents map[*manifest.Object]*content
}

// content is the hashed data of a ConfigMap or Secret. It is cached, since many workloads may use the same object.
type content struct {
	values map[string]digest
	whole  digest
}

// Sum returns the checksum of the sources. It leaves names out, since kustomize changes them after functions have run.
func (h *Hasher) Sum(sources []Source) string {
	hash := sha256.New()
	for _, source := range sources {
		fmt.Fprintf(hash, "%s  %s\n", h.digestOf(source), source.Object.GroupKind().Kind)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func (h *Hasher) digestOf(source Source) string {
	if source.Generated != nil {
		return source.Generated.Spec(source.Use).Digest()
	}
	content := h.contentOf(source.Object)
	if source.Use.Whole {
		return fmt.Sprintf("%x", content.whole)
	}
	return fmt.Sprintf("%x", content.sum(source.Use.Keys))
}

func (c *content) sum(keys []string) digest {
	var lines []byte
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		if value, found := c.values[key]; found {
			lines = fmt.Appendf(lines, "%x  %s\n", value, key)
		}
	}
	return sha256.Sum256(lines)
}

func (h *Hasher) contentOf(object *manifest.Object) *content {
	if known := h.contents[object]; known != nil {
		return known
	}
	encoded, plain := "binaryData", "data"
	if object.GroupKind() == kinds.Secret {
		encoded, plain = "data", "stringData"
	}
	read := &content{values: map[string]digest{}}
	for key, field := range object.Get(encoded).Entries() {
		read.values[key] = sha256.Sum256(h.decode(field))
	}
	// As on the server, stringData wins over data.
	for key, field := range object.Get(plain).Entries() {
		_ = field.Text() // This marks a map or a list as malformed, which reading the node does not.
		read.values[key] = sha256.Sum256([]byte(field.Node().DigestText()))
	}
	read.whole = read.sum(slices.Collect(maps.Keys(read.values)))
	if h.contents == nil {
		h.contents = map[*manifest.Object]*content{}
	}
	h.contents[object] = read
	return read
}

func (h *Hasher) decode(field manifest.Field) []byte {
	text := field.Text()
	if field.IsCiphertext() {
		return []byte(text)
	}
	value, err := base64.StdEncoding.DecodeString(text)
	if err != nil && h.OnBadBase64 != nil {
		h.OnBadBase64(field)
	}
	return value
}
