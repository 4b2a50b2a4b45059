package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
)

// recordVersion is the version of the record's format, which docs/records.md describes. Users keep records in Git, so
// every version that was released must stay readable.
const recordVersion = 1

type storedRecord struct {
	Version int                         `json:"v"`
	Steps   []*storedStep               `json:"steps"`
	Empty   map[pointer]json.RawMessage `json:"empty,omitempty"`
}

type storedStep struct {
	ID     string                       `json:"id"`
	Parent Parent                       `json:"parent,omitzero"`
	Set    storedValues                 `json:"set,omitempty"`
	Was    storedValues                 `json:"was,omitempty"`
	Added  map[pointer][]*manifest.Node `json:"added,omitempty"`
}

type storedValues map[pointer]map[string]*manifest.Node

func (s *storedValues) put(at place, value *manifest.Node) {
	if *s == nil {
		*s = storedValues{}
	}
	if (*s)[at.container] == nil {
		(*s)[at.container] = map[string]*manifest.Node{}
	}
	(*s)[at.container][at.key] = value
}

// get returns the value that is stored for the place, or nil if there is none. A stored null comes back as a null node.
func (s storedValues) get(at place) *manifest.Node {
	if value, found := s[at.container][at.key]; found {
		return cmp.Or(value, manifest.NewNull())
	}
	return nil
}

func decodeRecord(text string) (record, error) {
	var stored storedRecord
	err := json.Unmarshal([]byte(text), &stored)
	if stored.Version > recordVersion {
		return record{}, diag.Errorf("the record has format %d, and this kascade reads up to %d; upgrade kascade", stored.Version, recordVersion)
	}
	if err != nil || stored.Version < 1 || slices.Contains(stored.Steps, nil) {
		return record{}, diag.Errorf("the record is damaged; restore it from Git, or remove it to keep the values as if written by hand")
	}
	decoded := record{empty: map[pointer]*manifest.Node{}}
	for at, raw := range stored.Empty {
		if value, err := manifest.ParseJSON(string(raw)); err == nil && !value.IsScalar() && value.Len() == 0 {
			decoded.empty[at] = value
		}
	}
	for _, step := range stored.Steps {
		decoded.writes = append(decoded.writes, step.writes()...)
	}
	return decoded, nil
}

func (s *storedStep) writes() []*write {
	var writes []*write
	for _, container := range slices.Sorted(maps.Keys(s.Set)) {
		for _, key := range slices.Sorted(maps.Keys(s.Set[container])) {
			at := place{container, key}
			writes = append(writes, &write{id: s.ID, parent: s.Parent, place: at, value: s.Set.get(at), was: s.Was.get(at)})
		}
	}
	for _, list := range slices.Sorted(maps.Keys(s.Added)) {
		for _, item := range s.Added[list] {
			writes = append(writes, &write{id: s.ID, parent: s.Parent, place: place{container: list}, added: true, value: item})
		}
	}
	return writes
}

func byStep(a, b *write) int {
	if a.id != b.id {
		return cmp.Compare(a.id, b.id)
	}
	return a.parent.Compare(b.parent)
}

// encode returns the same text for the same writes, in whatever order they were made.
func (r *record) encode() string {
	stored := storedRecord{Version: recordVersion, Empty: map[pointer]json.RawMessage{}}
	for at, value := range r.empty {
		stored.Empty[at] = value.JSON()
	}
	var step *storedStep
	for _, w := range slices.SortedStableFunc(slices.Values(r.writes), byStep) {
		if step == nil || step.ID != w.id || step.Parent != w.parent {
			step = &storedStep{ID: w.id, Parent: w.parent, Added: map[pointer][]*manifest.Node{}}
			stored.Steps = append(stored.Steps, step)
		}
		if w.added {
			step.Added[w.place.container] = append(step.Added[w.place.container], w.value)
			continue
		}
		step.Set.put(w.place, w.value)
		if w.was != nil {
			step.Was.put(w.place, w.was)
		}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(stored) // Encoding cannot fail, since every part is valid JSON.
	return strings.TrimSuffix(text.String(), "\n")
}
