package kustomize

import (
	"context"
	"slices"

	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

// keptBuild is the saved result of building a folder. It is reused when a Flux or Argo CD object deploys the same folder.
type keptBuild struct {
	answer response
	inputs []workspace.Input
	// options are those that the folder was built with. They are nil until a build has been kept.
	options *Options
}

// Keep makes the index remember the next build of a folder. A later build of the folder reuses that result, unless its
// options could give another.
func (x *Index) Keep(dir string) { x.kept.LoadOrStore(dir, &keptBuild{}) }

// buildOrReuse is like buildUntilSettled, but returns a kept build if that would give the same. See [Index.Keep].
func (x *Index) buildOrReuse(ctx context.Context, workers *worker.Pool, dir string, options Options) (response, []workspace.Input, error) {
	entry, _ := x.kept.Load(dir)
	kept, _ := entry.(*keptBuild)
	if kept != nil && kept.serves(options) {
		return kept.answer, slices.Clone(kept.inputs), nil
	}
	answer, inputs, err := x.buildUntilSettled(ctx, workers, dir, options)
	if kept != nil && err == nil && answer.isPlain() {
		x.kept.Store(dir, &keptBuild{answer, slices.Clone(inputs), &options})
	}
	return answer, inputs, err
}

// isPlain reports whether a build succeeded from files alone, and ran no function. Its result then does not depend on
// [Options.Namespace].
func (r response) isPlain() bool {
	return !r.Impure && r.Unavailable == nil && len(r.Faults)+len(r.WrongConfig)+len(r.Functions)+len(r.Results) == 0
}

func (k *keptBuild) serves(options Options) bool {
	return k.options != nil && k.options.SkipValidators == options.SkipValidators && k.options.KubeVersion == options.KubeVersion &&
		(!k.answer.HasCharts || !options.RefusesCharts && slices.Equal(k.options.APIVersions, options.APIVersions)) &&
		(len(k.answer.Omitted) == 0 || options.Partial && k.options.KeepObjects == options.KeepObjects) &&
		(k.options.LoadRestrictor != Unrestricted || options.LoadRestrictor == Unrestricted)
}
