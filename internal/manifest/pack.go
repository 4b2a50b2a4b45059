package manifest

// Pack holds objects as plain data, so that they can be sent to another process. Each object keeps its source text and
// positions, so messages about it can still name a line. The zero value is an empty pack.
type Pack struct {
	Nodes     []packedNode
	Documents []packedDocument
	Objects   []packedObject

	nodes     map[*Node]nodeRef
	documents map[*document]int
	objects   map[*Object]ObjectRef
}

// ObjectRef names an object of a [Pack]. The zero value names none.
type ObjectRef int

// FieldRef names a field of an object of a [Pack]. The zero value names none.
type FieldRef struct {
	Object ObjectRef
	Path   Path
}

// nodeRef is an index into Pack.Nodes that counts from 1, so that 0 can stand for an absent node.
type nodeRef int32

type packedNode struct {
	Text                 string
	Children             []nodeRef
	Offset               int32
	Kind                 Kind
	Style                style
	Anchored, AddedBreak bool
}

type packedDocument struct {
	Path, Text         string
	FirstLine, Skipped int
	IsJSON             bool
	Root               nodeRef
	Written            map[nodeRef][]nodeRef
	Repeats            []nodeRef
}

type packedObject struct {
	Root, Source nodeRef
	File         string
	// APIVersion and Kind are stored beside the tree, since an item of a typed list such as RoleList may omit them.
	APIVersion, Kind string
	// Document is an index into Pack.Documents that counts from 1. It is 0 if the object has no document.
	Document              int
	Respelled, HidesLines bool
	// Reported has the paths of the malformed fields that have been reported.
	Reported []string
	Asides   []Aside
	Origins  map[nodeRef]Position
}

// Add puts an object in the pack, unless it is there already.
func (p *Pack) Add(o *Object) ObjectRef {
	if o == nil || p.objects[o] != 0 {
		return p.objects[o]
	}
	if p.objects == nil {
		p.nodes, p.documents, p.objects = map[*Node]nodeRef{}, map[*document]int{}, map[*Object]ObjectRef{}
	}
	p.Objects = append(p.Objects, packedObject{
		Root: p.addNode(o.root), Source: p.addNode(o.source.node), File: o.source.file, Document: p.addDocument(o.source.document),
		Respelled: o.source.respelled, HidesLines: o.source.hidesLines, Reported: o.faults.reported(), Asides: o.asides,
		Origins: p.addOrigins(o.source.origins), APIVersion: o.apiVersion, Kind: o.id.Kind,
	})
	p.objects[o] = ObjectRef(len(p.Objects))
	return p.objects[o]
}

// AddField puts a field's object in the pack.
func (p *Pack) AddField(f Field) FieldRef { return FieldRef{p.Add(f.object), f.Path()} }

// addNode adds a node after its children, so that Unpack can build all the nodes in one pass.
func (p *Pack) addNode(n *Node) nodeRef {
	if ref, found := p.nodes[n]; found || n == nil {
		return ref
	}
	packed := packedNode{n.text, p.addNodes(n.children), n.offset, n.kind, n.style, n.anchored, n.addedBreak}
	p.Nodes = append(p.Nodes, packed)
	p.nodes[n] = nodeRef(len(p.Nodes))
	return nodeRef(len(p.Nodes))
}

func (p *Pack) addNodes(nodes []*Node) []nodeRef {
	refs := make([]nodeRef, len(nodes))
	for i, n := range nodes {
		refs[i] = p.addNode(n)
	}
	return refs
}

func (p *Pack) addOrigins(origins Origins) map[nodeRef]Position {
	if len(origins) == 0 {
		return nil
	}
	packed := make(map[nodeRef]Position, len(origins))
	for n, at := range origins {
		packed[p.addNode(n)] = at
	}
	return packed
}

func (p *Pack) addDocument(d *document) int {
	if d == nil || p.documents[d] != 0 {
		return p.documents[d]
	}
	packed := packedDocument{d.path, d.text, d.firstLine, d.skipped, d.isJSON, p.addNode(d.root), map[nodeRef][]nodeRef{}, p.addNodes(d.repeats)}
	for n, children := range d.written {
		packed.Written[p.addNode(n)] = p.addNodes(children)
	}
	p.Documents = append(p.Documents, packed)
	p.documents[d] = len(p.Documents)
	return len(p.Documents)
}

// Unpacked holds the objects of a [Pack].
type Unpacked struct {
	objects []*Object
	keys    *KeyIndex
}

// Unpack rebuilds the objects. Their source text serves only for messages. If such an object is written, it is encoded
// anew and loses its comments.
func (p *Pack) Unpack() Unpacked {
	nodes := make([]*Node, len(p.Nodes)+1)
	resolve := func(refs []nodeRef) []*Node {
		resolved := make([]*Node, len(refs))
		for i, ref := range refs {
			resolved[i] = nodes[ref]
		}
		return resolved
	}
	for i, n := range p.Nodes {
		nodes[i+1] = &Node{n.Text, resolve(n.Children), n.Offset, n.Kind, n.Style, n.Anchored, n.AddedBreak}
	}
	documents := make([]*document, len(p.Documents)+1)
	for i, d := range p.Documents {
		parsed := tree{root: nodes[d.Root], repeats: resolve(d.Repeats), written: make(map[*Node][]*Node, len(d.Written))}
		for ref, children := range d.Written {
			parsed.written[nodes[ref]] = resolve(children)
		}
		documents[i+1] = &document{path: d.Path, text: d.Text, firstLine: d.FirstLine, skipped: d.Skipped, isJSON: d.IsJSON, tree: parsed}
	}
	objects := make([]*Object, len(p.Objects)+1)
	for i, o := range p.Objects {
		object := &Object{apiVersion: o.APIVersion, id: ID{GroupKind: GroupKind{Kind: o.Kind}}, asides: o.Asides, source: source{
			file: o.File, document: documents[o.Document], node: nodes[o.Source], respelled: o.Respelled, hidesLines: o.HidesLines,
		}}
		if o.Origins != nil {
			object.source.origins = make(Origins, len(o.Origins))
		}
		for ref, at := range o.Origins {
			object.source.origins[nodes[ref]] = at
		}
		object.Replace(nodes[o.Root])
		object.faults.markReported(o.Reported)
		objects[i+1] = object
	}
	return Unpacked{objects, new(KeyIndex)}
}

// Object returns the object that a reference names, or nil.
func (u Unpacked) Object(ref ObjectRef) *Object { return u.objects[ref] }

// Objects returns the object of each reference, in the same order.
func (u Unpacked) Objects(refs []ObjectRef) (objects []*Object) {
	for _, ref := range refs {
		objects = append(objects, u.Object(ref))
	}
	return objects
}

// Field returns the field that a reference names, or the zero Field.
func (u Unpacked) Field(ref FieldRef) Field {
	if ref.Object == 0 {
		return Field{}
	}
	field := u.Object(ref.Object).Root()
	for _, step := range ref.Path {
		_, node := u.keys.Follow(field.node, step)
		field = field.child(step, node)
	}
	return field
}
