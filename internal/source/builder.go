package source

import (
	"cmp"
	"context"
	"sync"

	"github.com/kascade/kascade/internal/checksum"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/memo"
	"github.com/kascade/kascade/internal/source/argocd/appset"
	"github.com/kascade/kascade/internal/source/argocd/jsonnet"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

// Builder finds the units in one tree of files, and builds them. See [Unit]. Several goroutines may build at once.
type Builder struct {
	Options
	files *workspace.Workspace
	index *kustomize.Index
	// override is the pipeline that Options.Pipeline names, or nil.
	override *steps
	// unread holds the resolved paths that are never read as manifests, even if they lie in an input folder. They are the
	// output folder, the cache and the files of Options.Pipeline.
	unread map[string]bool
	// confinements has one reader for each folder that a Flux or Argo CD build must stay inside. That folder is the
	// repository, or a checkout in the cache.
	confinements memo.Map[string, *confinement]
	// alwaysRendersCharts makes a strict build render a kustomization's helmCharts with Helm's library, as other builds do.
	alwaysRendersCharts bool
	// ResolvedTop returns the top of the repository.
	ResolvedTop func() string
}

// NewBuilder returns a builder. It returns an error if [Options.Pipeline] cannot be read.
func NewBuilder(options Options) (*Builder, error) {
	if options.Progress == nil {
		options.Progress = silent{}
	}
	files := &workspace.Workspace{FS: options.Files, Confine: options.Confine, NamesFrom: options.NamesFrom, Stdin: options.Stdin}
	b := &Builder{Options: options, files: files, index: &kustomize.Index{Files: files, Parsed: options.Parsed}, unread: map[string]bool{}}
	b.ResolvedTop = sync.OnceValue(func() string { return files.Resolve(cmp.Or(options.Repository.Top, ".")) })
	for _, dir := range []string{options.OutputDir, options.CacheDir} {
		if dir != "" {
			b.unread[files.Resolve(dir)] = true
		}
	}
	return b, b.readOverride()
}

// Workspace returns the workspace through which the builder reads files.
func (b *Builder) Workspace() *workspace.Workspace { return b.files }

// KeepBuild makes the builder remember the next build of a kustomization. A Flux or Argo CD object that deploys the same
// folder can then reuse the result, but only if [Options.Confine] is the top of the repository. Otherwise that object
// builds through an index of its own; see [Builder.confinedTo].
func (b *Builder) KeepBuild(unit Unit) {
	if unit.Kind == Kustomization {
		b.index.Keep(unit.Dir)
	}
}

// ServeIfWorker runs jobs and exits if this process was started as a worker. Otherwise it returns at once. Call it first
// in main, and in TestMain. catalog must return the same functions as [Options.Catalog].
func ServeIfWorker(catalog func() krm.Catalog) {
	worker.ServeIfAsked(kustomize.Handler(catalog), helm.Handler(), appset.Handler(), jsonnet.Handler())
}

// Evaluate builds a unit for lint and plan. It runs the unit's mutators, and no validators. Plain manifests get no default
// pipeline. A step that fails does not stop the build, and a file that cannot be read is listed in [Outcome.Unreadable].
//
// An error means that the usage or a config is wrong, or that the unit cannot be built. The outcome then has only Inputs,
// Impure, Omitted and Functions.
func (b *Builder) Evaluate(ctx context.Context, unit Unit) (*Outcome, error) {
	outcome, err := b.build(ctx, unit, false)
	if err != nil {
		return &Outcome{Inputs: outcome.Inputs, Impure: outcome.Impure, Omitted: outcome.Omitted, Functions: outcome.Functions}, err
	}
	return outcome, nil
}

// build builds a unit. Render and [tools.Sidecar] set strict, and Evaluate does not. A strict build also runs the
// validators, and runs the default pipeline on plain manifests. It stops after a step that fails, as kpt does, and returns
// an error for input that cannot be read.
func (b *Builder) build(ctx context.Context, unit Unit, strict bool) (*Outcome, error) {
	r := b.newRendering(unit, strict)
	var err error
	switch unit.Kind {
	case Plain:
		err = r.renderPlain(ctx)
	case Package:
		err = r.renderPackage(ctx)
	case Kustomization:
		err = r.renderKustomization(ctx)
	case Deployed:
		err = r.renderDeployed(ctx)
	}
	if err == nil && !r.stopped && unit.Kind != Deployed {
		checksum.WarnOfStale(r.runner.Session, r.objects)
	}
	return r.outcome(), err
}

type silent struct{}

func (silent) Start(string, int) {}
func (silent) Advance(int)       {}
