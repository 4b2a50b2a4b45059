package record

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// Unwritten returns a copy of an object in which all that this step wrote earlier is undone.
// Call it before the run writes to the object.
func (r *Recorder) Unwritten(object *manifest.Object) *manifest.Object {
	unwritten := object.Clone()
	if len(r.ownWrites(object)) == 0 {
		return unwritten
	}
	// While records are held, the annotation's text may be out of date, so the copy gets the record as it is now.
	recordName{unwritten, r.step.Annotation}.field().SetString(r.load(object).encode())
	silence := func(manifest.Field, string, ...any) {}
	_, undoAll := new(Store).Begin(Step{
		Annotation: r.step.Annotation, ID: r.step.ID,
		IsHidden: func(Parent) bool { return false }, IsEditable: func(*manifest.Object) bool { return true },
		Changed: silence, Undone: silence, Warnf: silence, Errorf: silence,
	})
	undoAll([]*manifest.Object{unwritten})
	return unwritten
}

// Locate takes a path in an object's [Recorder.Unwritten] copy, and returns the same field in the object itself. The
// copy lacks the list items that this step added, so an item that comes after one of them has a higher index in the
// object.
func (r *Recorder) Locate(object *manifest.Object, path manifest.Path) manifest.Field {
	field := object.Root()
	for _, segment := range path {
		if segment.IsKey() {
			field = field.Get(segment.Key)
			continue
		}
		index := segment.Index
		for _, added := range r.addedIndexes(field) {
			if added <= index {
				index++
			}
		}
		field = field.Item(index)
	}
	return field
}

// addedIndexes returns the indexes of the items that this step added to a list, in ascending order.
func (r *Recorder) addedIndexes(list manifest.Field) (indexes []int) {
	for _, w := range r.ownWrites(list.Object()) {
		if !w.added || w.place.container != r.load(list.Object()).pointerTo(list) {
			continue
		}
		if index := indexOf(list.Node(), w.value); index >= 0 {
			indexes = append(indexes, index)
		}
	}
	slices.Sort(indexes)
	return indexes
}
