package helm

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"helm.sh/helm/v4/pkg/chart/loader/archive"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/memo"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/workspace"
)

// Surveyed is what is known of a release without rendering it.
type Surveyed struct {
	// Inputs lists the files and folders that the release depends on. Cached charts are left out, since they never change.
	Inputs []workspace.Input
	// Mentions reports whether the text is in the chart, its dependencies or the release's values.
	Mentions func(text string) bool
}

// Survey finds the files that rendering a release would read. With an error, it still returns the inputs that it found.
func (r *Renderer) Survey(release Release) (Surveyed, error) {
	chart := r.chart(release.Dir)
	surveyed := Surveyed{Inputs: slices.Clone(chart.inputs)}
	fault := chart.fault
	var readable []layer
	for _, l := range slices.Concat(r.layers(release)) {
		if l.File.Path != "" {
			surveyed.Inputs = append(surveyed.Inputs, contentOf(l.File))
			if _, missing := r.Files.Stat(l.File.Path); missing != nil {
				fault = cmp.Or(fault, missing)
				continue
			}
		}
		readable = append(readable, l)
	}
	surveyed.Mentions = func(text string) bool {
		return chart.mentions(text) || slices.ContainsFunc(readable, func(l layer) bool { return l.mentions(chart.files, text) })
	}
	if fault != nil {
		return surveyed, fault
	}
	return surveyed, nil
}

// surveyedChart lists a chart's own files, and the files of the dependencies that are not in its charts/ folder.
type surveyedChart struct {
	own          []file
	dependencies []dependency
	files        workspace.FS
	inputs       []workspace.Input
	fault        *diag.Diagnostic

	mentioned memo.Map[string, bool]
}

func (r *Renderer) chart(dir string) *surveyedChart {
	return r.charts.Get(dir, func() *surveyedChart {
		recorder := workspace.Record(r.Files.Files())
		files := r.Files.Over(recorder)
		c, cached := &surveyedChart{files: r.Files.Files()}, &remote.Folders{}
		if c.own, c.fault = listChart(files, dir); c.fault == nil {
			c.dependencies = (&resolver{files: files, open: r.Open, dir: dir, own: c.own, cached: cached}).resolve()
		}
		for _, f := range c.all() {
			if cached.Hold(f.Path) {
				c.files = cached.Beside(r.Files.Files())
			} else {
				recorder.Add(workspace.Content, f.Path)
			}
		}
		c.inputs = recorder.Inputs()
		return c
	})
}

func (c *surveyedChart) all() []file {
	all := slices.Clone(c.own)
	for _, d := range c.dependencies {
		all = append(all, d.Files...)
	}
	return all
}

func contentOf(f file) workspace.Input {
	return workspace.Input{Aspect: workspace.Content, Path: workspace.Absolute(f.Path)}
}

func (c *surveyedChart) mentions(text string) bool {
	return c.mentioned.Get(text, func() bool {
		archives := maxSearchedArchives
		return slices.ContainsFunc(c.all(), func(f file) bool {
			data, _ := readFile(c.files, f) // rendering reports a file that cannot be read
			return holds(f.Name, data, []byte(text), &archives)
		})
	})
}

// maxSearchedArchives limits how many archives, nested or not, one search for a text opens. A search that passes the limit
// gives up, and assumes that the chart has the text.
const maxSearchedArchives = 100

// holds reports whether a file or an archive contains a text. archives is the number of archives that may still be opened.
func holds(name string, data, text []byte, archives *int) bool {
	if name != "" && path.Ext(name) != packedSuffix {
		return bytes.Contains(data, text)
	}
	if *archives--; *archives < 0 {
		return true
	}
	packed, _ := archive.LoadArchiveFiles(bytes.NewReader(data)) // rendering reports a broken archive
	return slices.ContainsFunc(packed, func(f *archive.BufferedFile) bool { return holds(f.Name, f.Data, text, archives) })
}

// readFile reads a file and drops its byte order mark. It does not check where the file lies, because [Renderer.Survey] has
// already found it to be inside the repository or the cache.
func readFile(files workspace.FS, f file) ([]byte, *diag.Diagnostic) {
	data, fault := (&workspace.Workspace{FS: files}).Read(workspace.Entry{Path: workspace.Absolute(f.Path)})
	if fault != nil {
		fault.File = f.Shown
	}
	return bytes.TrimPrefix(data, []byte("\uFEFF")), fault
}
