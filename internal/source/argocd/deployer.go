// Package argocd works out what Argo CD's Applications and ApplicationSets deploy, and builds it
// as Argo CD's repo-server would.
package argocd

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/source/argocd/appset"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// Deployer works out what Applications and ApplicationSets deploy.
var Deployer = deploy.Deployer{Kinds: []manifest.GroupKind{kinds.ArgoApplication, kinds.ArgoApplicationSet}, Units: unitsOf}

func unitsOf(object *manifest.Object, scope deploy.Scope) (units []deploy.Unit) {
	if object.GroupKind() == kinds.ArgoApplication {
		return []deploy.Unit{unitOf(object, scope, nil)}
	}
	for _, result := range appset.Generate(object, scope) {
		unit := unknownUnit(object, result.Unknown)
		if result.Application != nil {
			unit = unitOf(result.Application, scope, result.Cluster)
			unit.Generator, unit.GeneratorRefs, unit.IsAssumed = object, result.LocalRefs, result.Assumption != ""
			// Under RollingSync, the ApplicationSet's controller starts each sync itself.
			unit.Policy.Manual = unit.Policy.Manual && object.Node().Get("spec", "strategy", "type").Text() != "RollingSync"
		}
		if result.Unknown.Reason != "" {
			unit.Recipe = result.Unknown
		}
		if result.Assumption != "" {
			unit.Assumptions = slices.Insert(unit.Assumptions, 0, result.Assumption)
		}
		units = append(units, unit)
	}
	return units
}

func unknownUnit(owner *manifest.Object, unknown deploy.Unknown) deploy.Unit {
	// The owner is an ApplicationSet if it has a template. An ApplicationSet gives its Applications the resources
	// finalizer, unless preserveResourcesOnDeletion is set.
	spec := owner.Node().Get("spec")
	cascades := hasResourcesFinalizer(owner) || spec.Get("template") != nil && !spec.Get("syncPolicy", "preserveResourcesOnDeletion").IsTrue()
	sync, _ := api.Decode[api.SyncPolicy](spec.Get("syncPolicy")) // The unit is already unknown, so the error is not needed.
	isManual := spec.Get("template") == nil && !sync.IsAutomated()
	return deploy.Unit{Owner: owner, Policy: syncpolicy.Policy{Tool: syncpolicy.ArgoCD, Cascades: cascades, Manual: isManual}, Recipe: unknown}
}

// unitOf returns an Application's [deploy.Unit]. generatedFor is the cluster that a generator made the Application for, or
// nil.
func unitOf(app *manifest.Object, scope deploy.Scope, generatedFor *deploy.Cluster) deploy.Unit {
	written := app.Node().Get("spec")
	spec, err := api.Decode[api.Spec](written)
	if err != nil {
		return unknownUnit(app, deploy.Unknown{Reason: "in the Application's spec, " + err.Error(), Spec: written})
	}
	sources := spec.AllSources()
	if len(sources) == 0 || slices.ContainsFunc(sources, func(source api.Source) bool { return source.RepoURL == "" }) {
		return unknownUnit(app, deploy.Unknown{Reason: "the Application names no repository; set repoURL in spec.source, or in each of spec.sources", Spec: written})
	}
	unit := deploy.Unit{
		Owner: app, Cluster: clusterOf(spec.Destination, scope, generatedFor), Address: addressOf(spec.Destination, scope),
		Namespace: spec.Destination.Namespace, Policy: policyOf(app, spec), HasClusterSecret: hasClusterSecret(spec.Destination, scope),
	}
	r := recipe{Name: app.Name(), Project: spec.Project, Namespace: unit.Namespace, KubeVersion: deploy.KubeVersionOf(unit.Cluster, scope)}
	for _, source := range sources {
		r.Sources = append(r.Sources, source.Normalized())
	}
	describe(&unit, r, scope)
	if spec.SourceHydrator != nil {
		unit.Assumptions = append(unit.Assumptions, "what the hydrator makes of the dry source is taken to be what is synced")
	}
	unit.Recipe = r.shareable(scope)
	return unit
}

// describe fills in a unit's source, version and assumptions.
func describe(unit *deploy.Unit, r recipe, scope deploy.Scope) {
	var names, versions []string
	for _, source := range r.Sources {
		location := source.Location()
		checkout, err := scope.Checkout(location)
		isLocal := err == nil && checkout.IsLocal && location.Kind == remote.Git
		switch {
		case source.OnlyLendsFiles() && (isLocal || location.IsOnDefaultBranch()):
			continue
		case !isLocal:
			versions = append(versions, cmp.Or(source.TargetRevision, "HEAD"))
		case !location.IsOnDefaultBranch():
			unit.Assumptions = append(unit.Assumptions, fmt.Sprintf("the branch %s is taken to hold the files that are here", location.Version))
		}
		switch {
		case location.Kind == remote.Chart:
			names = append(names, strings.TrimSpace("chart "+source.Chart+" "+source.TargetRevision))
		case isLocal:
			names = append(names, path.Clean(source.Path))
		case !source.OnlyLendsFiles():
			names = append(names, path.Clean(source.Path)+" in "+remote.WithoutCredentials(source.RepoURL))
		}
	}
	unit.Source, unit.Version = strings.Join(names, ", "), strings.Join(versions, ", ")
	if r.mentions(revisionVariable) {
		unit.Assumptions = append(unit.Assumptions, revisionVariable+" is taken to stay the same, although each commit changes it")
	}
}

// addressOf returns a destination's [deploy.Unit.Address]. That is its server or, if the server is not known, its name.
func addressOf(destination api.Destination, scope deploy.Scope) string {
	address := cmp.Or(destination.Server, destination.Name)
	if destination.Server == "" && destination.Name != api.InClusterName {
		for _, cluster := range api.Clusters(scope) {
			if cluster.Name == destination.Name {
				address = cmp.Or(cluster.Server, address)
			}
		}
	}
	if address == api.InClusterName || strings.HasPrefix(address, api.InClusterServer) {
		return ""
	}
	return strings.TrimSuffix(address, "/")
}

// clusterOf returns the name of a destination's cluster. A cluster gets the same name whether the destination gives its
// name or its server.
func clusterOf(destination api.Destination, scope deploy.Scope, generatedFor *deploy.Cluster) string {
	server := strings.TrimSuffix(destination.Server, "/")
	switch {
	case generatedFor != nil && destination.Name == generatedFor.Name && generatedFor.Server == api.InClusterServer, destination.Name == api.InClusterName:
		server = api.InClusterServer
	case server == "":
		return destination.Name
	}
	hasServer := func(cluster deploy.Cluster) bool { return strings.TrimSuffix(cluster.Server, "/") == server }
	if i := slices.IndexFunc(scope.Clusters(), hasServer); i >= 0 {
		return scope.Clusters()[i].Name
	}
	switch {
	case strings.HasPrefix(server, api.InClusterServer):
		return ""
	case generatedFor != nil && hasServer(*generatedFor):
		return generatedFor.Name
	}
	for _, cluster := range api.Clusters(scope) {
		if hasServer(cluster.Cluster) {
			return cluster.Name
		}
	}
	// The cluster is named after its address. The name keeps the path, and any port but 443 and 6443, since a proxy may
	// serve many clusters on one host.
	if address, err := url.Parse(server); err == nil && address.Host != "" {
		return strings.TrimSuffix(strings.TrimSuffix(address.Host, ":443"), ":6443") + address.Path
	}
	return remote.WithoutCredentials(server)
}

// hasClusterSecret reports whether a Secret in Git registers a destination. It is false for Argo CD's own cluster under its
// built-in name or server, which works with no Secret. A Secret does not count if .kascade.yaml declares a cluster of the
// same name, since [api.Clusters] then returns only the declared one.
func hasClusterSecret(destination api.Destination, scope deploy.Scope) bool {
	server := strings.TrimSuffix(destination.Server, "/")
	if destination.Name == api.InClusterName || strings.HasPrefix(server, api.InClusterServer) {
		return false
	}
	return slices.ContainsFunc(api.Clusters(scope), func(cluster api.Cluster) bool {
		return cluster.Labels[api.SecretTypeLabel] == "cluster" && (cluster.Name == destination.Name || strings.TrimSuffix(cluster.Server, "/") == server)
	})
}
