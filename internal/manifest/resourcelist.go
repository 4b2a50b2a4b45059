package manifest

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/parallel"
)

// ResourceList is what a KRM function reads and writes, as YAML or JSON.
type ResourceList struct {
	// Items are the objects in the list. If an item has a [PathAnnotation], messages name that file.
	Items []*Object
	// Config is the functionConfig, or nil.
	Config *Object

	// envelope is the text of the ResourceList, without the items if cutItems has cut them out.
	envelope *document
	// items has one document for each item, so that the items can be parsed in parallel. It is nil if cutItems could
	// not cut them out of the envelope.
	items []*document
}

// ParseResourceList reads a ResourceList. Error messages use name, such as "<stdin>", in place of a file's path.
func ParseResourceList(name string, data []byte) (*ResourceList, error) {
	file := open(Input{Path: name, Data: data})
	if err := file.Err(); err != nil {
		return nil, err
	}
	documents := slices.DeleteFunc(file.documents, (*document).hasOnlyComments)
	if len(documents) != 1 {
		return nil, notAResourceList(Position{File: name}, fmt.Sprintf("it has %d documents", len(documents)))
	}
	list := cutItems(documents[0])
	if list == nil {
		list = &ResourceList{envelope: documents[0]}
		list.envelope.maxBytes = MaxInputBytes
		list.envelope.parse()
	}
	limitAliases(append([]*document{list.envelope}, list.items...)...)
	if err := list.check(); err != nil {
		return nil, err
	}
	return list, list.collect()
}

func notAResourceList(at Position, why string) *Error {
	return diag.ErrorAt(at, "this is not a ResourceList, since %s; run the function under kpt or kustomize, or use kascade render for plain manifests", why)
}

func (l *ResourceList) check() *Error {
	d := l.envelope
	if d.err != nil {
		return d.err
	}
	at := Position{File: d.path, Line: d.firstLine}
	apiVersion, items, config := d.root.Get("apiVersion").Text(), d.root.Get("items").Kind(), d.root.Get("functionConfig").Kind()
	switch {
	case d.root.Get("kind").Text() != "ResourceList":
		return notAResourceList(at, "its kind is not ResourceList")
	case !slices.Contains([]string{"config.kubernetes.io/v1", "config.kubernetes.io/v1beta1", "config.kubernetes.io/v1alpha1"}, apiVersion):
		return notAResourceList(at, "its apiVersion is not config.kubernetes.io/v1")
	case items != List && items != Null:
		return notAResourceList(at, "its items field is "+items.String())
	case config != Map && config != Null:
		return notAResourceList(at, "its functionConfig is "+config.String())
	}
	return nil
}

func (l *ResourceList) collect() error {
	for _, item := range l.envelope.root.Get("items").Items() {
		l.envelope.extract(item, nil)
	}
	parallel.Each(len(l.items), func(i int) {
		if d := l.items[i]; d.err == nil {
			d.extract(d.root.Item(0), nil)
		}
	})
	var errs []error
	for _, d := range append([]*document{l.envelope}, l.items...) {
		if l.Items = append(l.Items, d.objects...); d.err != nil {
			errs = append(errs, d.err)
		}
	}
	if config := l.envelope.root.Get("functionConfig"); config.Len() > 0 {
		l.Config = NewObject(config, "functionConfig")
	}
	ReceiveFromHost(l.Items, l.Config)
	return errors.Join(errs...)
}

// HasItems reports whether the list has an items field, even an empty one.
func (l *ResourceList) HasItems() bool { return l.items != nil || l.envelope.root.Get("items") != nil }

// Results returns the results that the list came with, or nil.
func (l *ResourceList) Results() *Node { return l.envelope.root.Get("results") }

// Write writes the list in the format that it came in. Each of the given items replaces the item that it was read as,
// and keeps that item's text wherever it is unchanged. The results are appended to those that the list came with. If
// any item cannot be written, nothing is.
func (l *ResourceList) Write(w io.Writer, items []*Object, results []*Node) error {
	root := l.envelope.root
	if len(results) > 0 {
		var earlier []*Node
		for _, result := range l.Results().Items() {
			earlier = append(earlier, result)
		}
		root = root.With("results", NewList(append(earlier, results...)...))
	}
	if l.items == nil {
		want := root
		if written := root.Get("items"); written != nil {
			want = root.With("items", substitute(written, l.envelope.successors(items)))
		}
		text, err := l.envelope.rewrite(want, changedHead)
		if err != nil {
			return err
		}
		return writeParts(w, text)
	}
	byDocument := map[*document][]*Object{}
	for _, item := range items {
		byDocument[item.source.document] = append(byDocument[item.source.document], item)
	}
	texts, errs := make([]string, len(l.items)), make([]error, len(l.items))
	parallel.Each(len(l.items), func(i int) { texts[i], errs[i] = l.items[i].holding(byDocument[l.items[i]], changedHead) })
	if err := errors.Join(errs...); err != nil {
		return err
	}
	head := NewMap(Entry{"apiVersion", root.Get("apiVersion")}, Entry{"kind", root.Get("kind")})
	texts = slices.Insert(texts, 0, string(head.YAML())+"items:\n")
	if rest := root.With("apiVersion", nil).With("kind", nil); rest.Len() > 0 {
		texts = append(texts, string(rest.YAML()))
	}
	return writeParts(w, texts...)
}

// cutItems parses each item of a block-style list as a document of its own. It returns nil if the list is in another
// style, or if a part does not parse by itself, as when one item uses another's anchor.
func cutItems(whole *document) *ResourceList {
	text := whole.text
	key := findLine(text, 0, len(text), func(line string) bool { return strings.TrimRight(line, " ") == "items:" })
	if key < 0 || whole.isJSON {
		return nil
	}
	starts := itemStarts(text, nextLine(text, key))
	end := starts[len(starts)-1]
	if len(starts) == 1 || lineStart(text, end) != end {
		return nil
	}
	list := &ResourceList{envelope: &document{path: whole.path, text: text[:key] + text[end:], firstLine: whole.firstLine}}
	line := whole.firstLine + countLines(text[:starts[0]])
	for i, start := range starts[:len(starts)-1] {
		item := &document{path: whole.path, text: text[start:starts[i+1]], firstLine: line, maxBytes: MaxDocumentBytes}
		list.items, line = append(list.items, item), line+countLines(item.text)
	}
	list.envelope.maxBytes = MaxDocumentBytes
	list.envelope.parse()
	shared := newSharedBlocks(len(list.items))
	parallel.Each(len(list.items), func(i int) { list.items[i].parseSharing(shared) })
	failed := func(d *document) bool { return d.root.Len() != 1 && len(d.text) <= d.maxBytes }
	if list.envelope.err != nil || list.envelope.root.Get("items") != nil || slices.ContainsFunc(list.items, failed) {
		return nil
	}
	return list
}

// itemStarts returns where each item of the block list at the offset starts, and then where the list ends.
func itemStarts(text string, at int) []int {
	s := scanner{text: text}
	first := s.skipBlank(at)
	if s.charAt(first) != '-' {
		return []int{at}
	}
	dash := s.indentation(first) + "-"
	starts := []int{at}
	for at = nextLine(text, first); at < len(text); at = nextLine(text, at) {
		if strings.HasPrefix(text[at:], dash) && isSpace(s.charAt(at+len(dash))) {
			starts = append(starts, at)
		} else if !isSpace(text[at]) && text[at] != '#' {
			break
		}
	}
	return append(starts, at)
}
