package helm

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/memo"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

// Renderer renders the charts in one tree of files, such as a Git revision. It remembers the files of each chart, so use a
// separate Renderer for each tree. Several goroutines may use a Renderer at once.
type Renderer struct {
	Workers *worker.Pool
	Files   *workspace.Workspace
	// Open returns the folder on disk of a chart from another host, or a [diag.Unavailable].
	// If Open is nil, no such chart is available.
	Open func(remote.Ref) (dir string, err error)

	charts memo.Map[string, *surveyedChart]
}

// Rendered is the result of rendering a release.
type Rendered struct {
	// Objects are the objects that `helm template --include-crds` prints, in the same order: CRDs, other objects, hooks.
	Objects []*manifest.Object
	// Omitted has an entry for each template with a part that only a cluster could render, such as a branch on lookup. The
	// entry's Digest changes when that part is edited.
	Omitted []*diag.Unavailable
	Inputs  []workspace.Input
}

const renderJob worker.Job[request, response] = "helm"

type request struct {
	Release          settings
	Defaults, Layers []layer
	Chart            []file
	Dependencies     []dependency
}

// settings is the part of a [Release] that can be sent to a worker as it is.
type settings struct {
	Name, Namespace, KubeVersion string
	APIVersions                  []string
	SkipCRDs, SkipSchema         bool
}

type response struct {
	Pack    manifest.Pack
	Objects []manifest.ObjectRef
	Omitted []*diag.Unavailable
	// Faults or Unavailable is set if the chart could not be rendered.
	Faults      []*diag.Diagnostic
	Unavailable *diag.Unavailable
}

// Render renders a release in a worker process. The result's Inputs are set even if there is an error. The error is a
// [diag.Unavailable] if the release needs a dependency that [Renderer.Open] cannot supply.
func (r *Renderer) Render(ctx context.Context, release Release) (Rendered, error) {
	surveyed, err := r.Survey(release)
	rendered := Rendered{Inputs: surveyed.Inputs}
	if err != nil {
		return rendered, err
	}
	chart := r.chart(release.Dir)
	answer, _, err := renderJob.Do(ctx, r.Workers, worker.Terms{Files: chart.files}, r.request(release, chart))
	chartFile := filepath.Join(release.Dir, ChartFile)
	switch limit, isLimit := errors.AsType[worker.LimitError](err); {
	case ctx.Err() != nil:
		return rendered, context.Cause(ctx)
	case isLimit:
		return rendered, r.Files.Errorf(chartFile, "%s; look for a template that loops without end, or that doubles its output", string(limit))
	case err != nil:
		return rendered, r.Files.Errorf(chartFile, "%v", err)
	case answer.Unavailable != nil:
		return rendered, answer.Unavailable
	}
	rendered.Omitted = answer.Omitted
	rendered.Objects = answer.Pack.Unpack().Objects(answer.Objects)
	return rendered, diag.Join(answer.Faults)
}

// RenderHere is like [Renderer.Render], but renders in the calling process. It is for code that already runs in a worker.
func (r *Renderer) RenderHere(ctx context.Context, release Release) (Rendered, error) {
	surveyed, err := r.Survey(release)
	if err != nil {
		return Rendered{Inputs: surveyed.Inputs}, err
	}
	chart := r.chart(release.Dir)
	work := newRendering(chart.files, r.request(release, chart))
	objects, err := work.run(ctx)
	return Rendered{Objects: objects, Omitted: work.omitted, Inputs: surveyed.Inputs}, err
}

func (r *Renderer) request(release Release, chart *surveyedChart) request {
	own := slices.DeleteFunc(slices.Clone(chart.own), func(f file) bool { return slices.Contains(release.Without, f.Name) })
	asked := request{Chart: own, Dependencies: chart.dependencies, Release: settings{
		Name: cmp.Or(release.Name, "release-name"), Namespace: cmp.Or(release.Namespace, "default"),
		KubeVersion: cmp.Or(release.KubeVersion, DefaultKubeVersion), APIVersions: release.APIVersions,
		SkipCRDs: release.SkipCRDs, SkipSchema: release.SkipSchema,
	}}
	if release.ShownAs != "" {
		for i, f := range asked.Chart {
			asked.Chart[i].Shown = strings.TrimSuffix(release.ShownAs+"/"+f.Name, "/")
		}
	}
	asked.Defaults, asked.Layers = r.layers(release)
	return asked
}

// Handler returns the worker's side of [Renderer.Render].
func Handler() worker.Handler {
	return renderJob.HandledBy(func(ctx context.Context, files workspace.FS, r request) (answer response) {
		work := newRendering(files, r)
		objects, err := work.run(ctx)
		if unavailable, ok := err.(*diag.Unavailable); ok { //nolint:errorlint // it is never wrapped
			return response{Unavailable: unavailable}
		}
		for _, object := range objects {
			answer.Objects = append(answer.Objects, answer.Pack.Add(object))
		}
		answer.Omitted, answer.Faults = work.omitted, diag.Split(err)
		return answer
	})
}
