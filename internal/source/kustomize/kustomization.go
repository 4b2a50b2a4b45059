// Package kustomize builds kustomizations with kustomize's own library, in worker processes,
// and reads them without a build.
//
// kustomize runs with its plugins off, on a file system that checks and rewrites every
// kustomization file as it is read. The rewrite sends each plugin config through a stage, where its
// final form is checked, and where a function's config is swapped for a hook that calls back into
// this package at the function's place in the build.
package kustomize

import (
	"context"
	"path/filepath"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/provenance"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/redact"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/step"
	"github.com/kascade/kascade/internal/workspace"
)

// run does the build. It may only be called in a worker.
func (b *build) run() ([]*manifest.Object, error) {
	var objects []*manifest.Object
	err := b.isolated(func() error {
		helmCommand, remove := b.helmCommand()
		defer remove()
		built, err := krusty.MakeKustomizer(b.kustomizeOptions(helmCommand)).Run(fileSystem{filesys.MakeFsOnDisk(), b}, b.root)
		if err == nil {
			objects, err = b.collect(built)
		}
		return err
	})
	// kustomize passes over some errors, and buries the others in text.
	if b.failure != nil {
		return nil, b.failure
	}
	if err != nil {
		b.noteOrphan(err)
		return nil, b.explain(err)
	}
	b.noteRepeats(b.parser.Repeats)
	return objects, nil
}

// build is the state of one build in a worker.
type build struct {
	Options
	// Runner runs the functions, and keeps their results.
	Runner *step.Runner
	files  *workspace.Workspace
	ctx    context.Context //nolint:containedctx // kustomize's callbacks take none
	// dir is the folder as the caller gave it. root and confine are real paths, as kustomize uses.
	dir, root, confine string
	// failure is the first error of our own.
	failure error
	secrets redact.Secrets
	// parser collects the repeated keys in the files that kustomizations name. kustomize accepts them in some places, and
	// fails in others.
	parser manifest.Lenient
	notes  []diag.Diagnostic
	noted  map[diag.Diagnostic]bool

	// entering is the folder whose kustomization file kustomize is about to look for.
	entering string
	// written has the kustomization of each folder that has been entered or reused.
	written   map[string]*manifest.Object
	roles     map[string]role
	bytesRead int64
	stages    map[string]stage
	hooks     map[string]*hook

	// unclaimed has the objects that the present kustomization has read or generated, and that no resource has been
	// matched with yet. objects has the object of each resource that has been matched.
	unclaimed map[sourceID][]*manifest.Object
	objects   map[*resource.Resource]*manifest.Object
	// current has the resources whose objects the last function left up to date.
	current fingerprints
	// latest is what the last hook saw, local config included.
	latest []*resource.Resource

	// remotes is what the parent process has found in the cache. linked is the layer of files that adds links to those.
	remotes map[remote.Ref]fetched
	linked  *linkedFiles
	// downloads has the link for each address that the gate serves from the cache.
	downloads map[string]string

	omitted []*diag.Unavailable
	gaps    gaps
	orphans []orphan
	// entered has the folder of each visit to a kustomization, and inProgress those that kustomize has not finished.
	entered, inProgress []string
	// visits has the latest visit to each folder. For a Component's folder, componentUsers has the visit to the
	// kustomization that lists it.
	visits, componentUsers map[string]visit
	again                  retry

	// bases outlives the build. journal has the build's reads, by which a later build checks a base before it reuses it.
	bases   *builtBases
	journal *journal
	// unusual counts the events that keep a base from being reused: notes, lookups in the cache of remote files, and
	// kustomizations for which [isUsual] is false.
	unusual int

	// hasOwnSchema and hasBuildMetadata are set once a kustomization has used openapi or buildMetadata.
	hasOwnSchema, hasBuildMetadata bool
	// impure is set once the build has been allowed to use the network or helm.
	impure bool
	// hasCharts is set once a kustomization or a generator has named a Helm chart.
	hasCharts bool
}

func newBuild(ctx context.Context, r request, tree workspace.FS, runner *step.Runner, bases *builtBases) *build {
	linked := &linkedFiles{FS: tree}
	journal := &journal{FS: r.Overlay.Over(linked)}
	files := &workspace.Workspace{FS: journal, Confine: r.Confine, NamesFrom: r.NamesFrom}
	b := &build{
		Options: r.Options, Runner: runner, ctx: ctx, files: files, dir: r.Dir, root: files.Resolve(r.Dir), bases: bases, journal: journal,
		remotes: r.Remotes, linked: linked, downloads: map[string]string{}, noted: map[diag.Diagnostic]bool{},
		orphans: r.Orphans, visits: map[string]visit{}, componentUsers: map[string]visit{},
		written: map[string]*manifest.Object{}, roles: map[string]role{}, stages: map[string]stage{}, hooks: map[string]*hook{},
		unclaimed: map[sourceID][]*manifest.Object{}, objects: map[*resource.Resource]*manifest.Object{}, current: fingerprints{},
	}
	if files.Confine != "" {
		b.confine = files.Resolve(files.Confine)
	}
	return b
}

func (b *build) kustomizeOptions(helmCommand string) *krusty.Options {
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified
	options.PluginConfig = types.DisabledPluginConfig()
	options.PluginConfig.HelmConfig = types.HelmConfig{Enabled: b.EnableHelm, Command: helmCommand, ApiVersions: b.APIVersions}
	if b.RenderCharts { // lint and plan give the helm program the same version that they give Helm's library
		options.PluginConfig.HelmConfig.KubeVersion = b.KubeVersion
	}
	if b.LoadRestrictor == Unrestricted {
		options.LoadRestrictions = types.LoadRestrictionsNone
	}
	return options
}

func (b *build) collect(built resmap.ResMap) ([]*manifest.Object, error) {
	resources := built.Resources()
	for _, r := range b.latest {
		if value, found := r.GetAnnotations()[konfig.IgnoredByKustomizeAnnotation]; found && value != "false" {
			r.RemoveBuildAnnotations()
			resources = append(resources, r)
		}
	}
	for _, r := range resources {
		if err := b.unhookMetadata(r); err != nil {
			return nil, err
		}
	}
	objects, err := b.objectsOf(resources)
	correctManagedBy(objects)
	return objects, err
}

// kustomizeVersion is the release of kustomize that has the library in go.mod.
const kustomizeVersion = "v5.8.2"

// correctManagedBy mends the label that buildMetadata asks for. The library takes this program's
// version for kustomize's, and that need not even be a valid label value.
func correctManagedBy(objects []*manifest.Object) {
	const prefix = "kustomize-"
	wrong := prefix + provenance.GetProvenance().Semver()
	for _, object := range objects {
		if object.Label(konfig.ManagedbyLabelKey) == wrong {
			object.Get("metadata", "labels", konfig.ManagedbyLabelKey).SetString(prefix + kustomizeVersion)
		}
	}
}

// fail notes an error, so that it survives its way through kustomize.
func (b *build) fail(err error) error {
	if b.failure == nil {
		b.failure = err
	}
	return err
}

// shown turns a real path into one that starts as the caller's did.
func (b *build) shown(path string) string {
	if address, isCached := b.linked.address(path); isCached {
		return address
	}
	relative, err := filepath.Rel(b.root, path)
	if err != nil || b.isCloned(path) {
		return path
	}
	return b.files.Name(filepath.Join(b.dir, relative))
}
