package helm

import (
	"bytes"
	"maps"
	"path"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/kascade/kascade/internal/diag"
)

// text is a file of a chart, with its content.
type text struct {
	file
	data []byte
	// packed is set if the file is inside an archive. Shown then names the archive, and messages give no line number.
	packed bool
}

// at returns the position of one of the file's lines.
func (t *text) at(line int) diag.Position {
	if t.packed {
		line = 0
	}
	return diag.Position{File: t.Shown, Line: line}
}

// fault returns an error about one of the file's lines. The format is as for [diag.Format].
func (t *text) fault(line int, format string, args ...any) *diag.Diagnostic {
	fault := diag.ErrorAt(t.at(line), format, args...)
	if t.packed {
		fault.Message = t.Name + ": " + fault.Message
	}
	return fault
}

// load reads and loads a chart.
func (r *rendering) load(files []file) (*chart.Chart, error) {
	texts := make([]text, len(files))
	for i, f := range files {
		data, fault := readFile(r.files, f)
		if fault != nil {
			return nil, fault
		}
		texts[i] = text{file: f, data: data}
	}
	return r.loadTexts(texts)
}

// loadTexts loads a chart from its files, and calls itself for each subchart. If Helm's loader handled the subcharts, it
// would forget which file a template came from, and would add the subcharts in a random order.
func (r *rendering) loadTexts(texts []text) (*chart.Chart, error) {
	if texts[0].Name == "" {
		return r.loadArchive(texts[0])
	}
	own, subcharts := map[string]*text{}, map[string][]text{}
	var buffered []*archive.BufferedFile
	for _, t := range texts {
		if entry, rest := subchartOf(t.Name); entry == "" {
			own[t.Name] = &t
			buffered = append(buffered, &archive.BufferedFile{Name: t.Name, Data: t.data})
		} else if !isPassedOver(entry) {
			t.Name = rest
			subcharts[entry] = append(subcharts[entry], t)
		}
	}
	if own[ChartFile] == nil {
		return nil, texts[0].fault(0, "Helm takes this for part of a chart, but finds no Chart.yaml; add one, or list the file in .helmignore")
	}
	loaded, err := loader.LoadFiles(buffered)
	if err != nil {
		return nil, loadFault(own, err)
	}
	for _, f := range slices.Concat(loaded.Raw, loaded.Templates, loaded.Files) {
		r.texts[f] = own[f.Name]
	}
	for _, entry := range slices.Sorted(maps.Keys(subcharts)) {
		subchart, err := r.loadTexts(subcharts[entry])
		if err != nil {
			return nil, err
		}
		loaded.AddDependency(subchart)
	}
	return loaded, nil
}

func (r *rendering) loadArchive(packed text) (*chart.Chart, error) {
	files, err := archive.LoadArchiveFiles(bytes.NewReader(packed.data))
	if err != nil {
		return nil, packed.fault(0, "this is not a packed chart (%v); pack it again, or list it in .helmignore", err)
	}
	texts := make([]text, len(files))
	for i, f := range files {
		texts[i] = text{file: file{Name: f.Name, Shown: packed.Shown}, data: f.Data, packed: true}
	}
	return r.loadTexts(texts)
}

// textOf returns one of a chart's own files, or nil.
func (r *rendering) textOf(c *chart.Chart, name string) *text {
	if at := slices.IndexFunc(c.Raw, func(f *common.File) bool { return f.Name == name }); at >= 0 {
		return r.texts[c.Raw[at]]
	}
	return nil
}

// addDependencies adds the dependencies that are not in charts/, and then drops the subcharts that the values disable.
func (r *rendering) addDependencies(root *chart.Chart, values map[string]any) error {
	declared := slices.Clone(root.Metadata.Dependencies)
	for _, d := range r.Dependencies {
		if d.Files == nil {
			continue
		}
		subchart, err := r.load(d.Files)
		if err != nil {
			return err
		}
		if wanted := declared[d.Index]; wanted.Version != "" && !chartutil.IsCompatibleRange(wanted.Version, subchart.Metadata.Version) {
			return diag.ErrorAt(d.Position,
				"the dependency %s is at version %s, and %s is asked for; change one of them", wanted.Name, subchart.Metadata.Version, wanted.Version)
		}
		// Chart.yaml may list one chart under several aliases. The chart is added only once, as it would be to charts/.
		if !slices.ContainsFunc(root.Dependencies(), func(c *chart.Chart) bool {
			return c.Name() == subchart.Name() && c.Metadata.Version == subchart.Metadata.Version
		}) {
			root.AddDependency(subchart)
		}
	}
	if err := chartutil.ProcessDependencies(root, values); err != nil {
		return r.valuesFault(root, err)
	}
	for _, d := range r.Dependencies {
		switch {
		case !declared[d.Index].Enabled:
		case d.Fault != nil:
			return d.Fault
		case d.Unavailable != nil:
			return d.Unavailable
		}
	}
	return nil
}

// indexTemplates records each template in r.templates, under the name that Helm's engine gives it.
func (r *rendering) indexTemplates(c *chart.Chart, scope []string) {
	for _, f := range c.Templates {
		r.templates[path.Join(c.ChartFullPath(), f.Name)] = templateFile{text: r.texts[f], scope: scope, files: c.Files, metadata: c.Metadata}
	}
	for _, subchart := range c.Dependencies() {
		r.indexTemplates(subchart, append(slices.Clip(scope), subchart.Name()))
	}
}

// templateFile is a template of the release.
type templateFile struct {
	*text
	// scope is the path of the template's .Values within the release's values. It is empty for the top chart, and ["db"]
	// for a subchart named db.
	scope []string
	// files are the files that the template can read through .Files.
	files []*common.File
	// metadata is what the template sees as .Chart.
	metadata *chart.Metadata
}
