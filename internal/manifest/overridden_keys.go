package manifest

import "cmp"

// OverriddenKey is a key that a later merge key sets to another value, such as "port" in {port: 1, <<: {port: 2}}. By
// YAML's rules the value is 1, and kustomize, kpt and this package agree. kubectl reads it as 2.
type OverriddenKey struct {
	Field  Field
	Merged *Node
}

// These texts are the cause and the remedy in a message about an [OverriddenKey].
const (
	OverriddenKeyCause  = "is written before a << that sets it too, so kubectl takes the merged value and kustomize this one"
	OverriddenKeyRemedy = "move the key below the <<, or remove it"
)

// markOverridden marks each of a map's own keys that a later merge key sets too. It replaces the key's node by a copy
// whose only child is the merged value. Edits reuse the nodes of keys, so the mark survives them.
func markOverridden(entries []*Node, merges []merge) {
	if merges[len(merges)-1].before == 0 {
		return
	}
	later := map[string]*Node{}
	for i := len(entries) - 2; i >= 0; i -= 2 {
		for ; len(merges) > 0 && merges[len(merges)-1].before > i; merges = merges[:len(merges)-1] {
			for key, value := range union(merges[len(merges)-1].sources).Entries() {
				later[key] = cmp.Or(later[key], value)
			}
		}
		if value := later[entries[i].text]; value != nil {
			marked := *entries[i]
			marked.children = []*Node{value}
			entries[i] = &marked
		}
	}
}

// OverriddenKeys returns the keys on whose value YAML readers disagree, in their written order.
func (o *Object) OverriddenKeys() []OverriddenKey { return overriddenKeysIn(o.Root()) }

func overriddenKeysIn(field Field) (found []OverriddenKey) {
	n := field.Node()
	if !n.Any(hasMarkedKey) {
		return nil
	}
	for i, item := range n.Items() {
		found = append(found, overriddenKeysIn(field.child(Index(i), item))...)
	}
	for i := 0; n.kind == Map && i < len(n.children); i += 2 {
		key, value := n.children[i], n.children[i+1]
		entry := field.child(Key(key.text), value)
		if len(key.children) > 0 && !Equal(key.children[0], value) {
			found = append(found, OverriddenKey{entry, key.children[0]})
		}
		found = append(found, overriddenKeysIn(entry)...)
	}
	return found
}

func hasMarkedKey(n *Node) bool {
	for i := 0; n.Kind() == Map && i < len(n.children); i += 2 {
		if len(n.children[i].children) > 0 {
			return true
		}
	}
	return false
}
