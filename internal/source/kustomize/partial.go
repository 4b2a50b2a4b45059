package kustomize

import (
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/workspace"
)

// gaps counts the parts that a build has left out under [Options.Partial], such as remote bases that are not in the cache.
type gaps struct {
	// all counts every such part. editors counts those that may also have changed other objects, as a patch does.
	all, editors int
}

// visit is one of the times that a build enters a kustomization.
type visit struct {
	number int
	// before counts the parts that were left out before this visit began. Those parts lie outside this kustomization, so
	// they cannot be the cause of its errors.
	before gaps
}

// enter notes that kustomize is about to build a folder.
func (b *build) enter(dir string, k file) {
	b.entered, b.inProgress = append(b.entered, dir), append(b.inProgress, dir)
	v := visit{len(b.entered), b.gaps}
	if user, found := b.componentUsers[dir]; found {
		// A Component works on the objects of the kustomization that lists it, so it shares that kustomization's gaps.
		v.before = user.before
	}
	b.visits[dir], b.written[dir] = v, k.written
}

// leave notes that kustomize has made the resources of the innermost kustomization that is still being built.
func (b *build) leave() { b.inProgress = b.inProgress[:len(b.inProgress)-1] }

// noteComponents records, for each Component that a kustomization lists, the current visit to that kustomization.
func (b *build) noteComponents(dir string, k file) {
	for _, component := range k.Components {
		b.componentUsers[b.files.Resolve(workspace.From(dir, component))] = b.visits[dir]
	}
}

// gapsUnder counts the parts that have been left out of a kustomization and its bases.
func (b *build) gapsUnder(dir string) gaps {
	before := b.visits[dir].before
	return gaps{b.gaps.all - before.all, b.gaps.editors - before.editors}
}

// omit reports whether the build may go on without the part that caused an error, and if so records the part. That is
// allowed only if the part needs a program or the network, and [Options.Partial] is set. edits says whether the part may
// change other objects, as a patch does.
func (b *build) omit(err error, edits bool) bool {
	part, ok := errors.AsType[*diag.Unavailable](err)
	if !ok || !b.Partial || b.KeepObjects && !part.IsStep {
		return false
	}
	if b.gaps.all++; edits {
		b.gaps.editors++
	}
	b.report(part)
	return true
}

func (b *build) report(part *diag.Unavailable) {
	if !slices.ContainsFunc(b.omitted, func(other *diag.Unavailable) bool { return *other == *part }) {
		b.omitted = append(b.omitted, part)
	}
}

// leaveOut removes each entry of a kustomization that needs what is not available.
//
//nolint:staticcheck // deprecated fields are still built
func (b *build) leaveOut(dir string, k *file) {
	type only = types.Kustomization
	omits := func(edits bool, entry only) bool { return b.omit(b.admit(k.written, dir, inputsOf(entry)), edits) }
	remove(&k.Resources, func(e []string) bool { return omits(false, only{Resources: e}) })
	remove(&k.Generators, func(e []string) bool { return omits(false, only{Generators: e}) })
	remove(&k.ConfigMapGenerator, func(e []types.ConfigMapArgs) bool { return omits(false, only{ConfigMapGenerator: e}) })
	remove(&k.SecretGenerator, func(e []types.SecretArgs) bool { return omits(false, only{SecretGenerator: e}) })
	remove(&k.HelmCharts, func(e []types.HelmChart) bool { return omits(false, only{HelmCharts: e, HelmGlobals: k.HelmGlobals}) })
	remove(&k.Components, func(e []string) bool { return omits(true, only{Components: e}) })
	remove(&k.Transformers, func(e []string) bool { return omits(true, only{Transformers: e}) })
	remove(&k.Validators, func(e []string) bool { return omits(false, only{Validators: e}) })
	remove(&k.Crds, func(e []string) bool { return omits(true, only{Crds: e}) })
	remove(&k.Configurations, func(e []string) bool { return omits(true, only{Configurations: e}) })
	remove(&k.Patches, func(e []types.Patch) bool { return omits(true, only{Patches: e}) })
	remove(&k.PatchesJson6902, func(e []types.Patch) bool { return omits(true, only{PatchesJson6902: e}) })
	remove(&k.PatchesStrategicMerge, func(e []types.PatchStrategicMerge) bool { return omits(true, only{PatchesStrategicMerge: e}) })
	remove(&k.Replacements, func(e []types.ReplacementField) bool { return omits(true, only{Replacements: e}) })
	if omits(true, only{OpenAPI: k.OpenAPI}) {
		k.OpenAPI = nil
	}
}

// remove deletes the entries for which isLeftOut reports true. isLeftOut gets each entry as a list of one, so that it can
// put the entry straight into a field of a kustomization.
func remove[T any](list *[]T, isLeftOut func([]T) bool) {
	*list = slices.DeleteFunc(*list, func(entry T) bool { return isLeftOut([]T{entry}) })
}

// idleHook stands in for a plugin that is left out.
func idleHook() *hook {
	return &hook{
		transform: func(resmap.ResMap) error { return nil },
		generate:  func() (resmap.ResMap, error) { return resmap.New(), nil },
	}
}
