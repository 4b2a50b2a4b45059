package record

import (
	"iter"
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Provenance says who asked for a value that an object holds.
type Provenance struct {
	Function string
	Parent   Parent
	Path     manifest.Path
}

// IsAnnotation reports whether an annotation is a function's record of what it wrote. A third-party function may use
// any annotation prefix, so its record is recognized by how the value starts.
func IsAnnotation(key, value string) bool {
	return strings.HasPrefix(value, `{"v":`) && (strings.HasPrefix(key, AnnotationPrefix) || recordStart.MatchString(value))
}

var recordStart = regexp.MustCompile(`^\{"v":\d+,"steps":\[\{"id":"[^"]*",("parent":"[^"]*",)?"(set|added)":\{"(/|")`)

// Drop moves every record from an object's annotations to its asides, which are never written out. [ProvenanceOf] still
// reads the records there.
func Drop(object *manifest.Object) {
	if object.IsEncrypted() {
		return
	}
	for _, stored := range recordsOn(object) {
		object.AddAside(stored)
		object.DropAnnotations(func(key string) bool { return key == stored.Key })
	}
}

func recordsOn(object *manifest.Object) (records []manifest.Aside) {
	for key, text := range object.Node().Get("metadata", "annotations").Entries() {
		if IsAnnotation(key, text.Text()) {
			records = append(records, manifest.Aside{Key: key, Value: text.Text()})
		}
	}
	return records
}

// ProvenanceOf returns who asked for each value that a function wrote to the object. It reads the records in the
// annotations, and also those that [Drop] or "record: false" moved to the object's asides, which exist only in memory.
// It leaves out values that were since edited by hand.
func ProvenanceOf(object *manifest.Object) []Provenance {
	var found []Provenance
	for _, stored := range append(recordsOn(object), object.Asides()...) {
		// The error is ignored. An aside that is not a record gives no writes, and a damaged record is reported by its
		// own function.
		decoded, _ := decodeRecord(stored.Value)
		decoded.followItems(object)
		for _, w := range decoded.writes {
			field := decoded.holder(w, object)
			if !field.Exists() {
				continue
			}
			if w.added {
				field = field.Parent()
			}
			found = append(found, Provenance{strings.TrimPrefix(stored.Key, AnnotationPrefix), w.parent, field.Path()})
		}
	}
	return found
}

// IsRecorded reports whether the record of any function says that it gave the field its value.
func (r *Recorder) IsRecorded(field manifest.Field) bool {
	_, recorded := r.Overwritten(field)
	return recorded
}

// Overwritten reports whether any function wrote a field's present value, and returns what the field had before.
func (r *Recorder) Overwritten(field manifest.Field) (was *manifest.Node, recorded bool) {
	at := new(locator).placeOf(field)
	for _, w := range r.recordedWrites(field.Object()) {
		if w.sets(at) && manifest.Equal(w.value, field.Node()) {
			return w.was, true
		}
	}
	return nil, false
}

// recordedWrites yields every write in the object's records, of all functions, with the key of the annotation that
// holds it.
func (r *Recorder) recordedWrites(object *manifest.Object) iter.Seq2[string, *write] {
	return func(yield func(string, *write) bool) {
		for _, stored := range recordsOn(object) {
			rec := r.open[object]
			if rec == nil || stored.Key != r.step.Annotation {
				rec = r.store.load(recordName{object, stored.Key})
			}
			for _, w := range rec.writes {
				if !yield(stored.Key, w) {
					return
				}
			}
		}
	}
}
