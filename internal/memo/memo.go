// Package memo remembers the results of costly calls.
package memo

import "sync"

// Map computes each key's value once, however many goroutines ask for it. The zero value is ready to use.
type Map[K comparable, V any] struct {
	mutex   sync.Mutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	computed sync.WaitGroup
	value    V
	hasValue bool
}

func (e *entry[V]) wait() V {
	if e.computed.Wait(); !e.hasValue {
		// compute panicked for this key, and its caller recovered. Returning the zero value would look like a real
		// result.
		panic("an earlier call for the same value has panicked")
	}
	return e.value
}

// Known returns the key's value if Get has been called for the key, and otherwise the zero value. It waits for a value
// that is still being computed.
func (m *Map[K, V]) Known(key K) (zero V) {
	m.mutex.Lock()
	e := m.entries[key]
	m.mutex.Unlock()
	if e == nil {
		return zero
	}
	return e.wait()
}

// Get returns the key's value. Only the first call for a key runs compute, and the others wait for it. compute may call
// Get for other keys, but a cycle would deadlock.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	m.mutex.Lock()
	if e := m.entries[key]; e != nil {
		m.mutex.Unlock()
		return e.wait()
	}
	if m.entries == nil {
		m.entries = map[K]*entry[V]{}
	}
	e := &entry[V]{}
	e.computed.Add(1)
	defer e.computed.Done()
	m.entries[key] = e
	m.mutex.Unlock()
	e.value, e.hasValue = compute(), true
	return e.value
}
