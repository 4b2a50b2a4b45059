package kinds

import "github.com/kascade/kascade/internal/manifest"

// Comparison is how a controller tells whether its pod template has changed. It applies to spec.template.
type Comparison uint8

// The ways to compare. The zero value is for a template that is compared as it is written.
const (
	// WithDefaults fills in a pod's defaults first, so writing one out changes nothing.
	WithDefaults Comparison = iota + 1
	// ByStoredText also fills in defaults, but compares quantities by the text that the API server stores. So 1Gi differs
	// from 1073741824, but not from 1024Mi, which is stored as 1Gi.
	ByStoredText
)

// Hold is an exception to [Row.OnEdit]. For example, the pods of a paused workload do not restart when its template is
// edited.
type Hold struct {
	// When reports whether the hold applies to an object. If When is nil, the hold always applies.
	When func(object *manifest.Node) bool
	// MetadataOnly limits the hold to edits of labels and annotations.
	MetadataOnly bool
	// Reason tells the user what happens instead of the row's OnEdit.
	Reason string
}

// HoldOn returns the reason of the first hold that applies to an edit to the object's pod templates, or "".
func (r *Row) HoldOn(object *manifest.Node, metadataOnly bool) string {
	for _, hold := range r.Holds {
		if (metadataOnly || !hold.MetadataOnly) && (hold.When == nil || hold.When(object)) {
			return hold.Reason
		}
	}
	return ""
}

var patchesMetadata = Hold{MetadataOnly: true, Reason: "its operator puts labels and annotations on the running pods, with no restart"}

// holdIf returns a hold that applies where a field has one of the values.
func holdIf(reason, path string, values ...string) Hold {
	return Hold{Reason: reason, When: fieldIs(path, values...)}
}

// HasNamedRevision reports whether a Knative Service or Configuration gives its revision a fixed name. Knative refuses a
// changed template unless that name changes too.
func HasNamedRevision(object *manifest.Object) bool {
	return object.GroupKind().Group == KnativeService.Group && object.Node().Get("spec", "template", "metadata", "name").Kind() != manifest.Null
}
