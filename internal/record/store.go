package record

import "github.com/kascade/kascade/internal/manifest"

// openRecord is one function's record on one object, decoded, while steps run.
type openRecord struct {
	record
	// damage is set if the stored record cannot be read. The run then fails, so nothing is stored.
	damage error
	// pending is set while the record has changes that are not yet written to its annotation.
	pending bool
	// tree is the object's content when the record's paths were last checked against it. If the object has changed
	// since, load checks the paths again.
	tree *manifest.Node
}

// recordName names a record by its object and its annotation.
type recordName struct {
	object     *manifest.Object
	annotation string
}

// Store holds the decoded records while steps run. The zero value is ready to use.
type Store struct {
	open  map[recordName]*openRecord
	holds int
}

// Hold keeps records decoded from step to step until release is called. Without it, each step would decode and encode
// the writes of all the steps before it. While records are held, each object has the right annotation keys, but the
// text of a record may be out of date. [Store.Flush] brings the text up to date.
func (s *Store) Hold() (release func()) {
	s.holds++
	return func() {
		if s.holds--; s.holds == 0 {
			s.Flush()
		}
	}
}

// Flush writes the held records to their objects.
func (s *Store) Flush() {
	for name, rec := range s.open {
		if rec.pending {
			name.field().SetString(rec.encode())
		}
	}
	s.open = nil
}

func (k recordName) field() manifest.Field {
	return k.object.Get("metadata", "annotations", k.annotation)
}

func (s *Store) load(key recordName) *openRecord {
	rec := s.open[key]
	if rec == nil {
		rec = &openRecord{}
		if text := key.object.Annotation(key.annotation); text != "" {
			rec.record, rec.damage = decodeRecord(text)
		}
		if s.open == nil {
			s.open = map[recordName]*openRecord{}
		}
		s.open[key] = rec
	}
	if rec.tree != key.object.Node() {
		rec.followItems(key.object)
		rec.tree = key.object.Node()
	}
	return rec
}

// load returns the function's record on an object, and reports a damaged one once.
func (r *Recorder) load(object *manifest.Object) *openRecord {
	rec := r.open[object]
	if rec == nil {
		key := recordName{object, r.step.Annotation}
		rec = r.store.load(key)
		if r.open[object] = rec; rec.damage != nil {
			r.step.Errorf(key.field(), "%v", rec.damage)
		}
	}
	return rec
}

// save puts the record on its object, or takes it off if it is empty.
func (r *Recorder) save(object *manifest.Object, rec *openRecord) {
	if !r.KeepsRecords() {
		r.setAside(object, rec)
	}
	rec.forgetUnusedEmpties()
	rec.pending = false
	switch {
	case len(rec.writes) == 0:
		object.DropAnnotations(func(key string) bool { return key == r.step.Annotation })
	case object.Annotation(r.step.Annotation) == "":
		// A new annotation is written at once, so that the order of the annotations is the same whether the steps run
		// in one process or in several.
		recordName{object, r.step.Annotation}.field().SetString(rec.encode())
	default:
		rec.pending = true
	}
}

// setAside implements "record: false". It moves the step's writes from the record to the object's asides, which exist
// only in memory, for [ProvenanceOf] to read. Later steps then treat the values as hand-written, just as they would if
// they ran in another process.
func (r *Recorder) setAside(object *manifest.Object, rec *openRecord) {
	own := r.ownWrites(object)
	if len(own) == 0 {
		return
	}
	object.AddAside(manifest.Aside{Key: r.step.Annotation, Value: (&record{writes: own}).encode()})
	// If this step overwrote another step's value, that step's write is removed from the record too. Otherwise the next
	// run would take this step's value for the original, and an undo would bring it back.
	overwritten := map[*write]bool{}
	for _, over := range own {
		for _, w := range rec.writesAt(over.place) {
			if !over.added && !manifest.Equal(w.value, over.value) && rec.holder(over, object).Exists() {
				overwritten[w] = true
			}
		}
	}
	rec.remove(func(w *write) bool { return r.owns(w) || overwritten[w] })
}

// RecordsSize returns how many bytes of an object's annotations are taken up by the records of all functions.
func (r *Recorder) RecordsSize(object *manifest.Object) (size int) {
	for _, stored := range recordsOn(object) {
		if rec := r.store.open[recordName{object, stored.Key}]; rec != nil && rec.pending {
			stored.Value = rec.encode()
		}
		size += len(stored.Key) + len(stored.Value)
	}
	return size
}
