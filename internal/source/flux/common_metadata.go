package flux

import "github.com/kascade/kascade/internal/manifest"

// commonMetadata is spec.commonMetadata. Flux puts it on every object, but not on the pod templates in them.
type commonMetadata struct{ Labels, Annotations *manifest.Node }

func commonMetadataOf(spec *manifest.Node) commonMetadata {
	return commonMetadata{spec.Get("commonMetadata", "labels"), spec.Get("commonMetadata", "annotations")}
}

func (m commonMetadata) apply(object *manifest.Object) {
	// If an object's labels or annotations are not a map, they stay as they are for lint to report.
	object.IgnoreFaults(func() {
		for key, value := range m.Labels.Entries() {
			object.Get("metadata", "labels", key).Set(value)
		}
		for key, value := range m.Annotations.Entries() {
			object.Get("metadata", "annotations", key).Set(value)
		}
	})
}
