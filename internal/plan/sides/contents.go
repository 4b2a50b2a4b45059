package sides

import (
	"regexp"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

// looksLikeManifest reports whether a file has top-level apiVersion and kind keys on either side.
func (c *comparison) looksLikeManifest(file changedSource) bool {
	return slices.ContainsFunc(c.contentsOf(file), hasManifestKeys)
}

// contentsOf returns a file's content on each side. It is empty on a side that lacks the file, or cannot read it.
func (c *comparison) contentsOf(file changedSource) [][]byte {
	earlier, _ := c.before.files().Read(workspace.Entry{Path: file.earlier})
	later, _ := c.after.files().Read(workspace.Entry{Path: file.later})
	return [][]byte{earlier, later}
}

// documentsOf returns the YAML documents that a file has on either side.
func (c *comparison) documentsOf(file changedSource) (all []*manifest.Object) {
	for _, data := range c.contentsOf(file) {
		documents, _ := new(manifest.Lenient).ParseDocuments("", data) // a text that cannot be parsed has no documents
		all = append(all, documents...)
	}
	return all
}

var manifestKeys = regexp.MustCompile(`(?ms)^apiVersion: .*^kind: |^kind: .*^apiVersion: `)

// hasManifestKeys reports whether a text has top-level apiVersion and kind keys. It searches the lines first, since a
// template may not be valid YAML. It then parses the text, to find the keys in JSON and in flow style.
func hasManifestKeys(data []byte) bool {
	if manifestKeys.Match(manifest.ToUTF8(data)) {
		return true
	}
	documents, _ := new(manifest.Lenient).ParseDocuments("", data) // a text that cannot be parsed has no documents
	return slices.ContainsFunc(documents, func(document *manifest.Object) bool {
		return document.APIVersion() != "" && document.GroupKind().Kind != ""
	})
}
