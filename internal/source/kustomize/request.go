package kustomize

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/step"
	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

// The values of Options.LoadRestrictor, as kustomize spells them.
const (
	RootOnly     = "LoadRestrictionsRootOnly"
	Unrestricted = "LoadRestrictionsNone"
)

// Options says what a build may do.
type Options struct {
	// AllowExec lets the build run functions that are not kascade's. AllowRemote lets it fetch Git and HTTP references.
	// EnableHelm lets it run the helm program.
	AllowExec, AllowRemote, EnableHelm bool
	// RenderCharts lets Helm's library render the charts that are local or in the cache, unless EnableHelm is set. Random
	// values are replaced with placeholders, so the objects must not be applied.
	RenderCharts bool
	// RefusesCharts makes every chart an error, as it is under Flux. It outranks RenderCharts and EnableHelm.
	RefusesCharts bool
	// KubeVersion is the Kubernetes version for each chart that sets none of its own. Top is the real path of the
	// repository. A local chart's links and file:// dependencies may lead anywhere inside Top.
	KubeVersion, Top string
	// APIVersions go to each chart that lists none of its own.
	APIVersions []string
	// ExecTimeout limits each of the functions, and each run of helm.
	ExecTimeout time.Duration
	// LoadRestrictor is RootOnly, the default, or Unrestricted.
	LoadRestrictor string
	// Namespace is the namespace that objects are applied to if they name none.
	Namespace string
	// SkipValidators leaves out the steps under validators.
	SkipValidators bool
	// Partial lets the build go on without the parts that need a program or the network, if no other option allows those.
	Partial bool
	// KeepObjects limits Partial to transformers and validators that are other people's programs.
	KeepObjects bool
	// Open, if set, returns the folder of a remote base, file or chart, or a [diag.Unavailable]. With AllowRemote,
	// kustomize fetches bases and files itself, so Open is used only for charts.
	Open func(remote.Ref) (dir string, err error)
	// GivenCRDs, if set, returns the CRDs that the user says are installed. Functions check custom kinds against them.
	GivenCRDs func() []*manifest.Object
}

// Built is what a build gives.
type Built struct {
	// Objects starts with the objects that `kustomize build` prints, in the same order. The local-config objects that
	// kustomize drops come last. Each object has the position of its source, and [manifest.Object.Respelled] reports true
	// for it.
	Objects []*manifest.Object
	// Session has the functions' results. A function that fails shows only there, and does not make Build return an error.
	Session *krm.Session
	Inputs  []workspace.Input
	// Omitted has what Partial left out.
	Omitted []*diag.Unavailable
	Notes   []diag.Diagnostic
	// Impure is set if the build ran a program or used the network. The result may then depend on more than Inputs.
	Impure bool
}

const buildJob worker.Job[request, response] = "kustomize"

type request struct {
	Options
	Dir, Confine, NamesFrom string
	Overlay                 workspace.Overlay
	Remotes                 map[remote.Ref]fetched
	Orphans                 []orphan
	// Pack holds the given CRDs in a form that can be sent to a worker. Each entry of the field CRDs points at an object in Pack.
	Pack manifest.Pack
	CRDs []manifest.ObjectRef
}

// retry lists what must change before a build is run again: remote references to look up in the cache, and orphans to
// leave out. If both lists are empty, the build's result is final.
type retry struct {
	Wanted  []remote.Ref
	Orphans []orphan
}

type response struct {
	Pack      manifest.Pack
	Objects   []manifest.ObjectRef
	Results   []packedResult
	Functions []string
	Kinds     []kinds.Row
	Impure    bool
	HasCharts bool
	Omitted   []*diag.Unavailable
	Notes     []diag.Diagnostic
	Again     retry
	// Faults, Unavailable or WrongConfig is set if the build failed.
	Unavailable *diag.Unavailable
	Faults      []*diag.Diagnostic
	WrongConfig []packedResult
}

// Build builds a folder's kustomization in a worker. If the worker reports an error in the kustomization, Built still has
// the build's inputs and notes. It has neither if the build never starts, or if the worker dies.
func (x *Index) Build(ctx context.Context, workers *worker.Pool, dir string, options Options) (Built, error) {
	built := Built{Session: &krm.Session{Namespace: options.Namespace, FromSources: true}}
	if r := options.LoadRestrictor; r != "" && r != RootOnly && r != Unrestricted {
		return built, diag.Errorf("unknown load restrictor %q; use %s or %s", r, RootOnly, Unrestricted)
	}
	if err := x.checkSize(dir); err != nil {
		return built, err
	}
	answer, inputs, err := x.buildOrReuse(ctx, workers, dir, options)
	if ctx.Err() != nil {
		return built, context.Cause(ctx)
	}
	if err != nil {
		return built, x.errorIn(dir, "%v", err)
	}
	unpacked := answer.Pack.Unpack()
	built.Objects = unpacked.Objects(answer.Objects)
	built.Inputs, built.Impure, built.Omitted, built.Notes = inputs, answer.Impure, answer.Omitted, answer.Notes
	built.Session.Results, built.Session.Functions = unpackResults(unpacked, answer.Results), answer.Functions
	built.Session.Kinds = kinds.Table{}.With(answer.Kinds...)
	if answer.WrongConfig != nil {
		return built, &krm.ConfigError{Results: unpackResults(unpacked, answer.WrongConfig)}
	}
	if answer.Unavailable != nil {
		return built, answer.Unavailable
	}
	return built, diag.Join(answer.Faults)
}

// maxRounds bounds how often a build is repeated to add remote parts, since remote bases could name new ones without end.
// A build that is repeated to leave out an [orphan] does not count, since each orphan is found only once.
const maxRounds = 100

// buildUntilSettled runs the build in a worker, and repeats it for as long as the worker asks for a [retry].
func (x *Index) buildUntilSettled(ctx context.Context, workers *worker.Pool, dir string, options Options) (response, []workspace.Input, error) {
	shared := cmp.Or(x.base, x)
	terms := worker.Terms{Files: shared.cached.Beside(shared.Files.Files())}
	if options.AllowExec || options.AllowRemote || options.EnableHelm {
		terms.ProgramTime = max(options.ExecTimeout, step.DefaultTimeout)
	}
	r := request{Options: options, Dir: dir, Confine: x.Files.Confine, NamesFrom: x.Files.NamesFrom, Overlay: x.overlay, Remotes: map[remote.Ref]fetched{}}
	again := retry{Wanted: x.RemotesOf(dir, options)}
	// CRDs can be large, so they are sent only to a build that may run a function. A remote base may list a function, so a
	// build with a remote base gets them too.
	if options.GivenCRDs != nil && slices.ContainsFunc(x.closure(dir), func(f *Folder) bool { return f.mayRunPrograms() || f.hasRemote }) {
		for _, crd := range options.GivenCRDs() {
			r.CRDs = append(r.CRDs, r.Pack.Add(crd))
		}
	}
	for rounds := 0; rounds < maxRounds; {
		if len(again.Wanted) > 0 {
			rounds++
		}
		for _, ref := range again.Wanted {
			r.Remotes[ref] = shared.openCached(options.Open, ref)
		}
		r.Orphans = append(r.Orphans, again.Orphans...)
		answer, inputs, err := buildJob.Do(ctx, workers, terms, r)
		if again = answer.Again; len(again.Wanted)+len(again.Orphans) == 0 {
			// Files in the cache never change, so they are not reported as inputs.
			return answer, slices.DeleteFunc(inputs, func(input workspace.Input) bool { return shared.cached.Hold(input.Path) }), err
		}
	}
	return response{}, nil, diag.Errorf("it still needs more remote parts after %d rounds; look for remote bases that include one another", maxRounds)
}

// Handler returns the worker's side of [Index.Build]. The catalog holds the functions that run in process.
func Handler(catalog func() krm.Catalog) worker.Handler {
	bases := newBuiltBases()
	return buildJob.HandledBy(func(ctx context.Context, files workspace.FS, r request) (answer response) {
		session := &krm.Session{Namespace: r.Namespace, FromSources: true, CRDs: r.Pack.Unpack().Objects(r.CRDs)}
		b := newBuild(ctx, r, files, &step.Runner{Catalog: catalog(), Session: session, AllowExec: r.AllowExec, Timeout: r.ExecTimeout}, bases)
		objects, err := b.run()
		for _, object := range objects {
			answer.Objects = append(answer.Objects, answer.Pack.Add(object))
		}
		answer.Results, answer.Functions, answer.Kinds = packResults(&answer.Pack, session.Results), session.Functions, session.Kinds.Added()
		answer.Impure, answer.Omitted, answer.Again = b.impure || b.Runner.RanPrograms, b.omitted, b.again
		answer.HasCharts = b.hasCharts
		answer.Notes = b.notes
		if wrong, ok := errors.AsType[*krm.ConfigError](err); ok {
			answer.WrongConfig = packResults(&answer.Pack, wrong.Results)
		} else if answer.Unavailable, ok = errors.AsType[*diag.Unavailable](err); !ok {
			answer.Faults = diag.Split(err)
		}
		return answer
	})
}

type packedResult struct {
	Function, Message, Fix, Topic string
	Severity                      krm.Severity
	Reason                        krm.Reason
	Field                         manifest.FieldRef
}

func packResults(pack *manifest.Pack, results []krm.Result) []packedResult {
	packed := make([]packedResult, len(results))
	for i, r := range results {
		packed[i] = packedResult{r.Function, r.Message, r.Fix, r.Topic, r.Severity, r.Reason, pack.AddField(r.Field)}
	}
	return packed
}

func unpackResults(unpacked manifest.Unpacked, packed []packedResult) []krm.Result {
	results := make([]krm.Result, len(packed))
	for i, r := range packed {
		results[i] = krm.Result{Function: r.Function, Message: r.Message, Fix: r.Fix, Topic: r.Topic, Severity: r.Severity, Reason: r.Reason, Field: unpacked.Field(r.Field)}
	}
	return results
}
