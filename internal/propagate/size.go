package propagate

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/record"
)

// sizeLimit is the most that the API server takes for the keys and values of one annotation map.
const sizeLimit = validation.TotalAnnotationSizeLimitB

const tooLarge = "would hold %d bytes, and the API server takes at most %d; copy fewer or shorter annotations"

// checkSizes reports each annotation map that this run has made larger than the API server allows. It must run after
// the undo record is updated, since that record is an annotation too.
func (p *propagation) checkSizes() {
	for _, t := range p.targets {
		if slices.ContainsFunc(t.places, func(at *place) bool { return at.isEdited }) {
			p.checkSize(t)
		}
	}
}

func (p *propagation) checkSize(t *target) {
	for _, at := range t.places {
		if size := sizeOf(at.field.Node()); size > sizeLimit && size > sizeOf(at.initial) {
			p.run.Errorf(at.field, tooLarge, size, sizeLimit)
			return
		}
	}
	own := t.places[0]
	size := sizeOf(own.field.Node()) + p.run.RecordsSize(t.object)
	switch {
	case size > sizeLimit:
		p.run.Errorf(own.field, tooLarge+", or leave out the undo record, which repeats them, with record: false", size, sizeLimit)
	case size+manifest.SizeOfLastApplied(t.object.Node()) > sizeLimit && sizeOf(own.initial)+manifest.SizeOfLastApplied(t.before) <= sizeLimit:
		p.run.Warnf(own.field, "leaves no room for the copy of the object that a client-side kubectl apply adds; apply it server-side, or copy fewer annotations")
	}
}

// sizeOf returns the bytes in the keys and values of an annotation map. It leaves out undo records, and the annotations
// that kpt and kustomize remove before the object is applied.
func sizeOf(annotations *manifest.Node) int {
	return manifest.SizeOfAnnotations(annotations, record.IsAnnotation)
}
