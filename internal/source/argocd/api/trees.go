package api

import (
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/internal/manifest"
)

// ParseYAML parses text as Argo CD does: only the first document counts, and the last value of a repeated key wins. It
// returns a bool instead of an error, since the parser's message may quote a secret.
func ParseYAML(text []byte) (node *manifest.Node, ok bool) {
	data, err := yaml.YAMLToJSON(manifest.ToUTF8(text))
	if err != nil {
		return nil, false
	}
	node, err = manifest.ParseJSON(string(data))
	return node, err == nil
}

// MergePatch applies a JSON merge patch that is written in YAML. ok is false if the patch is neither a map nor empty, or
// cannot be applied.
func MergePatch(document, patch []byte) (patched *manifest.Node, ok bool) {
	tree, ok := ParseYAML(patch)
	if ok && tree.Kind() == manifest.Null {
		tree = manifest.NewMap()
	}
	if tree.Kind() != manifest.Map {
		return nil, false
	}
	data, err := jsonpatch.MergePatch(document, tree.JSON())
	if err != nil {
		return nil, false
	}
	patched, err = manifest.ParseJSON(string(data))
	return patched, err == nil
}
