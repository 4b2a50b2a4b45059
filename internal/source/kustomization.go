package source

import (
	"cmp"
	"context"

	"github.com/kascade/kascade/internal/checksum"
	"github.com/kascade/kascade/internal/distinct"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/workspace"
)

// renderKustomization builds a kustomization. If its folder also has a Kptfile, the Kptfile's pipeline then runs over the
// result.
func (r *rendering) renderKustomization(ctx context.Context) error {
	pipeline, err := r.pipelineAfterBuild()
	if err != nil {
		return err
	}
	r.progress.Start("building "+r.unit.Name, 0)
	index := r.index
	if r.unit.isLenient {
		// A lenient unit has no load restrictions, so its index must keep the build inside the repository.
		index = r.confinedTo(deploy.Checkout{IsLocal: true}).index
	}
	built, err := index.Build(ctx, r.Workers, r.unit.Dir, r.kustomizeOptions())
	if r.hasUnknownBuilder() && kustomize.IsRestricted(err) {
		options := r.kustomizeOptions()
		options.LoadRestrictor = kustomize.Unrestricted
		if built, err = r.confinedTo(deploy.Checkout{IsLocal: true}).index.Build(ctx, r.Workers, r.unit.Dir, options); err == nil {
			r.note(r.unit.Dir, noteUnrestricted)
		}
	}
	r.objects = built.Objects
	r.absorb(built)
	r.recorder.AddAll(built.Inputs)
	if err != nil {
		// kustomize stops at the first error, so a failed build has not read all of its files. The predicted inputs are
		// recorded too, so that a change to any of those files is noticed.
		predicted, _ := r.index.Predict(r.unit.Dir, r.kustomizeOptions())
		r.recorder.AddAll(predicted)
		return err
	}
	r.read, r.stopped = len(r.objects), r.strict && r.runner.Session.Failed()
	return r.runOnAll(ctx, pipeline)
}

const noteUnrestricted = "it loads files outside its folder, which Flux allows; kustomize and Argo CD need --load-restrictor " + kustomize.Unrestricted

// hasUnknownBuilder reports whether lint or plan found the kustomization by searching a folder, and the user gave no
// --load-restrictor. Either Flux or kustomize may then be the tool that builds it. Flux lets a kustomization load files
// outside its folder, and kustomize does not.
func (r *rendering) hasUnknownBuilder() bool {
	return r.unit.nested && r.FollowDeployers && !r.strict && r.LoadRestrictor == ""
}

// absorb adds the results, notes and omitted parts of a kustomize build to the rendering.
func (r *rendering) absorb(built kustomize.Built) {
	if r.unit.Kind == Deployed {
		// Stale checksums are looked for now. Flux or Argo CD may edit the objects after the build, and no checksum could
		// have covered those edits.
		checksum.WarnOfStale(built.Session, built.Objects)
	}
	r.runner.Session.FromSources, r.notes = true, append(r.notes, built.Notes...)
	r.addInner(&Outcome{
		Results: built.Session.Results, Functions: built.Session.Functions, Kinds: built.Session.Kinds, Impure: built.Impure, Omitted: built.Omitted,
	})
}

// addInner adds to the rendering what the functions of an inner build did, and what that build left out.
func (r *rendering) addInner(inner *Outcome) {
	session := r.runner.Session
	session.Kinds, session.Results = session.Kinds.Union(inner.Kinds), append(session.Results, inner.Results...)
	session.Functions = distinct.Union(session.Functions, inner.Functions)
	r.impure, r.omitted = r.impure || inner.Impure, append(r.omitted, inner.Omitted...)
}

func (r *rendering) kustomizeOptions() kustomize.Options {
	options := kustomize.Options{
		AllowExec: r.AllowExec, AllowRemote: r.AllowRemote, EnableHelm: r.EnableHelm, ExecTimeout: r.ExecTimeout,
		LoadRestrictor: r.LoadRestrictor, Namespace: cmp.Or(r.unit.Namespace, r.Namespace), SkipValidators: !r.strict,
		Partial: r.Partial, KeepObjects: r.strict, Open: r.openForKustomize,
		RenderCharts: !r.strict || r.alwaysRendersCharts, KubeVersion: r.kubeVersion(r.unit),
	}
	if crds := r.runner.Session.CRDs; len(crds) > 0 {
		options.GivenCRDs = func() []*manifest.Object { return crds }
	}
	if r.Repository.Top != "" {
		options.Top = r.ResolvedTop()
	}
	if r.unit.isLenient {
		options.Partial, options.LoadRestrictor = true, kustomize.Unrestricted
	}
	return options
}

// kubeVersion returns the Kubernetes version that the unit's Helm charts are rendered for. A kustomization's real cluster
// is known only after the build, so its path decides: apps/prod gets the version of the declared cluster "prod". Any other
// unit gets the default version, which its Flux or Argo CD settings may override.
func (b *Builder) kubeVersion(unit Unit) string {
	if unit.Kind != Kustomization || len(b.Clusters) == 0 {
		return b.DefaultCluster.KubernetesVersion
	}
	dir, _ := workspace.Within(b.ResolvedTop(), b.files.Resolve(unit.Dir))
	return b.ClusterNamed(b.DeclaredClusterOf(dir)).KubernetesVersion
}

// KubeVersionOfCharts returns the declared Kubernetes version that a kustomization's Helm charts are rendered for. It
// returns "" if no version is declared, or if the unit is not a kustomization with charts.
func (b *Builder) KubeVersionOfCharts(unit Unit) string {
	if version := b.kubeVersion(unit); version != "" && unit.Kind == Kustomization && b.index.HasCharts(unit.Dir) {
		return version
	}
	return ""
}

func (b *Builder) openForKustomize(ref remote.Ref) (dir string, err error) {
	if b.OpenBase != nil && ref.Kind != remote.Chart {
		return b.OpenBase(ref)
	}
	return b.openRemote(ref)
}

func (r *rendering) pipelineAfterBuild() (*steps, error) {
	p := &kptPackage{dir: r.unit.Dir, steps: &steps{}}
	if r.files.Has(p.kptfilePath()) {
		if err := r.readPipeline(p); err != nil {
			return nil, err
		}
	}
	if r.override != nil {
		return r.override, nil
	}
	return p.steps, nil
}
