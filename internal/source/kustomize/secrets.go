package kustomize

import (
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// addSecretPairs records the content of a generated Secret, so that error messages can mask it. The text is a whole file,
// or lines of KEY=value.
func (b *build) addSecretPairs(text string) {
	b.secrets.Add(text)
	for line := range strings.Lines(text) {
		if _, value, found := strings.Cut(line, "="); found {
			b.secrets.Add(strings.Trim(value, "\"'\r\n"))
		}
	}
}

// addSecretsIn records the data in Secrets and in their patches, so that error messages can mask it. A JSON patch does not
// name the kind of its target, so any value that it puts under data or stringData is treated as secret.
func (b *build) addSecretsIn(documents []*manifest.Object) {
	b.secrets.AddObjects(documents)
	for _, document := range documents {
		for _, operation := range document.Node().Items() {
			if path := operation.Get("path").Text(); strings.HasPrefix(path, "/data") || strings.HasPrefix(path, "/stringData") {
				b.secrets.AddNode(operation.Get("value"))
			}
		}
	}
}
