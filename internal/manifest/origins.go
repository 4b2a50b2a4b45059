package manifest

// Origins says where the parts of a rendered object were written, which may be in several files.
type Origins map[*Node]Position

// Set notes where a value was written.
func (o Origins) Set(value *Node, at Position) { o[value] = at }

// SetKey notes where one of a map's keys was written.
func (o Origins) SetKey(parent *Node, key string, at Position) {
	o[parent.children[parent.find(key)]] = at
}

// LocateBy makes messages about a rendered object point into the templates that it came from. A field with no origin
// gets that of the nearest field above it, or else only the name of the file. Messages never quote the rendered text.
func (o *Object) LocateBy(file string, origins Origins) {
	o.source = source{file: file, node: o.root, origins: origins}
}

// position implements [Field.Position] and [Field.KeyPosition] for an object that has origins and no document.
func (o Origins) position(src source, path Path, ofKey bool) Position {
	found := Position{File: src.file}
	note := func(n *Node) {
		if at, ok := o[n]; ok {
			found = at
		}
	}
	node := src.node
	note(node)
	for _, step := range path {
		next := step.from(node)
		if next == nil {
			break
		}
		if step.IsKey() {
			note(node.children[node.find(step.Key)])
		}
		if !step.IsKey() || !ofKey && next.IsScalar() {
			note(next)
		}
		node = next
	}
	return found
}
