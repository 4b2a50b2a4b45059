package rules

import (
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
)

var generatedName = &Rule{
	ID: "generated-name", Severity: krm.Warning, Optional: true,
	Summary: "An object has only generateName, which kubectl apply refuses",
	Fix:     "give it a name, or use kubectl create",
	object: func(r report, s *subject) {
		if s.Name() == "" {
			r.addf(s.Get("metadata", "generateName"), "kubectl apply refuses an object without a name")
		}
	},
}

const annotationLimit = validation.TotalAnnotationSizeLimitB

// sizeOfAnnotations counts bytes as the server does. It skips the annotations that tools remove before they apply,
// and encrypted ones, whose real size is not known.
func sizeOfAnnotations(annotations *manifest.Node) int {
	return manifest.SizeOfAnnotations(annotations, func(_, value string) bool { return manifest.IsCiphertext(value) })
}

var lastAppliedSize = &Rule{
	ID: "last-applied-size", Severity: krm.Warning,
	Summary: "An object is too large for client-side kubectl apply",
	Fix:     "use kubectl apply --server-side, or Argo CD's ServerSideApply=true, or split the object",
	object: func(r report, s *subject) {
		annotations := s.Node().Get("metadata", "annotations")
		if mostJSONBytes(s.Node()) < annotationLimit/2 || sizeOfAnnotations(annotations) > annotationLimit ||
			s.IsEncrypted() || avoidsClientSideApply(s) {
			return
		}
		size := sizeOfAnnotations(annotations.With(manifest.LastApplied, nil)) + manifest.SizeOfLastApplied(s.Node())
		if size > annotationLimit {
			r.addf(s.Get("metadata", "name"),
				"kubectl apply copies the object into an annotation, which makes about %d bytes of them, and the limit is %d",
				size, annotationLimit)
		}
	},
}

// avoidsClientSideApply reports whether the deployer sends an object in a way that keeps no copy of it in an annotation.
func avoidsClientSideApply(s *subject) bool {
	return s.mode == apiserver.ServerSide || s.policy.Tool == syncpolicy.FluxHelm || syncpolicy.IsSentWhole(s.Object, *s.policy)
}

// mostJSONBytes returns an upper bound on a value's size as JSON. That costs far less than encoding the value.
func mostJSONBytes(node *manifest.Node) int {
	const longestEscape, punctuation = len(`\u003c`), len(`"":null,`)
	size := longestEscape*len(node.Text()) + punctuation
	for key, value := range node.Entries() {
		size += longestEscape*len(key) + mostJSONBytes(value)
	}
	for _, item := range node.Items() {
		size += mostJSONBytes(item)
	}
	return size
}
