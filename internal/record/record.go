// Package record notes what a function wrote to an object, and which parent asked for it. The notes, called a record,
// are kept in an annotation of the object. A later run reads the record to undo the writes that are no longer asked
// for. docs/records.md has the format.
package record

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// AnnotationPrefix starts every annotation of kascade's. A function's record is stored under the prefix and the
// function's name, as in kascade.dev/label-propagator. Third-party functions have prefixes of their own.
const AnnotationPrefix = "kascade.dev/"

// record is what the steps of one function did to one object.
type record struct {
	writes []*write
	// empty holds the containers that were there, empty or null, before anything was put in them.
	empty map[pointer]*manifest.Node

	locator
	// byPlace indexes the writes that set a value. It is built on demand, and dropped whenever a write is moved or
	// removed.
	byPlace map[place][]*write
}

func (r *record) add(w *write) {
	r.writes = append(r.writes, w)
	r.index(w)
}

func (r *record) remove(match func(*write) bool) {
	if kept := slices.DeleteFunc(r.writes, match); len(kept) < len(r.writes) {
		r.writes, r.byPlace = kept, nil
	}
}

// write is one value that a step set, or one item that it added to a list.
type write struct {
	id     string
	parent Parent
	place  place // For an added item, the container is the list and the key is empty.
	added  bool
	value  *manifest.Node
	was    *manifest.Node // nil if there was no value
	// askedBy is the last run that asked for the write. It is nil if the write was only read from a stored record.
	askedBy *Recorder
}
