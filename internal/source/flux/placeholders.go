package flux

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// placeholderKey is the key of a [manifest.Aside] whose value is a placeholder, such as ${HOST}. kascade leaves a
// placeholder where Flux fills in a value that is secret or not known. A Kustomization that later meets the placeholder,
// as in its own spec.patches, must not take it for one of its own variables.
const placeholderKey = "flux-placeholder"

// markPlaceholders records placeholders on a Flux Kustomization or a ConfigMap. Other kinds need no record, since a later
// Kustomization takes text with placeholders only from its own spec and from the ConfigMaps in substituteFrom.
func markPlaceholders(object *manifest.Object, placeholders []string) {
	if kind := object.GroupKind(); kind == kinds.FluxKustomization || kind == kinds.ConfigMap {
		for _, each := range placeholders {
			object.AddAside(manifest.Aside{Key: placeholderKey, Value: each})
		}
	}
}

// placeholdersIn returns the placeholders that are recorded on an object, and that occur in a text from that object.
func placeholdersIn(object *manifest.Object, text string) (found []string) {
	for _, aside := range object.Asides() {
		if aside.Key == placeholderKey && strings.Contains(text, aside.Value) {
			found = append(found, aside.Value)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
