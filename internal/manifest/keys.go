package manifest

import "slices"

func isMergeKey(key *Node) bool { return key.kind == String && key.style == plain && key.text == "<<" }

// target returns the value that an alias stands for, and any other value as it is.
func target(n *Node) *Node {
	if n.kind == alias {
		return n.children[0]
	}
	return n
}

// checkKeys returns the keys that repeat an earlier key of the map. A key that is a map or a list is an error, since
// JSON cannot have one.
func checkKeys(m *Node) (repeats []*Node, fault *syntaxError) {
	var seen map[string]bool
	if m.Len() > wideMap {
		seen = make(map[string]bool, m.Len())
	}
	for i := 0; i < len(m.children); i += 2 {
		written := m.children[i]
		key := target(written)
		if key.kind == Map || key.kind == List {
			return nil, syntaxErrorf(int(written.offset), "a key is %s; keys must be text", key.kind)
		}
		repeated := seen[key.text]
		if seen != nil {
			seen[key.text] = true
		}
		for j := 0; seen == nil && j < i && !repeated; j += 2 {
			repeated = target(m.children[j]).text == key.text
		}
		if repeated {
			repeats = append(repeats, written)
		}
	}
	return repeats, nil
}

// refuseRepeat returns the error for a repeated key, which tools resolve in different ways.
func refuseRepeat(key *Node) *syntaxError {
	return syntaxErrorf(int(key.offset), "duplicate key %q; keep one of them, or put --- between two objects", target(key).text)
}

// lastOfEachKey returns a map's children without the entries that a later one overrides. Each merge key stays.
func lastOfEachKey(children []*Node) (kept []*Node) {
	last := map[string]int{}
	for i := 0; i < len(children); i += 2 {
		last[target(children[i]).text] = i
	}
	for i := 0; i < len(children); i += 2 {
		if last[target(children[i]).text] == i || isMergeKey(children[i]) {
			kept = append(kept, children[i], children[i+1])
		}
	}
	return kept
}

// merge is one << of a map.
type merge struct {
	// before is the number of the map's own children, both keys and values, that are written before the <<.
	before int
	// sources are the maps that the << merges in.
	sources []*Node
}

// resolve returns the children of a map or list, with each alias replaced by its value and each merge key by the
// entries that it merges in.
func resolve(n *Node) ([]*Node, *syntaxError) {
	resolved := &Node{kind: n.kind}
	var merges []merge
	for i := 0; i < len(n.children); i++ {
		child := n.children[i]
		if n.kind != Map || i%2 == 1 || !isMergeKey(child) {
			resolved.children = append(resolved.children, target(child))
			continue
		}
		i++
		sources := []*Node{target(n.children[i])}
		if sources[0].kind == List {
			sources = sources[0].children
		}
		if slices.ContainsFunc(sources, func(source *Node) bool { return source.kind != Map }) {
			return nil, syntaxErrorf(int(n.children[i].offset), "the merge key << needs a map or a list of maps")
		}
		merges = append(merges, merge{len(resolved.children), sources})
	}
	if merges == nil {
		return resolved.children, nil
	}
	markOverridden(resolved.children, merges)
	all := []*Node{resolved}
	for _, m := range slices.Backward(merges) { // A later merge key wins.
		all = append(all, m.sources...)
	}
	return union(all).children, nil
}

// union returns a map with the keys of all the maps. If several maps have a key, the first one's value wins.
func union(maps []*Node) *Node {
	all := &Node{kind: Map}
	seen := map[string]bool{}
	for _, m := range maps {
		for i := 0; m.kind == Map && i < len(m.children); i += 2 {
			if key := m.children[i]; !seen[key.text] {
				seen[key.text] = true
				all.children = append(all.children, key, m.children[i+1])
			}
		}
	}
	return all
}
