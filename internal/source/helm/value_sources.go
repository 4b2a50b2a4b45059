package helm

import (
	"encoding/json"
	"slices"
	"strconv"
	"sync"

	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/kascade/kascade/internal/manifest"
)

// valueSource is a place where values are written.
type valueSource struct {
	// scope is the path in the release's values of the source's top level.
	scope []string
	// documents are parsed only when a value is looked for. Later ones win.
	documents func() []*manifest.Object
}

// valueSources tells where a value of the release was written. Earlier sources win.
type valueSources []valueSource

func fileSource(t *text, scope []string) valueSource {
	return valueSource{scope, sync.OnceValue(func() []*manifest.Object {
		documents, err := new(manifest.Lenient).ParseDocuments(t.Shown, t.data)
		if err != nil || t.packed {
			// There are no lines to show, but the file still overrides the sources below it.
			values, _ := loadValues(t.data) // Helm has read it already
			return unplaced(values)
		}
		return documents
	})}
}

// treeSource is for values that are in no file.
func treeSource(values map[string]any) valueSource {
	documents := unplaced(values)
	return valueSource{documents: func() []*manifest.Object { return documents }}
}

// unplaced returns values as a document that has no file.
func unplaced(values map[string]any) []*manifest.Object {
	data, _ := json.Marshal(values)             // they were read from YAML by way of JSON
	root, _ := manifest.ParseJSON(string(data)) // on an error root is nil, which reads as a document with no values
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

// find returns the field that gives a value, or the zero Field if no file does. The path has a list's index as text.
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

// follow returns the field at a path, and reports whether this source decides that value. Helm merges only maps. So if the
// path passes through a list or a scalar here, no source of lower precedence can give the value, even if this one lacks it.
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
