package helm

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

const valuesFile = "values.yaml"

// layer is [Values] in a form that can be sent to a worker.
type layer struct {
	// File.Path is set for a values file that the worker is to read. Otherwise Data holds the values: the content of a file
	// that was already read, or JSON for values that come from no file.
	File           file
	Data           []byte
	Set, SetString string
}

// layers converts a release's values into layers. defaults replace the chart's values.yaml, and overrides are merged on
// top.
func (r *Renderer) layers(release Release) (defaults, overrides []layer) {
	for _, path := range release.DefaultValuesFiles {
		defaults = append(defaults, r.layer(release, Values{File: path}))
	}
	for _, values := range release.Values {
		overrides = append(overrides, r.layer(release, values))
	}
	return defaults, overrides
}

func (r *Renderer) layer(release Release, values Values) layer {
	l := layer{Set: values.Set, SetString: values.SetString}
	if values.File != "" {
		l.File = file{Name: valuesFile, Path: values.File, Shown: r.Files.Name(values.File)}
		if inside, found := workspace.Within(release.Dir, values.File); found && release.ShownAs != "" {
			l.File.Shown = release.ShownAs + "/" + inside
		}
	}
	if values.Read != nil {
		l.File, l.Data = file{Name: valuesFile, Shown: values.Read.Path}, manifest.ToUTF8(values.Read.Data)
	}
	if values.Tree != nil {
		l.Data = values.Tree.JSON()
	}
	return l
}

func (l layer) mentions(files workspace.FS, text string) bool {
	data := l.Data
	if l.File.Path != "" {
		data, _ = readFile(files, l.File) // rendering reports a file that cannot be read
	}
	return bytes.Contains(data, []byte(text)) || strings.Contains(l.Set+l.SetString, text)
}

// merge merges layers in order, as helm merges its --values and --set flags. It also records each layer in r.sources, so
// that a message can point at the line that gave a value.
func (r *rendering) merge(root *chart.Chart, layers []layer) (map[string]any, error) {
	merged := map[string]any{}
	for _, l := range layers {
		var source valueSource
		var fault *diag.Diagnostic
		if l.Set+l.SetString != "" {
			source, fault = r.assign(root, l, merged)
		} else {
			var values map[string]any
			values, source, fault = r.read(root, l)
			merged = loader.MergeMaps(merged, values)
		}
		if fault != nil {
			return nil, fault
		}
		r.sources = slices.Insert(r.sources, 0, source)
	}
	return merged, nil
}

func (r *rendering) assign(root *chart.Chart, l layer, values map[string]any) (valueSource, *diag.Diagnostic) {
	assignments, parseInto := l.Set, strvals.ParseInto
	if l.Set == "" {
		assignments, parseInto = l.SetString, strvals.ParseIntoString
	}
	alone := map[string]any{}
	if errors.Join(parseInto(assignments, values), parseInto(assignments, alone)) != nil {
		// Helm's error may quote the value.
		key, _, _ := strings.Cut(assignments, "=")
		return valueSource{}, r.chartFault(root, `the release cannot set %s; write key=value with \, for a comma, and set no key below a value that is not a map`, key)
	}
	return treeSource(alone), nil
}

func (r *rendering) read(root *chart.Chart, l layer) (map[string]any, valueSource, *diag.Diagnostic) {
	if l.File.Shown == "" {
		values, err := loadValues(l.Data)
		if err != nil {
			return nil, valueSource{}, r.chartFault(root, "the release's values are not a map; write them as keys and values")
		}
		return values, treeSource(values), nil
	}
	source := &text{file: l.File, data: l.Data}
	if l.File.Path != "" {
		var fault *diag.Diagnostic
		if source.data, fault = readFile(r.files, l.File); fault != nil {
			return nil, valueSource{}, fault
		}
	}
	values, err := loadValues(source.data)
	if err != nil {
		return nil, valueSource{}, yamlFault(source, notValues)
	}
	return values, fileSource(source, nil), nil
}

const notValues = "the file is not a map of values; write it as keys and values"

func loadValues(data []byte) (map[string]any, error) { return loader.LoadValues(bytes.NewReader(data)) }

// AreSameValues reports whether Helm reads the same values from two texts. It reports false if Helm cannot read one.
func AreSameValues(a, b []byte) bool {
	first, firstErr := loadValues(a)
	second, secondErr := loadValues(b)
	return firstErr == nil && secondErr == nil && reflect.DeepEqual(first, second)
}
