package source

import (
	"context"
	"slices"
	"sync"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/workspace"
)

// Survey is what can be known of a unit without building it.
type Survey struct {
	// Inputs lists every input that a build would report, and perhaps more. Complete is set if the build's result depends
	// on nothing but Inputs and on cached charts. If it is not set, only a build shows which objects the unit has.
	Inputs   []workspace.Input
	Complete bool
	// Assumptions are the guesses that were made about which repository an address means.
	Assumptions []string
	// Err says why the unit cannot be built. Omitted lists the parts that a build would leave out. Both cover only what
	// can be seen without a build.
	Err     error
	Omitted []*diag.Unavailable
	// IsAboveTop is set if a folder that the unit names is found only above the assumed top of the repository.
	IsAboveTop bool
	// LocalRefs are the repositories and revisions that the unit names, and for which this checkout was read.
	LocalRefs []remote.Ref
	// ValuesFiles are the paths of the files that the unit's charts may take values from, other than a chart's own
	// values.yaml. For a kustomization with a local chart, the list has every file that the build's kustomizations name.
	ValuesFiles []string
	// Outline predicts which objects the unit would give. The prediction is made at the first call, and then reused.
	Outline func() kustomize.Outline

	parts []func() kustomize.Outline
	// substituter is nil unless the unit's deployer fills in variables.
	substituter deploy.Substituter
	// charts has one function for each of the unit's charts. The function reports whether the chart's files or
	// values contain a text.
	charts []func(text string) bool
}

func (s *Survey) add(complete bool, outline func() kustomize.Outline) {
	s.Complete, s.parts = s.Complete && complete, append(s.parts, outline)
}

// addChart adds a Helm chart. mentions reports whether the chart's files or values contain a text.
func (s *Survey) addChart(mentions func(text string) bool) {
	s.add(true, func() kustomize.Outline { return kustomize.Outline{Open: true, Mentions: mentions} })
	s.charts = append(s.charts, mentions)
}

// surveyKustomization adds the kustomization in dir to a survey, and returns the inputs that its build would report.
func (b *Builder) surveyKustomization(s *Survey, index *kustomize.Index, dir string, options kustomize.Options) []workspace.Input {
	inputs, complete := index.Predict(dir, options)
	charts, valuesFiles := index.Charts(dir)
	for _, ref := range index.RemotesOf(dir, options) {
		switch cached, err := b.openRemote(ref); {
		case ref.Kind != remote.Chart:
			// The index does not read remote bases and files. If a build can get one, the survey misses its objects.
			complete = complete && err != nil && b.OpenBase == nil
		case err == nil:
			surveyed, _ := b.confinedTo(deploy.Checkout{Root: cached}).charts.Survey(helm.Release{Dir: cached}) // the build reports a fault
			charts = append(charts, surveyed.Mentions)
		}
	}
	s.add(complete, func() kustomize.Outline { return index.Outline(dir) })
	s.ValuesFiles = append(s.ValuesFiles, valuesFiles...)
	// Values may hold whole objects, as the extraObjects of many charts do.
	inValues := index.ValuesMention(dir)
	for _, inChart := range charts {
		s.addChart(func(text string) bool { return inValues(text) || inChart(text) })
	}
	return inputs
}

// Survey finds out what it can about a unit without building it. For plain manifests and kpt packages it returns an empty
// survey that is not Complete, since a survey of those would cost as much as a build.
func (b *Builder) Survey(ctx context.Context, unit Unit) *Survey {
	s, r := &Survey{Complete: true}, b.newRendering(unit, false)
	pipeline := b.override
	switch unit.Kind {
	case Kustomization:
		var err error
		pipeline, err = r.pipelineAfterBuild()
		options := r.kustomizeOptions()
		if r.hasUnknownBuilder() { // the build lifts the load restrictions if it has to
			options.LoadRestrictor = kustomize.Unrestricted
		}
		s.Complete = err == nil
		r.recorder.AddAll(b.surveyKustomization(s, b.index, unit.Dir, options))
	case Deployed:
		t := r.newTools(s)
		// In a survey, the tools record what kustomize and Helm would read, but [tools.Sidecar] builds plain manifests and
		// kpt packages in full. If the recipe fails here, a real build would fail too, after reading the same files.
		objects, err := unit.Deployment.Recipe.Build(ctx, t)
		s.Assumptions, s.Err, s.Omitted, s.IsAboveTop, s.LocalRefs = t.Assumptions, err, r.omitted, t.isAboveTop, t.localRefs
		s.add(!r.impure, func() kustomize.Outline { return outlineOf(objects) })
		s.substituter, _ = unit.Deployment.Recipe.(deploy.Substituter)
	default:
		s.add(false, func() kustomize.Outline { return kustomize.Outline{Open: true} })
	}
	s.Inputs = r.recorder.Inputs()
	s.Complete = s.Complete && (pipeline == nil || !b.AllowExec || len(pipeline.mutators) == 0)
	s.Outline = sync.OnceValue(func() kustomize.Outline { return s.join(unit.Namespace, pipeline) })
	return s
}

func outlineOf(objects []*manifest.Object) kustomize.Outline {
	outline := kustomize.Outline{Mentions: func(word string) bool {
		return slices.ContainsFunc(objects, func(object *manifest.Object) bool { return hasText(object.Node(), word) })
	}}
	for _, object := range objects {
		outline.Objects = append(outline.Objects, kustomize.Sketch{ID: object.ID()})
	}
	return outline
}

func hasText(node *manifest.Node, text string) bool {
	return node.Any(func(value *manifest.Node) bool { return value.Text() == text || value.Get(text) != nil })
}

// join merges the outlines of the unit's parts. It fills in the unit's namespace, and marks the objects that the pipeline
// may rename.
func (s *Survey) join(namespace string, pipeline *steps) (whole kustomize.Outline) {
	var mentions []func(string) bool
	for _, part := range s.parts {
		outline := part()
		whole.Objects = append(whole.Objects, outline.Objects...)
		whole.Open, whole.AddsKinds = whole.Open || outline.Open, whole.AddsKinds || outline.AddsKinds
		if outline.Mentions != nil {
			mentions = append(mentions, outline.Mentions)
		}
	}
	isWritten := func(word string) bool {
		return slices.ContainsFunc(mentions, func(in func(string) bool) bool { return in(word) })
	}
	whole.Mentions = func(word string) bool {
		// A unit also mentions a word if it has ${NAME}, and that word is the variable's value.
		return word == namespace || isWritten(word) || s.substituter != nil &&
			slices.ContainsFunc(s.substituter.VariablesWith(word), func(name string) bool { return isWritten("${" + name) })
	}
	for i, sketch := range whole.Objects {
		whole.Objects[i].ID = kinds.Resolve(sketch.ID, namespace)
		// Only a build knows the value of a Flux variable.
		whole.Objects[i].Uncertain = sketch.Uncertain || deploy.HasVariable(sketch.Name+sketch.Namespace)
	}
	if pipeline != nil {
		for _, task := range pipeline.mutators {
			whole.AllowFor(task.Config)
		}
	}
	return whole
}

// MayHold reports whether the unit may give an object of a kind, as far as its own files show.
func (s *Survey) MayHold(kind manifest.GroupKind) bool {
	return slices.ContainsFunc(s.Outline().Objects, func(sketch kustomize.Sketch) bool { return sketch.GroupKind == kind }) || s.ChartsMayHold(kind)
}

// ChartsMayHold reports whether one of the unit's charts may give an object of a kind. If texts are given, the files of
// that same chart must contain all of them.
func (s *Survey) ChartsMayHold(kind manifest.GroupKind, texts ...string) bool {
	return slices.ContainsFunc(s.charts, func(has func(string) bool) bool {
		return (kind.Group == "" || has(kind.Group+"/v")) && spellsKind(has, kind.Kind) && !slices.ContainsFunc(texts, func(text string) bool { return !has(text) })
	})
}

// spellsKind reports whether a chart's files contain a text such as `kind: Job`, with or without quotes. `kind: {{ ... }}`
// counts too, if the kind's name is anywhere in the chart.
func spellsKind(has func(text string) bool, kind string) bool {
	spellings := []string{"kind: " + kind, `kind: "` + kind, "kind: '" + kind, `"kind": "` + kind, `"kind":"` + kind, `"kind" "` + kind}
	return slices.ContainsFunc(spellings, has) || has("\nkind: {{") && has(kind)
}
