// Package kustomize builds kustomizations with kustomize's own library, in worker processes,
// and reads them without a build.
//
// kustomize runs with its plugins off, on a file system that checks and rewrites every
// kustomization file as it is read. The rewrite wraps each plugin entry in a made-up kustomization,
// called a [stage], which checks the entry's final configs. The stage replaces each KRM function's
// config with a [hook]. A hook is a Go callback that kustomize calls where the function would have run.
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
	// An error from this package's own callbacks comes first. kustomize ignores some of those errors, and turns the others
	// into plain text.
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
	// dir is the folder as the caller gave it, and root is its real path. confine is the real path of the folder outside
	// which nothing may be read, or "".
	dir, root, confine string
	// failure is the first error from this package's own callbacks. See [build.fail].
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

	// unclaimed has the objects that the current kustomization has read or generated, and that [build.locate] has not yet
	// matched with one of kustomize's resources. objects maps each matched resource to its object.
	unclaimed map[sourceID][]*manifest.Object
	objects   map[*resource.Resource]*manifest.Object
	// current has the resources whose objects were up to date when the last function finished. Such a resource need not be
	// converted again unless kustomize has edited it since.
	current fingerprints
	// latest has the resources as the last hook left them. It includes local config, which kustomize drops from its
	// result.
	latest []*resource.Resource

	// remotes has the cache's answer for each remote reference that the parent process has looked up. linked is the file
	// system in which each cached copy appears as a [link].
	remotes map[remote.Ref]fetched
	linked  *linkedFiles
	// downloads has the link for each address that the gate serves from the cache.
	downloads map[string]string

	omitted []*diag.Unavailable
	gaps    gaps
	orphans []orphan
	// entered lists the folder of each kustomization that the build has entered, in order and with repeats. inProgress
	// lists the folders that kustomize has not finished yet.
	entered, inProgress []string
	// visits has the latest visit to each folder. For a Component's folder, componentUsers has the visit to the
	// kustomization that lists it.
	visits, componentUsers map[string]visit
	again                  retry

	// bases has the built bases that the worker keeps between builds. journal records this build's reads, so that a later
	// build can check a base's files before it reuses the base.
	bases   *builtBases
	journal *journal
	// unusual counts the events that keep a base from being reused: notes, lookups in the cache of remote files, and
	// kustomizations for which [isUsual] is false.
	unusual int

	// hasOwnSchema and hasBuildMetadata are set once a kustomization has used openapi or buildMetadata.
	hasOwnSchema, hasBuildMetadata bool
	// impure is set once a kustomization has named something for which kustomize will use the network or start helm.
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

// kustomizeVersion is the release of the kustomize program that uses the same version of sigs.k8s.io/kustomize/api as
// kascade does. Update it whenever that module's version changes in kascade's go.mod.
const kustomizeVersion = "v5.8.2"

// correctManagedBy corrects the app.kubernetes.io/managed-by label that buildMetadata asks for. The library writes
// kascade's version there instead of kustomize's, and that version may not even be a valid label value.
func correctManagedBy(objects []*manifest.Object) {
	const prefix = "kustomize-"
	wrong := prefix + provenance.GetProvenance().Semver()
	for _, object := range objects {
		if object.Label(konfig.ManagedbyLabelKey) == wrong {
			object.Get("metadata", "labels", konfig.ManagedbyLabelKey).SetString(prefix + kustomizeVersion)
		}
	}
}

// fail records an error as the cause of the build's failure, and returns it. kustomize may ignore or reword an error from
// a callback, so [build.run] returns the recorded one.
func (b *build) fail(err error) error {
	if b.failure == nil {
		b.failure = err
	}
	return err
}

// shown returns the name that messages use for a real path. The name starts with the folder as the caller spelled it. A
// file in the cache is named by its remote address.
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
