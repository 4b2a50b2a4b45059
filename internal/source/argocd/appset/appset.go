// Package appset generates the Applications of an ApplicationSet, as Argo CD's controller would.
package appset

import (
	"errors"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/distinct"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/memo"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/remote"
)

// Result is a generated Application, or a generator that could not be worked out.
type Result struct {
	// Application is nil if the generator could not be worked out. Messages about an Application point at its
	// ApplicationSet.
	Application *manifest.Object
	// Unknown has a Reason if kascade cannot tell what is deployed.
	Unknown deploy.Unknown
	// Cluster is the cluster that a clusters generator made the Application for, or nil.
	Cluster *deploy.Cluster
	// Assumption is set if nobody has declared the cluster and kascade has guessed it. It tells the user why kascade takes
	// the cluster to exist.
	Assumption string
	// LocalRefs has the repoURL and revision of each git generator that was taken to mean this repository. kascade ran
	// those generators on the local files, whichever revision they name.
	LocalRefs []remote.Ref
}

type spec struct {
	GoTemplate        bool             `json:"goTemplate"`
	GoTemplateOptions []string         `json:"goTemplateOptions"`
	Generators        []*manifest.Node `json:"generators"`
	Template          *manifest.Node   `json:"template"`
	TemplatePatch     string           `json:"templatePatch"`
	SyncPolicy        struct {
		PreserveResourcesOnDeletion bool `json:"preserveResourcesOnDeletion"`
	} `json:"syncPolicy"`
}

// expansion holds the state for generating the Applications of one ApplicationSet.
type expansion struct {
	spec
	set   *manifest.Object
	scope deploy.Scope
	// known returns the clusters that the user has declared, or that Secrets in Git register.
	known func() []api.Cluster
	// metadataUses returns the matches of [metadataUse] in the set.
	metadataUses func() [][]string
	// localRefs collects [Result.LocalRefs] for the generator that is running.
	localRefs []remote.Ref
	// rowsMade and bytesMade are the totals so far, which [maxRows] and [maxBytes] limit.
	rowsMade, bytesMade int
	guesses             guesses
	sources             memo.Map[*manifest.Node, []api.Source]
}

// Generate returns what each of the set's generators gives. If a generator fails, the others still give their Applications.
func Generate(set *manifest.Object, scope deploy.Scope) (results []Result) {
	written := set.Node().Get("spec")
	s, err := api.Decode[spec](written)
	if err != nil {
		return []Result{{Unknown: deploy.Unknown{Reason: "in the ApplicationSet's spec, " + err.Error(), Spec: written}}}
	}
	e := &expansion{spec: s, set: set, scope: scope, known: sync.OnceValue(func() []api.Cluster { return api.Clusters(scope) })}
	e.metadataUses = sync.OnceValue(func() [][]string { return metadataUse.FindAllStringSubmatch(string(written.JSON()), -1) })
	names := map[string]Result{}
	for _, generator := range s.Generators {
		template := overlay(s.Template, bodyOf(generator).Get("template"))
		rowsMade, bytesMade := e.rowsMade, e.bytesMade
		e.localRefs = nil
		generated, err := e.withStandIns(generator, template)
		if err != nil {
			e.rowsMade, e.bytesMade = rowsMade, bytesMade // a failed generator does not count toward the limits
			generated = []Result{{Unknown: deploy.Unknown{
				Reason: reasonOf(err), Spec: written.With("generators", manifest.NewList(generator)), Folders: e.foldersOf(template.Get("spec")),
			}}}
		}
		for _, result := range generated {
			result.LocalRefs = e.localRefs
			results = append(results, e.checkName(result, names))
		}
	}
	return results
}

// checkName marks a result as unknown if its Application's name is invalid or taken. taken maps each name to the last
// result that has it.
func (e *expansion) checkName(result Result, taken map[string]Result) Result {
	app := result.Application
	if app == nil {
		return result
	}
	unknown := func(reason string) deploy.Unknown {
		return deploy.Unknown{Reason: reason, Spec: app.Node().Get("spec"), Folders: e.foldersOf(app.Node().Get("spec"))}
	}
	earlier, isTaken := taken[app.Name()]
	switch name := app.Name(); {
	case len(validation.IsDNS1123Subdomain(name)) > 0 && !deploy.HasVariable(name):
		// The controller stops when it fails to create an Application, and so deletes none. The result therefore counts as
		// a failed generator.
		return Result{Unknown: unknown("the API server refuses the name " + diag.Quote(name) + " for an Application; correct template.metadata.name")}
	case isTaken && earlier.Cluster != nil && result.Cluster != nil && earlier.Cluster.Name != result.Cluster.Name &&
		(earlier.Assumption != "" || result.Assumption != ""):
		// Each of the guessed clusters may run its own Argo CD, and then nothing clashes.
		result.Unknown = unknown("its name is the same for " + earlier.Cluster.Name + " and " + result.Cluster.Name +
			", and kascade cannot tell whether one Argo CD has both clusters; under clusters in .kascade.yaml, list those of one Argo CD")
	case isTaken:
		result.Unknown = unknown("the ApplicationSet gives this name to more than one Application; put a parameter that tells them apart in the name")
	}
	taken[app.Name()] = result
	return result
}

func reasonOf(err error) string {
	if unavailable, ok := errors.AsType[*diag.Unavailable](err); ok {
		return unavailable.Text()
	}
	return err.Error()
}

// overlay merges a generator's template over the ApplicationSet's template. Maps are merged key by key. An empty or false
// value in top leaves the value in base unchanged.
func overlay(base, top *manifest.Node) *manifest.Node {
	switch {
	case base.Kind() == manifest.Map && top.Kind() == manifest.Map:
		for key, value := range top.Entries() {
			base = base.With(key, overlay(base.Get(key), value))
		}
		return base
	case base != nil && top.Len() == 0 && (top.Text() == "" || top.Kind() == manifest.Bool && !top.IsTrue()):
		return base
	}
	return top
}

// applications renders the template for each row.
func (e *expansion) applications(template *manifest.Node, rows []row) ([]*manifest.Object, error) {
	metadata := manifest.NewMap()
	for _, key := range []string{"name", "labels", "annotations", "finalizers"} {
		metadata = metadata.With(key, template.Get("metadata", key))
	}
	if metadata.Get("finalizers").Len() == 0 && !e.SyncPolicy.PreserveResourcesOnDeletion {
		metadata = metadata.With("finalizers", manifest.NewStrings(api.ResourcesFinalizer))
	}
	app := manifest.NewMap().With("apiVersion", manifest.NewString(e.set.APIVersion())).With("kind", manifest.NewString(kinds.ArgoApplication.Kind))
	pair := manifest.NewList(app.With("metadata", metadata).With("spec", template.Get("spec")), manifest.NewString(e.TemplatePatch))
	rendered, err := e.render(pair, rows, nil)
	if err != nil {
		return nil, err
	}
	apps := make([]*manifest.Object, len(rows))
	for i, pair := range rendered {
		app, err := patched(pair.Item(0), pair.Item(1).Text())
		if err != nil {
			return nil, err
		}
		if app.Get("metadata", "name").Text() == "" {
			return nil, diag.Errorf("the template gives an Application no name; set template.metadata.name")
		}
		app = app.With("metadata", app.Get("metadata").With("namespace", e.set.Node().Get("metadata", "namespace")))
		apps[i] = manifest.NewObject(app, e.set.File())
		apps[i].LocateAt(e.set)
	}
	return apps, nil
}

// patched applies a templatePatch to an Application. The patch's finalizers are added to the existing finalizers. The patch
// cannot change the project.
func patched(app *manifest.Node, patch string) (*manifest.Node, error) {
	if strings.TrimSpace(patch) == "" {
		return app, nil
	}
	result, ok := api.MergePatch(app.JSON(), []byte(patch))
	if !ok || result.Get("spec").Kind() != manifest.Map || result.Get("metadata").Kind() != manifest.Map {
		return nil, diag.Errorf("the templatePatch for %s is not YAML in the shape of an Application; correct it", app.Get("metadata", "name").Text())
	}
	if added := result.Get("metadata", "finalizers"); added != nil {
		finalizers := distinct.Union(added.Texts(), app.Get("metadata", "finalizers").Texts())
		result = result.With("metadata", result.Get("metadata").With("finalizers", manifest.NewStrings(finalizers...)))
	}
	return result.With("spec", result.Get("spec").With("project", app.Get("spec", "project"))), nil
}
