package manifest

import "slices"

// member is one key of a map with its value, or one item of a list, as written.
type member struct {
	key, value *Node // The key is nil for a list's item.
	start, end int
	slot       slot
	// want is the member's new value, or nil if the member is to be removed.
	want *Node
	// before holds the new members that come just before this one.
	before []addition
}

// addition is a new member. Its key is nil in a list.
type addition struct{ key, value *Node }

// patchCollection patches a map or list member by member, and reports whether its anchor is still there.
func (s *splicer) patchCollection(n, want *Node, at slot) (keepsAnchor bool) {
	members := s.membersOf(n)
	var appended []addition
	if n.kind == List {
		appended = alignItems(members, want)
	} else {
		appended = s.alignKeys(members, want)
	}
	if !slices.ContainsFunc(members, member.stays) && (want.Len() == 0 || n.style == flow || !s.startsLine(members[0].start)) {
		return s.replace(n, want, at)
	}
	changed := len(appended) > 0
	for _, m := range members {
		changed = changed || !m.stays() || len(m.before) > 0
	}
	if n.kind == List {
		for _, m := range members {
			if m.stays() {
				s.patch(m.value, m.want, m.slot)
			}
		}
	}
	if changed && len(appended) == 0 && s.unnestAnchor(n, members, at) {
		return true
	}
	if changed && n.style == flow {
		s.editFlow(n, members, appended)
	} else if changed {
		s.editBlock(n, members, appended)
	}
	return true
}

func (m member) stays() bool { return m.want != nil }

func (s *splicer) membersOf(n *Node) []member {
	children, inFlow := s.childrenAsWritten(n), n.style == flow
	members := make([]member, 0, n.Len())
	next, _ := s.content(n)
	for i := 0; i < len(children); i++ {
		m := member{start: int(children[i].offset), slot: slot{isItem: n.kind == List, inFlow: inFlow}}
		if n.kind == Map {
			m.key, m.slot.after = children[i], s.end(children[i])
			if colon := s.skipBlank(m.slot.after); s.charAt(colon) == ':' {
				m.slot.after = colon + 1
			}
			i++
		} else if !inFlow {
			m.start = s.skipBlank(next)
			m.slot.after = m.start + 1
		}
		m.value, m.end = children[i], m.slot.after
		if !m.value.IsOmitted() || m.value.anchored || !inFlow {
			m.end = max(m.end, s.end(m.value))
		}
		if !inFlow {
			m.slot.column = s.column(m.start)
		}
		members, next = append(members, m), m.end
	}
	return members
}

// alignKeys sets the wanted value of each written key, and returns the keys to add. It patches each value as it goes,
// because a merge key may use an anchor whose value an earlier patch has changed.
func (s *splicer) alignKeys(members []member, want *Node) []addition {
	wanted := want.Lookup()
	explicit := make(map[string]bool, len(members))
	var inherited *Node
	for i := range members {
		m := &members[i]
		if isMergeKey(m.key) {
			if inherited = s.keepMerge(m, wanted); inherited != nil {
				m.want = m.value
			}
			continue
		}
		key := target(m.key)
		if m.want = wanted(key.text); m.stays() {
			explicit[key.text] = true
			if m.slot.isAnnotations = key.text == "annotations"; m.slot.isAnnotations && m.value.anchored {
				s.sharedAnnotations = append(s.sharedAnnotations, *m)
			}
			s.patch(m.key, key, slot{inFlow: true})
			s.patch(m.value, m.want, m.slot)
		}
	}
	var added []addition
	inheritedValue := inherited.Lookup()
	for i := 0; i < len(want.children); i += 2 {
		key, value := want.children[i], want.children[i+1]
		if !explicit[key.text] && !Equal(inheritedValue(key.text), value) {
			added = append(added, addition{key, value})
		}
	}
	return added
}

// keepMerge returns the entries that a merge key will bring in after the edit. It returns nil if the merge key must be
// removed, as when it would bring in a key that the wanted map lacks.
func (s *splicer) keepMerge(m *member, wanted func(key string) *Node) *Node {
	written := []member{*m}
	if m.value.kind == List {
		written = s.membersOf(m.value)
	}
	var sources []*Node
	for _, w := range written {
		source := w.value
		if source.kind == alias {
			source = s.anchors[target(source)]
		}
		if source.Kind() != Map {
			return nil
		}
		sources = append(sources, source)
	}
	inherited := union(sources)
	for key := range inherited.Entries() {
		if wanted(key) == nil {
			for _, w := range written {
				s.spelledOut = append(s.spelledOut, target(w.value))
			}
			return nil
		}
	}
	for _, w := range written {
		if w.value.kind != alias {
			s.patch(w.value, w.value, w.slot)
		}
	}
	return inherited
}

// alignItems pairs the written items with the wanted ones in order, and returns the items to append. While more items
// are wanted than written, a wanted item that is not [alike] to the next written one counts as inserted. While fewer
// are wanted, a written item that is not alike to the next wanted one counts as removed.
func alignItems(members []member, want *Node) []addition {
	var pending []addition
	items := want.children
	for i := range members {
		m := &members[i]
		for len(items) > len(members)-i && !alike(target(m.value), items[0]) {
			pending, items = append(pending, addition{value: items[0]}), items[1:]
		}
		if len(items) >= len(members)-i || len(items) > 0 && alike(target(m.value), items[0]) {
			m.want, m.before = items[0], pending
			pending, items = nil, items[1:]
		}
	}
	for _, item := range items {
		pending = append(pending, addition{value: item})
	}
	return pending
}

// alike reports whether two list items are versions of the same item. It compares their names if they have any, as
// containers and objects do, and otherwise their whole values.
func alike(a, b *Node) bool {
	if name := a.Get("name"); name != nil {
		return Equal(name, b.Get("name"))
	}
	if name := a.Get("metadata", "name"); name != nil {
		return Equal(name, b.Get("metadata", "name")) && Equal(a.Get("kind"), b.Get("kind"))
	}
	return Equal(a, b)
}
