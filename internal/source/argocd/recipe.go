package argocd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// recipe is the [deploy.Recipe] of an Application. It builds the Application's sources.
type recipe struct {
	// Name and Project are the Application's. [recipe.shareable] clears them if they cannot affect the result.
	Name, Project          string
	Namespace, KubeVersion string
	Sources                []api.Source
}

// shareable clears the fields that cannot affect the result. Applications that deploy one folder to many clusters then
// have equal recipes, and share one build.
func (r recipe) shareable(files deploy.Sources) recipe {
	if r.mentions(variablePrefix) {
		return r
	}
	mayRenderChart := false
	for _, source := range r.Sources {
		if source.OnlyLendsFiles() {
			continue
		}
		b, err := r.open(files, source)
		if err != nil || b.isOverridden || b.tool == helmTool && (b.Helm == nil || b.Helm.ReleaseName == "") {
			return r
		}
		mayRenderChart = mayRenderChart || b.tool == helmTool || b.tool == kustomizeTool
	}
	if r.Name, r.Project = "", ""; !mayRenderChart {
		r.KubeVersion = ""
	}
	return r
}

func (r recipe) mentions(text string) bool {
	data, _ := json.Marshal(r.Sources)
	return bytes.Contains(data, []byte(text))
}

// Build builds each source. A source that is not available, such as a chart that is not cached, is reported as left out. If
// no source is available, Build returns the first source's [diag.Unavailable] as its error.
func (r recipe) Build(ctx context.Context, tools deploy.Tools) (objects []*manifest.Object, err error) {
	var omitted []*diag.Unavailable
	var faults []error
	builtOne := false
	for _, source := range r.Sources {
		if source.OnlyLendsFiles() {
			continue
		}
		built, err := r.buildSource(ctx, tools, source)
		if unavailable, ok := errors.AsType[*diag.Unavailable](err); ok {
			omitted = append(omitted, unavailable)
		} else if err != nil {
			faults = append(faults, err) // go on, so that a plan learns which files the other sources read
		} else {
			objects, builtOne = r.override(objects, slices.DeleteFunc(built, syncpolicy.IsIgnoredByArgoCD)), true
		}
	}
	switch {
	case len(faults) > 0:
		return nil, errors.Join(faults...)
	case !builtOne && len(omitted) > 0:
		return nil, omitted[0]
	}
	for _, part := range omitted {
		tools.Omit(part)
	}
	return objects, nil
}

func (r recipe) buildSource(ctx context.Context, tools deploy.Tools, source api.Source) ([]*manifest.Object, error) {
	b, err := r.open(tools, source)
	if err != nil {
		b.readLentFiles()
		return nil, err
	}
	switch b.tool {
	case kustomizeTool:
		return b.kustomization(ctx, tools)
	case helmTool:
		return b.chart(ctx, tools)
	case pluginTool:
		return b.plugin(ctx, tools)
	default:
		return b.directory(ctx, tools)
	}
}

// override appends a source's objects, and drops each object of an earlier source that has the same ID. Duplicates within
// one source are a mistake, and are kept for lint to report.
func (r recipe) override(earlier, later []*manifest.Object) []*manifest.Object {
	ids := map[manifest.ID]bool{}
	for _, object := range later {
		ids[kinds.Resolve(object.ID(), r.Namespace)] = object.Name() != ""
	}
	earlier = slices.DeleteFunc(earlier, func(object *manifest.Object) bool { return ids[kinds.Resolve(object.ID(), r.Namespace)] })
	return append(earlier, later...)
}
