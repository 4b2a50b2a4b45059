package record

import "github.com/kascade/kascade/internal/manifest"

func (w *write) sets(at place) bool { return !w.added && w.place == at }

func (r *record) find(at place, id string) *write {
	for _, w := range r.writesAt(at) {
		if w.id == id {
			return w
		}
	}
	return nil
}

// otherWrite returns a write to the place by a step other than id, or nil. If there are several, it returns the one
// whose step id sorts first.
func (r *record) otherWrite(at place, id string) (first *write) {
	for _, w := range r.writesAt(at) {
		if w.id != id && (first == nil || w.id < first.id) {
			first = w
		}
	}
	return first
}

// base returns the value that a person gave a place. That is the current value, unless a step wrote the current value.
// In that case it is the value that the step overwrote.
func (r *record) base(at place, current *manifest.Node) *manifest.Node {
	if current == nil {
		return nil
	}
	for _, w := range r.writesAt(at) {
		if manifest.Equal(w.value, current) {
			return w.was
		}
	}
	return current
}

// writesAt returns the writes that set a place, in order.
func (r *record) writesAt(at place) []*write {
	if r.byPlace == nil && len(r.writes) > 0 {
		r.byPlace = make(map[place][]*write, len(r.writes))
		for _, w := range r.writes {
			r.index(w)
		}
	}
	return r.byPlace[at]
}

func (r *record) index(w *write) {
	if r.byPlace != nil && !w.added {
		r.byPlace[w.place] = append(r.byPlace[w.place], w)
	}
}
