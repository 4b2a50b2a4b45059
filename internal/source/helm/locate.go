package helm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
)

// locator finds where each field of a rendered object came from: a line of the template, or a line of a values file. If
// several lines could have produced a field, the locator picks none of them. Messages then point at an enclosing key, or at
// the file alone.
type locator struct {
	template templateFile
	sources  valueSources
	origins  manifest.Origins
}

// locate makes messages about an object point into its template and the values files. document is the part of the template
// that gave the object, or nil if that is not known.
func (r *rendering) locate(object *manifest.Object, template templateFile, document *outline) {
	l := &locator{template: template, sources: r.sources, origins: manifest.Origins{}}
	if root := object.Node(); document != nil {
		l.origins.Set(root, template.at(document.children[0].line))
		l.walk(root, document, nil)
	}
	object.LocateBy(template.Shown, l.origins)
}

// documentOf returns the document of a template that gave an object. It returns nil unless exactly one may have.
func documentOf(object *manifest.Object, documents []*outline) *outline {
	return only(documents, func(d *outline) bool { return isDocumentOf(d, object.Node(), documents) })
}

// isDocumentOf reports whether one of a template's documents may have given an object, going by kind and name.
func isDocumentOf(document *outline, root *manifest.Node, all []*outline) bool {
	// An action such as {{ include ... }} may write a whole document, which could be any object. If the template has such
	// an action, a document matches only if its kind and name are at least partly literal text.
	isDoubtful := slices.ContainsFunc(all, func(d *outline) bool { return d.isOpen && len(d.children) == 0 })
	kinds := document.keys("kind", root.Get("kind"))
	if !slices.ContainsFunc(kinds, func(kind *outline) bool { return !isDoubtful || kind.hasText() }) {
		return false
	}
	for _, metadata := range document.keys("metadata", root.Get("metadata")) {
		if len(metadata.keys("name", nil)) > 0 {
			return slices.ContainsFunc(metadata.keys("name", root.Get("metadata", "name")), func(name *outline) bool { return !isDoubtful || name.hasText() })
		}
	}
	return !isDoubtful
}

// walk locates the entries and items of a value. spelled is the value's [outline] in the template, or nil if an action
// wrote the value. paths are the places in the release's values that the value may have been copied from.
func (l *locator) walk(value *manifest.Node, spelled *outline, paths [][]string) {
	if spelled != nil {
		paths = nil
		for _, path := range spelled.values {
			paths = append(paths, l.template.pathsOf(path)...)
		}
	}
	if spelled == nil && len(paths) == 0 {
		return
	}
	for key, child := range value.Entries() {
		found := only(spelled.keys(key, child), func(*outline) bool { return true })
		l.visit(child, found, below(paths, key), func(at diag.Position) { l.origins.SetKey(value, key, at) })
	}
	for index, child := range value.Items() {
		l.visit(child, spelled.item(child), below(paths, strconv.Itoa(index)), func(at diag.Position) { l.origins.Set(child, at) })
	}
}

// visit locates a map's entry or a list's item. place receives the position of its key or dash.
func (l *locator) visit(value *manifest.Node, spelled *outline, paths [][]string, place func(diag.Position)) {
	if spelled == nil {
		if written := l.copyOf(value, paths); written.Object() != nil {
			place(written.KeyPosition())
			l.origins.Set(value, written.Position())
		}
		l.walk(value, nil, paths)
		return
	}
	place(l.template.at(spelled.line))
	l.origins.Set(value, l.template.at(spelled.line))
	if value.IsScalar() && strings.Trim(spelled.value, `"'`) == computed && len(spelled.values) == 1 {
		if written := l.copyOf(value, l.template.pathsOf(spelled.values[0])); written.Object() != nil {
			l.origins.Set(value, written.Position())
		}
	}
	l.walk(value, spelled, nil)
}

// copyOf returns the field of a values file that a value was copied from. The field must be at one of the paths and equal
// the value. If no field fits, or several do, copyOf returns the zero Field.
func (l *locator) copyOf(value *manifest.Node, paths [][]string) (found manifest.Field) {
	for _, path := range paths {
		written := l.sources.find(path)
		switch node := written.Node(); {
		case node == nil || !manifest.Equal(node, value) && (!node.IsScalar() || node.Text() != value.Text()):
		case found.Object() != nil && found.Node() != node:
			return manifest.Field{}
		default:
			found = written
		}
	}
	return found
}

// pathsOf turns a path in the template's .Values into paths in the release's values. In a subchart named db, port becomes
// db.port, and global.env may be either global.env or db.global.env.
func (t templateFile) pathsOf(path []string) [][]string {
	if path[0] == "global" && len(t.scope) > 0 {
		return [][]string{path, slices.Concat(t.scope, path)}
	}
	return [][]string{slices.Concat(t.scope, path)}
}

func below(paths [][]string, step string) [][]string {
	longer := make([][]string, len(paths))
	for i, path := range paths {
		longer[i] = append(slices.Clip(path), step)
	}
	return longer
}

// keys returns the children that have the given key. If value is not nil, it returns only the children whose text could
// have produced the value.
func (o *outline) keys(key string, value *manifest.Node) (found []*outline) {
	if o == nil {
		return nil
	}
	for _, child := range o.children {
		if child.key == key && !child.isItem && (value == nil || child.mayGive(value)) {
			found = append(found, child)
		}
	}
	return found
}

// item returns the child that produced an item of a list, judging by the child's first line. It returns nil unless exactly
// one child fits.
func (o *outline) item(value *manifest.Node) *outline {
	if o == nil {
		return nil
	}
	return only(o.children, func(child *outline) bool {
		if !child.isItem {
			return false
		}
		first, given := child, value
		if len(child.children) > 0 {
			first = child.children[0]
			given = value.Get(first.key)
		}
		// If an action also adds items to the list, a line with no literal text could match any of the items. Such a line
		// does not count as a match.
		return given != nil && first.mayGive(given) && (!o.isOpen || first.hasText())
	})
}

func (o *outline) hasText() bool { return strings.Trim(o.value, computed+`"' `) != "" }

// mayGive reports whether the template's text after the key or dash could have produced a value.
func (o *outline) mayGive(value *manifest.Node) bool {
	text, _, _ := strings.Cut(o.value, " #")
	if text = strings.TrimSpace(text); !value.IsScalar() {
		return text == "" || strings.ContainsAny(text[:1], computed+"[{&*#") || value.Kind() == manifest.Null
	}
	if text == "" || strings.ContainsAny(text[:1], "|>&*!") || strings.Contains(text, `\`) {
		return text != "" || len(o.children) == 0
	}
	parts := strings.Split(strings.Trim(text, `"'`), computed)
	rest, fits := strings.CutPrefix(strings.Trim(value.Text(), `"'`), parts[0])
	if len(parts) == 1 {
		return fits && rest == ""
	}
	// Text between two actions may be in a branch that was not taken. Only the text before the first action and after the
	// last is compared.
	return fits && strings.HasSuffix(rest, parts[len(parts)-1])
}

// only returns the outline that fits, or nil if none or several do.
func only(outlines []*outline, fits func(*outline) bool) (found *outline) {
	for _, candidate := range outlines {
		if fits(candidate) {
			if found != nil {
				return nil
			}
			found = candidate
		}
	}
	return found
}
