package step

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

// shipment holds the objects that are sent to an external function. Their path annotations are relative to folder.
type shipment struct {
	folder  string
	objects []*manifest.Object
}

// items returns the objects as the function sees them.
func (s shipment) items() []*manifest.Node {
	items := make([]*manifest.Node, len(s.objects))
	countIn := map[string]int{}
	for i, object := range s.objects {
		item, path := manifest.NewObject(object.Typed(), ""), s.pathOf(object)
		manifest.PathAnnotation.Set(item, path)
		manifest.IndexAnnotation.Set(item, strconv.Itoa(countIn[path]))
		manifest.IDAnnotation.Set(item, strconv.Itoa(i))
		countIn[path]++
		items[i] = item.Node()
	}
	return items
}

func (s shipment) pathOf(object *manifest.Object) string {
	if path, inside := workspace.Within(s.folder, object.File()); inside && path != "." {
		return path
	}
	return defaultPath(object)
}

// defaultPath is where kpt puts an object that has no file.
func defaultPath(object *manifest.Object) string {
	id := object.ID()
	return strings.TrimPrefix(id.Namespace+"/"+strings.ToLower(id.Kind)+"_"+id.Name+".yaml", "/")
}

// takeBack turns the items that the function returned into objects. An item that is still in the same file updates its
// original object in place. On an error, no object is changed.
func (s shipment) takeBack(d Declaration, items []*manifest.Object) ([]*manifest.Object, error) {
	origins := s.originsOf(items)
	files := make([]string, len(items))
	for i, item := range items {
		path := cmp.Or(item.HostPath(), defaultPath(item))
		if origins[i] != nil {
			path = movedTo(item, s.pathOf(origins[i]))
		}
		if path == "" {
			continue
		}
		if !filepath.IsLocal(path) {
			return nil, d.errorf("%s put %s at %q, outside the package; make it give a relative path inside it", d, item, path)
		}
		files[i] = filepath.Join(s.folder, path)
	}
	objects := make([]*manifest.Object, len(items))
	for i, item := range items {
		root := withoutHostAnnotations(item, origins[i])
		if files[i] != "" {
			objects[i] = manifest.NewObject(root, files[i])
			continue
		}
		if objects[i] = origins[i]; !manifest.Equal(root, origins[i].Typed()) {
			origins[i].Replace(root)
		}
	}
	return objects, nil
}

// movedTo returns the new path that a function gave an item, or "" if the path is still the one that was sent. The path
// annotation has a current key and a legacy key. Both are checked, since a function might change just one of them.
func movedTo(item *manifest.Object, sent string) string {
	for _, key := range []string{manifest.PathAnnotation.Key, manifest.PathAnnotation.LegacyKey} {
		if path := item.Annotation(key); path != "" && path != sent {
			return path
		}
	}
	return ""
}

// originsOf returns, for each item of a function's output, the object that was sent for it, or nil for a new item. A
// function may rename an item, and may copy or drop its id annotation. So items are paired first by name and id
// together, then by name alone, and then by id alone.
func (s shipment) originsOf(items []*manifest.Object) []*manifest.Object {
	origins, taken := make([]*manifest.Object, len(items)), map[*manifest.Object]bool{}
	pair := func(i int, object *manifest.Object) {
		if origins[i] == nil && object != nil && !taken[object] {
			origins[i], taken[object] = object, true
		}
	}
	for i, item := range items {
		if object := s.withIDOf(item); object != nil && object.ID() == item.ID() {
			pair(i, object)
		}
	}
	unpaired := map[manifest.ID][]*manifest.Object{}
	for _, object := range s.objects {
		if !taken[object] {
			unpaired[object.ID()] = append(unpaired[object.ID()], object)
		}
	}
	for i, item := range items {
		if queue := unpaired[item.ID()]; origins[i] == nil && len(queue) > 0 {
			pair(i, queue[0])
			unpaired[item.ID()] = queue[1:]
		}
	}
	for i, item := range items {
		pair(i, s.withIDOf(item))
	}
	return origins
}

// withIDOf returns the object that was sent with an item's id annotation, or nil.
func (s shipment) withIDOf(item *manifest.Object) *manifest.Object {
	at, err := strconv.Atoi(manifest.IDAnnotation.Of(item))
	if err != nil || at < 0 || at >= len(s.objects) {
		return nil
	}
	return s.objects[at]
}

// withoutHostAnnotations returns an item's tree without the path, index and id annotations that were added for the
// function. If the original object already had any of those annotations, their original values are put back.
func withoutHostAnnotations(item, origin *manifest.Object) *manifest.Node {
	var before *manifest.Node
	if origin != nil {
		before = origin.Node().Get("metadata", "annotations")
	}
	field := item.Get("metadata", "annotations")
	after := field.Node()
	if after.Kind() != manifest.Map && after.Kind() != manifest.Null {
		return item.Node()
	}
	for _, annotation := range []manifest.HostAnnotation{manifest.PathAnnotation, manifest.IndexAnnotation, manifest.IDAnnotation} {
		after = after.With(annotation.Key, before.Get(annotation.Key)).With(annotation.LegacyKey, before.Get(annotation.LegacyKey))
	}
	if after.Len() == 0 {
		if after = nil; before.Len() == 0 {
			after = before
		}
	}
	field.Set(after)
	return item.Node()
}
