package manifest

import (
	"maps"
	"slices"
	"sync"

	"github.com/kascade/kascade/internal/diag"
)

// Fault is a field whose value has the wrong shape for the code that read it, such as labels that are a list.
type Fault struct {
	Field Field
	Want  Kind
	Got   Kind
}

// Message returns the text of [Fault.Err].
func (f Fault) Message() string { return f.Err().Error() }

// Err says what is wrong and how to mend it. The message never includes the value, which may be secret.
func (f Fault) Err() error {
	return diag.Errorf("is %s, where %s is needed; rewrite it as %s or remove it", f.Got, f.Want, f.Want)
}

// faultLog collects an object's faults. It has a lock because many goroutines may read one object.
type faultLog struct {
	mutex  sync.Mutex
	faults []Fault
	seen   map[string]bool
}

func (o *Object) noteFault(field Field, want Kind) {
	log := &o.faults
	log.mutex.Lock()
	defer log.mutex.Unlock()
	path := field.Path().String()
	if log.seen[path] {
		return
	}
	if log.seen == nil {
		log.seen = map[string]bool{}
	}
	log.seen[path] = true
	log.faults = append(log.faults, Fault{Field: field, Want: want, Got: field.Node().Kind()})
}

// TakeFaults returns the malformed fields that have been read since the last call. Each field is returned only once in
// the object's life, however often it is read.
func (o *Object) TakeFaults() []Fault {
	log := &o.faults
	log.mutex.Lock()
	defer log.mutex.Unlock()
	faults := slices.Clip(log.faults)
	log.faults = nil
	return faults
}

// IgnoreFaults calls read, and then forgets the faults that read caused. If other code reads the same fields later,
// their faults are noted again. No other goroutine may use the object during the call.
func (o *Object) IgnoreFaults(read func()) {
	log := &o.faults
	known := len(log.faults)
	read()
	for _, fault := range log.faults[known:] {
		delete(log.seen, fault.Field.Path().String())
	}
	log.faults = log.faults[:known]
}

// reported returns the paths of the malformed fields that TakeFaults has returned.
func (log *faultLog) reported() []string {
	taken := maps.Clone(log.seen)
	for _, fault := range log.faults {
		delete(taken, fault.Field.Path().String())
	}
	return slices.Sorted(maps.Keys(taken))
}

func (log *faultLog) markReported(paths []string) {
	for _, path := range paths {
		if log.seen == nil {
			log.seen = map[string]bool{}
		}
		log.seen[path] = true
	}
}
