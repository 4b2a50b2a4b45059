package helm

import (
	"slices"
	"strconv"
	"sync"

	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/kascade/kascade/internal/manifest"
)

// valueSource is a place where values are written.
type valueSource struct {
	// scope is the path of this source's values within the release's values, such as ["db"] for the values.yaml of a
	// subchart db.
	scope []string
	// documents returns the source's YAML documents, and parses them on the first call. A later document wins.
	documents func() []*manifest.Object
}

// valueSources tells where a value of the release was written. Earlier sources win.
type valueSources []valueSource

func fileSource(t *text, scope []string) valueSource {
	return valueSource{scope, sync.OnceValue(func() []*manifest.Object {
		documents, err := new(manifest.Lenient).ParseDocuments(t.Shown, t.data)
		if err != nil || t.packed {
			// Messages cannot point at lines of this file, but its values still override the sources of lower precedence.
			values, _ := loadValues(t.data) // Helm has already loaded this file without error
			return unplaced(values)
		}
		return documents
	})}
}

// treeSource returns the source for values that are in no file, such as the values of a --set.
func treeSource(values map[string]any) valueSource {
	documents := unplaced(values)
	return valueSource{documents: func() []*manifest.Object { return documents }}
}

// unplaced returns values as a document that has no file.
func unplaced(values map[string]any) []*manifest.Object {
	root, _ := manifest.Marshal(values) // on an error root is nil, which reads as a document with no values
	return []*manifest.Object{manifest.NewObject(root, "")}
}

// defaultsOf returns the values.yaml of a chart, and then those of its subcharts.
func (r *rendering) defaultsOf(c *chart.Chart, scope []string) (sources valueSources) {
	if t := r.textOf(c, valuesFile); t != nil && (len(scope) > 0 || len(r.Defaults) == 0) {
		sources = append(sources, fileSource(t, scope))
	}
	for _, subchart := range c.Dependencies() {
		sources = append(sources, r.defaultsOf(subchart, append(slices.Clip(scope), subchart.Name()))...)
	}
	return sources
}

// find returns the field that sets a value, or the zero Field if no file sets it. A list index is a step of the path, as in
// ["ports", "0"].
func (sources valueSources) find(path []string) manifest.Field {
	for _, source := range sources {
		if len(path) < len(source.scope) || !slices.Equal(path[:len(source.scope)], source.scope) {
			continue
		}
		for _, document := range slices.Backward(source.documents()) {
			switch field, decides := follow(document.Root(), path[len(source.scope):]); {
			case decides && document.File() == "":
				return manifest.Field{}
			case decides:
				return field
			}
		}
	}
	return manifest.Field{}
}

// follow returns the field at a path, and reports whether this source has the last word on the value. Helm merges only
// maps. If the path passes through a list or a scalar in this source, a source of lower precedence cannot supply the value,
// even if this source lacks it.
func follow(field manifest.Field, path []string) (found manifest.Field, decides bool) {
	for _, step := range path {
		switch field.Node().Kind() {
		case manifest.Map:
			field = field.Get(step)
		case manifest.List:
			index, err := strconv.Atoi(step)
			if err != nil {
				return manifest.Field{}, true
			}
			field, decides = field.Item(index), true
		default:
			return manifest.Field{}, field.Node() != nil || decides
		}
		if field.Node() == nil {
			return manifest.Field{}, decides
		}
	}
	return field, true
}
