package source

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
)

// tools is the [deploy.Tools] of one build or survey.
type tools struct {
	*Sources
	r *rendering
	// survey is nil in a build.
	survey *Survey
}

func (r *rendering) newTools(survey *Survey) *tools {
	return &tools{Sources: &Sources{builder: r.Builder, recorder: r.recorder}, r: r, survey: survey}
}

// renderDeployed builds a unit as its deployer would.
func (r *rendering) renderDeployed(ctx context.Context) (err error) {
	t := r.newTools(nil)
	if r.objects, err = r.unit.Deployment.Recipe.Build(ctx, t); err != nil {
		return err
	}
	if r.read = len(r.objects); r.override == nil {
		return nil
	}
	r.runner.Session.FromSources = true
	return r.runOnAll(ctx, r.override)
}

func (t *tools) addInputs(checkout deploy.Checkout, inputs []workspace.Input) {
	if checkout.IsLocal {
		t.recorder.AddAll(inputs)
	}
}

func (t *tools) Kustomize(ctx context.Context, checkout deploy.Checkout, extra deploy.KustomizeOptions) ([]*manifest.Object, error) {
	index, options := t.builder.confinedTo(checkout).index.With(extra.Overlay), t.r.kustomizeOptions()
	if options.Partial = true; extra.Unrestricted {
		options.LoadRestrictor = kustomize.Unrestricted
	}
	options.KubeVersion, options.APIVersions, options.RefusesCharts = cmp.Or(extra.KubeVersion, options.KubeVersion), extra.APIVersions, extra.RefusesCharts
	// Flux and Argo CD pass no CRDs to a function, so this build passes none either. With the user's CRDs, a function
	// could skip an edit that the real build makes, and lint would miss that the cluster rejects that edit.
	options.GivenCRDs = nil
	if t.survey != nil {
		t.addInputs(checkout, t.builder.surveyKustomization(t.survey, index, checkout.Dir, options))
		return nil, nil
	}
	built, err := index.Build(ctx, t.builder.Workers, checkout.Dir, options)
	t.addInputs(checkout, built.Inputs)
	t.r.absorb(built)
	return built.Objects, err
}

func (t *tools) Helm(ctx context.Context, checkout deploy.Checkout, release helm.Release) ([]*manifest.Object, error) {
	// A local chart may read anywhere in the repository. A chart from the cache may read only inside its own checkout.
	charts := t.builder.confinedTo(deploy.Checkout{IsLocal: true}).charts
	if !checkout.IsLocal {
		var err error
		if release, err = t.withValuesRead(checkout, release); err != nil {
			return nil, err
		}
		charts = t.builder.confinedTo(checkout).charts
		if inside, found := workspace.Within(checkout.Root, release.Dir); found && checkout.Address != "" {
			release.ShownAs = strings.TrimSuffix(checkout.Address+"/"+inside, "/.")
		}
	}
	if t.survey == nil {
		rendered, err := charts.Render(ctx, release)
		t.addInputs(checkout, rendered.Inputs)
		t.r.omitted = append(t.r.omitted, rendered.Omitted...)
		return rendered.Objects, err
	}
	surveyed, err := charts.Survey(release)
	t.addInputs(checkout, surveyed.Inputs)
	t.survey.ValuesFiles = append(t.survey.ValuesFiles, release.ValuesFiles()...)
	if err == nil {
		t.survey.addChart(surveyed.Mentions)
	}
	return nil, err
}

// withValuesRead reads the values files that lie outside a cached chart, and puts their content into the release. A cached
// chart is rendered with access to its own files only, so it could not read them itself.
func (t *tools) withValuesRead(chart deploy.Checkout, release helm.Release) (helm.Release, error) {
	release.Values = slices.Clone(release.Values)
	files := t.Files(deploy.Checkout{IsLocal: true})
	for i, values := range release.Values {
		if values.File == "" || workspace.Contains(chart.Root, values.File) {
			continue
		}
		data, fault := files.Read(entryOf(values.File))
		if fault != nil {
			return release, fault
		}
		release.Values[i] = helm.Values{Read: &manifest.Input{Path: files.Name(values.File), Data: data}}
	}
	return release, nil
}

func (t *tools) Sidecar(ctx context.Context, checkout deploy.Checkout, extra deploy.SidecarOptions) ([]*manifest.Object, error) {
	options := t.builder.Options
	options.Confine, options.Partial, options.FromSources, options.NoRecords = t.Files(checkout).Confine, true, true, true
	options.Progress, options.FollowDeployers, options.Namespace = nil, false, cmp.Or(t.r.unit.Namespace, options.Namespace)
	options.Pipeline, options.TrustPipeline, options.PlainFiles = extra.Pipeline, false, extra.PlainFiles
	if options.CRDs = nil; extra.IsDeclaredRoot {
		options.CRDs = GivenCRDs{"": t.r.runner.Session.CRDs}
	}
	if extra.Pipeline != "" && extra.Pipeline != Default {
		options.Pipeline = filepath.Join(checkout.Dir, extra.Pipeline)
		t.DependOnSubtree(filepath.Dir(options.Pipeline)) // a Kptfile's configs lie beside it
	}
	t.DependOnSubtree(checkout.Dir)
	sidecar, err := NewBuilder(options)
	if err != nil {
		return nil, err
	}
	sidecar.alwaysRendersCharts = extra.IsDeclaredRoot
	units, _, err := sidecar.Discover([]string{checkout.Dir})
	if err != nil || len(units) == 0 {
		return nil, err
	}
	if err := refuseMonorepo(units); err != nil {
		return nil, err
	}
	if t.survey != nil && units[0].Kind == Kustomization {
		inner := sidecar.Survey(ctx, units[0])
		t.addInputs(checkout, inner.Inputs)
		t.survey.add(inner.Complete, inner.Outline)
		t.survey.charts, t.survey.ValuesFiles = append(t.survey.charts, inner.charts...), append(t.survey.ValuesFiles, inner.ValuesFiles...)
		return nil, nil
	}
	outcome, err := sidecar.build(ctx, units[0], true)
	t.addInputs(checkout, outcome.Inputs)
	t.r.addInner(outcome)
	return outcome.Objects, err
}

func (t *tools) DependOnSubtree(dir string) {
	if !workspace.Contains(t.builder.ResolvedTop(), t.builder.files.Resolve(dir)) {
		return
	}
	t.recorder.Add(workspace.Subtree, dir)
	if local := (deploy.Checkout{IsLocal: true}); t.builder.files.Has(filepath.Join(dir, helm.ChartFile)) {
		surveyed, _ := t.builder.confinedTo(local).charts.Survey(helm.Release{Dir: dir}) // a broken chart still has inputs
		t.dependOn(local, surveyed.Inputs)
	}
}

func (t *tools) DependOnKustomization(checkout deploy.Checkout) {
	if _, found := kustomize.FileIn(t.Files(checkout).Files(), checkout.Dir); !found {
		return
	}
	inputs, _ := t.builder.confinedTo(checkout).index.Predict(checkout.Dir, kustomize.Options{})
	t.dependOn(checkout, inputs)
}

// dependOn records the inputs of a build that the unit does not run.
func (t *tools) dependOn(checkout deploy.Checkout, inputs []workspace.Input) {
	for i, input := range inputs {
		// Package graph takes a Content input to mean that this unit deploys the file, and drops any unit that would build
		// the file by itself. This unit only depends on the files, so they are recorded as Subtree inputs instead.
		if input.Aspect == workspace.Content {
			inputs[i].Aspect = workspace.Subtree
		}
	}
	t.addInputs(checkout, inputs)
}

func (t *tools) Omit(part *diag.Unavailable) { t.r.omitted = append(t.r.omitted, part) }

func (t *tools) Note(note diag.Diagnostic) { t.r.notes = append(t.r.notes, note) }
