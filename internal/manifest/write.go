package manifest

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/parallel"
)

// Edit is a file before and after its objects were changed.
type Edit struct {
	Before, After string
	encoding      encoding
}

// Changed reports whether the file must be written.
func (e Edit) Changed() bool { return e.Before != e.After }

// Bytes returns the new content in the file's own encoding.
func (e Edit) Bytes() []byte { return e.encoding.encode(e.After) }

// Edit returns the file's text, changed as little as possible so that it holds exactly the given objects. An object
// that was read from the file, or a clone of one, stays in its place. Any other object is added at the end. An object
// of the file that is not given is removed.
//
// Every changed document is parsed again and compared with its objects. To make a new file, call Edit on a File that
// has only a Path.
func (f *File) Edit(objects []*Object) (Edit, error) {
	// Documents may share nodes (see [sharedBlocks]), so a node alone does not identify where an object was read.
	type origin struct {
		document *document
		node     *Node
	}
	// free counts, for each origin, the places in the file that no object has taken yet. The count can exceed 1, since
	// aliases can put one node into a list several times.
	free := map[origin]int{}
	for _, d := range f.documents {
		for _, object := range d.objects {
			free[origin{d, object.source.node}]++
		}
	}
	kept := map[*document][]*Object{}
	var added []*Object
	for _, object := range objects {
		src := object.source
		if place := (origin{src.document, src.node}); src.patchable && free[place] > 0 {
			kept[src.document] = append(kept[src.document], object)
			free[place]--
		} else {
			added = append(added, object)
		}
	}
	texts, errs := make([]string, len(f.documents)), make([]error, len(f.documents))
	parallel.Each(len(f.documents), func(i int) { texts[i], errs[i] = f.documents[i].holding(kept[f.documents[i]], wholeText) })

	var before, after strings.Builder
	for i, d := range f.documents {
		before.WriteString(d.lead + d.text + d.tail)
		if texts[i] != "" || len(d.objects) == 0 {
			after.WriteString(d.lead + texts[i] + d.tail)
		} else if after.Len() > 0 && i+1 < len(f.documents) {
			after.WriteString(d.markerNeededBy(f.documents[i+1]))
		}
	}
	edit := Edit{Before: before.String(), encoding: f.encoding}
	var err error
	edit.After, err = f.appendObjects(after.String(), added)
	return edit, errors.Join(append(errs, err)...)
}

// markerNeededBy returns the marker that must stay when the document is removed, or "". If the next document does not
// start with "---", only this document's markers separate it from the text above.
func (d *document) markerNeededBy(next *document) string {
	if strings.TrimPrefix(d.lead, byteOrderMark)+d.tail == "" || strings.HasPrefix(strings.TrimPrefix(next.lead, byteOrderMark), "---") {
		return ""
	}
	return cmp.Or(d.tail, "---"+newlineOf(d.text))
}

func (f *File) appendObjects(text string, objects []*Object) (string, error) {
	newline := newlineOf(text)
	isJSON := isNamedJSON(f.Path)
	var out strings.Builder
	out.WriteString(text)
	if len(objects) > 0 && text != "" && !strings.HasSuffix(text, newline) {
		out.WriteString(newline)
	}
	for _, object := range objects {
		document, err := object.Document()
		if err != nil {
			return "", err
		}
		if isJSON {
			document = prettyJSON(object.Typed())
		} else if out.Len() > 0 {
			document = "---\n" + document
		}
		out.WriteString(strings.ReplaceAll(document, "\n", newline))
	}
	return out.String(), nil
}

// holding returns the document's text with the edited objects in place of those that were read from it. It returns ""
// if the document was a single object and that object has been removed.
func (d *document) holding(objects []*Object, depth recheck) (string, error) {
	if len(d.objects) == 0 {
		return d.text, nil
	}
	want := substitute(d.root, d.successors(objects))
	if want == nil {
		return "", nil
	}
	return d.rewrite(want, depth)
}

// successors maps the original tree of each of the document's objects to the edited trees that replace it. The entry of
// a removed object is empty.
func (d *document) successors(objects []*Object) map[*Node][]*Node {
	successors := map[*Node][]*Node{}
	for _, object := range d.objects {
		successors[object.source.node] = nil
	}
	for _, object := range objects {
		successors[object.source.node] = append(successors[object.source.node], object.root)
	}
	return successors
}

// substitute returns n with each object in it replaced by its edited tree, which it removes from successors. Aliases
// can put one node into a list several times, so each occurrence takes the next tree in that node's entry.
func substitute(n *Node, successors map[*Node][]*Node) *Node {
	if queue, isObject := successors[n]; isObject {
		if len(queue) == 0 {
			return nil
		}
		successors[n] = queue[1:]
		return queue[0]
	}
	if items := n.Get("items"); isList(n) {
		if changed := substitute(items, successors); changed != items {
			return n.With("items", changed)
		}
	}
	changed := &Node{kind: List}
	for _, item := range n.Items() {
		if item = substitute(item, successors); item != nil {
			changed.children = append(changed.children, item)
		}
	}
	if n.kind != List || slices.Equal(changed.children, n.children) {
		return n
	}
	return changed
}

// WriteStream writes objects as a YAML stream. An object that was a YAML document keeps its text, comments included. If
// any object cannot be written, nothing is.
func WriteStream(w io.Writer, objects []*Object) error {
	return WriteStreamAvoiding(w, objects, func(string) bool { return false })
}

// WriteStreamAvoiding is like [WriteStream], for output that may reach a CI log. Where hasCommand finds a log command
// such as "::error::", the same data is written with other quotes or escapes.
func WriteStreamAvoiding(w io.Writer, objects []*Object, hasCommand func(text string) bool) error {
	const partsOfEach = 3
	parts, errs := make([]string, partsOfEach*len(objects)), make([]error, len(objects))
	parallel.Each(len(objects), func(i int) {
		text, err := objects[i].document(changedHead)
		if err == nil && hasCommand(text) {
			text, err = objects[i].withoutCommands(text, hasCommand)
		}
		own := parts[partsOfEach*i:]
		if errs[i] = err; i > 0 {
			own[0] = "---\n"
		}
		own[1], own[2] = objects[i].source.document.sharingTail(text)
	})
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return writeParts(w, parts...)
}

// sharingTail cuts the edited text of the document in two. The tail is the unchanged end. It is a slice of the original
// text, which saves memory while all the objects wait to be written. d may be nil.
func (d *document) sharingTail(text string) (head, tail string) {
	if d == nil || text == d.text {
		return text, ""
	}
	shared := commonSuffix(d.text, text)
	return strings.Clone(text[:len(text)-shared]), d.text[len(d.text)-shared:]
}

// Typed returns the object's tree with its apiVersion and kind filled in. An item of a typed list such as RoleList may
// have omitted them.
func (o *Object) Typed() *Node {
	if o.root.Get("apiVersion").Text() != "" && o.root.Get("kind").Text() != "" {
		return o.root
	}
	return union([]*Node{NewMap(Entry{"apiVersion", NewString(o.apiVersion)}, Entry{"kind", NewString(o.id.Kind)}), o.root})
}

// Document returns the object as a YAML document whose every line ends in a line feed.
func (o *Object) Document() (string, error) { return o.document(wholeText) }

func (o *Object) document(depth recheck) (string, error) {
	d := o.source.document
	if o.source.patchable && d.root == o.source.node && d.root.style != flow && (d.lead == "" || strings.HasSuffix(d.lead, "\n")) {
		if text, err := d.rewrite(o.root, depth); err == nil {
			text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
			if strings.HasSuffix(text, "\n") {
				return text, nil
			}
			if d.means(text+"\n", o.root) {
				return text + "\n", nil
			}
		}
	}
	want := o.Typed()
	text := string(want.YAML())
	if !new(document).means(text, want) {
		return "", diag.ErrorAt(o.Root().Position(), "%s "+unwritable, o)
	}
	return text, nil
}

const unwritable = "cannot be written so that it reads back the same; look for an unusual tag or key in it"

func writeParts(w io.Writer, parts ...string) error {
	const bufferBytes = 1 << 16
	out := bufio.NewWriterSize(w, bufferBytes)
	for _, part := range parts {
		_, _ = out.WriteString(part) // Flush returns the first error
	}
	return out.Flush()
}
