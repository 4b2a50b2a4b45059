package scan

import "github.com/kascade/kascade/internal/manifest"

// uncheckedObject is an object whose schema is not known. It holds only the kind and a digest of the content, so an unchanged
// object has equal values on both sides of a change.
type uncheckedObject struct{ kind, digest string }

func (o *Outcome) addUnchecked(object *manifest.Object, isSide bool) {
	kind := object.GroupKind().Kind
	if o.Unchecked[kind]++; isSide {
		o.uncheckedObjects = append(o.uncheckedObjects, uncheckedObject{kind, object.Node().Digest()})
	}
}

// subtractUnchecked removes from Unchecked each object that was also unchecked in the base revision, with the same content.
func (o *Outcome) subtractUnchecked(base *Outcome) {
	known := map[uncheckedObject]int{}
	for _, object := range base.uncheckedObjects {
		known[object]++
	}
	clear(o.Unchecked)
	for _, object := range o.uncheckedObjects {
		if known[object]--; known[object] < 0 {
			o.Unchecked[object.kind]++
		}
	}
}
