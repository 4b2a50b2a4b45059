package plan

import (
	"fmt"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/parallel"
	"github.com/kascade/kascade/internal/plan/match"
)

// spellKeysAsSent rewrites the objects' map keys as kubectl sends them. For example, kubectl sends an unquoted key `on` as
// "true", so putting quotes around that key is a change.
func (s Side) spellKeysAsSent() {
	var objects []*manifest.Object
	for _, unit := range s.Units {
		objects = append(objects, unit.Objects...)
	}
	sent := make([]*manifest.Node, len(objects))
	parallel.Each(len(objects), func(i int) { sent[i] = objects[i].Node().WithSentKeys() })
	for i, object := range objects { // Units may share an object, so this is not done in parallel.
		if sent[i] != object.Node() {
			object.Replace(sent[i])
		}
	}
}

// findDisputedEdits lists each object whose edit touches a key that is written before a << merge key. The plan uses the
// key's own value, but some tools apply the merged value instead.
func findDisputedEdits(pairs []*match.Pair) []Unknown {
	all := make([]Unknown, len(pairs))
	parallel.Each(len(pairs), func(i int) {
		p := pairs[i]
		if !p.Stays() || p.Before.Object.Node() == p.After.Object.Node() {
			return
		}
		before, after := p.Before.Object.OverriddenKeys(), p.After.Object.OverriddenKeys()
		var reason string
		if key, found := firstNotIn(after, before); found {
			reason = fmt.Sprintf("%s %s; %s", key.Field.Path(), manifest.OverriddenKeyCause, manifest.OverriddenKeyRemedy)
		} else if key, found := firstNotIn(before, after); found {
			reason = fmt.Sprintf("before the change, %s %s; check which value the cluster has", key.Field.Path(), manifest.OverriddenKeyCause)
		}
		all[i] = Unknown{File: p.After.Object.File(), Resource: p.ID, APIVersion: p.After.Object.APIVersion(), Cluster: p.Cluster(), Reason: reason}
	})
	return slices.DeleteFunc(all, func(u Unknown) bool { return u.Reason == "" })
}

// firstNotIn returns the first of keys that others lacks. Two keys count as the same only if their path, their own value and
// their merged value are all equal.
func firstNotIn(keys, others []manifest.OverriddenKey) (_ manifest.OverriddenKey, found bool) {
	byPath := make(map[string]manifest.OverriddenKey, len(others))
	for _, other := range others {
		byPath[other.Field.Path().String()] = other
	}
	for _, key := range keys {
		other := byPath[key.Field.Path().String()]
		if !manifest.Equal(key.Merged, other.Merged) || !manifest.Equal(key.Field.Node(), other.Field.Node()) {
			return key, true
		}
	}
	return manifest.OverriddenKey{}, false
}
