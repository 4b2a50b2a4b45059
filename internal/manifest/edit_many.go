package manifest

import "slices"

// Lookup returns a function that finds one key of the map in constant time, where Get would scan the map. Use it to
// look up many keys. The function does not see later edits.
func (f Field) Lookup() func(key string) Field {
	root, valueOf := f.currentRoot(), f.as(Map).Lookup()
	return func(key string) Field { return Field{f.object, root, valueOf(key), &trail{Key(key), f.trail}} }
}

// FieldValue pairs a field with its new value. A nil Value removes the field.
type FieldValue struct {
	Field Field
	Value *Node
}

// SetAll sets many fields of one object, and reports which of them changed. It is faster than calling [Field.Set] for
// each, since it copies each map and list only once. Each field must be a key of a map, and none may lie within
// another.
func SetAll(edits []FieldValue) (changed []bool) {
	changed = make([]bool, len(edits))
	var top patch
	for i, edit := range edits {
		if !Equal(edit.Field.Node(), edit.Value) {
			leaf := top.at(edit.Field.trail)
			leaf.value, leaf.changed = edit.Value, &changed[i]
		}
	}
	if len(top.steps) > 0 {
		object := edits[0].Field.object
		object.Replace(top.applyTo(object.Root()))
	}
	return changed
}

// patch is a tree of the edits that SetAll makes at one field and below it.
type patch struct {
	// steps lists the keys of below in the order of the edits. New keys are added to a map in this order.
	steps []Segment
	below map[Segment]*patch
	// value and changed are set only at a field that is given a value. changed points into the result of SetAll.
	value   *Node
	changed *bool
}

func (p *patch) at(t *trail) *patch {
	if t == nil {
		return p
	}
	above := p.at(t.up)
	next := above.below[t.step]
	if next == nil {
		if next = (&patch{}); above.below == nil {
			above.below = map[Segment]*patch{}
		}
		above.steps, above.below[t.step] = append(above.steps, t.step), next
	}
	return next
}

// applyTo returns the field's new value. A value of the wrong shape stays as it is, and is noted as a [Fault].
func (p *patch) applyTo(field Field) *Node {
	if p.changed != nil {
		*p.changed = true
		return p.value
	}
	kind := p.steps[0].container()
	container := field.as(kind)
	switch {
	case container == nil && (field.Exists() || kind == List):
		return field.Node()
	case kind == Map:
		return p.applyToMap(field, container)
	}
	edited := container.copyAs(List)
	for _, step := range p.steps {
		if container.Item(step.Index) != nil {
			edited.children[step.Index] = p.below[step].applyTo(field.Item(step.Index))
		}
	}
	return edited
}

func (p *patch) applyToMap(field Field, container *Node) *Node {
	edited := &Node{kind: Map, children: make([]*Node, 0, 2*(container.Len()+len(p.steps)))}
	put := func(key, value *Node) {
		if below := p.below[Key(key.text)]; below != nil {
			value = below.applyTo(field.child(Key(key.text), value))
			delete(p.below, Key(key.text))
		}
		if value != nil {
			edited.children = append(edited.children, key, value)
		}
	}
	if container != nil {
		for entry := range slices.Chunk(container.children, 2) {
			put(entry[0], entry[1])
		}
	}
	for _, step := range p.steps {
		if p.below[step] != nil {
			put(NewString(step.Key), nil)
		}
	}
	return edited
}
