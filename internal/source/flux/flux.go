// Package flux works out what Flux deploys: the sources that its Kustomizations and HelmReleases
// name, and what its controllers do to the objects on their way to the cluster.
package flux

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
)

const (
	operatorGroup = "fluxcd.controlplane.io"
	// bootstrapName is the name of the source and of the Kustomization that `flux bootstrap` creates.
	bootstrapName = "flux-system"
)

var (
	instanceKind    = manifest.GroupKind{Group: operatorGroup, Kind: "FluxInstance"}
	resourceSetKind = manifest.GroupKind{Group: operatorGroup, Kind: "ResourceSet"}
	generatorKind   = manifest.GroupKind{Group: "source.extensions.fluxcd.io", Kind: "ArtifactGenerator"}
)

// Deployer works out what the objects of Flux and of the Flux Operator deploy.
var Deployer = deploy.Deployer{
	Kinds: []manifest.GroupKind{kinds.FluxKustomization, kinds.FluxRelease, instanceKind, resourceSetKind},
	Units: units,
}

func units(object *manifest.Object, scope deploy.Scope) []deploy.Unit {
	o := &owner{object: object, spec: object.Node().Get("spec"), scope: scope}
	var unit deploy.Unit
	switch object.GroupKind() {
	case kinds.FluxKustomization:
		unit = o.kustomizationUnit()
	case kinds.FluxRelease:
		unit = o.releaseUnit()
	case resourceSetKind:
		unit = o.resourceSetUnit()
	case instanceKind:
		if o.spec.Get("sync").Kind() != manifest.Map {
			return nil
		}
		unit = o.instanceUnit()
	}
	unit.Owner, unit.Cluster, unit.Assumptions = object, o.remoteCluster(), o.assumptions
	if name := o.kubeConfigName(); name != "" {
		unit.Address = path.Join(o.scope.Namespace(), name)
	}
	return []deploy.Unit{unit}
}

// owner holds a Flux object, such as a HelmRelease, while its [deploy.Unit] is worked out. Its methods read the object
// through [manifest.Node], not [manifest.Field]. Reading a Field of the wrong type would record a fault in the object, and
// other goroutines share the object.
type owner struct {
	object      *manifest.Object
	spec        *manifest.Node
	scope       deploy.Scope
	assumptions []string
}

func (o *owner) assume(format string, args ...any) {
	if sentence := fmt.Sprintf(format, args...); !slices.Contains(o.assumptions, sentence) {
		o.assumptions = append(o.assumptions, sentence)
	}
}

// position returns where a field of the spec was written.
func (o *owner) position(keys ...string) manifest.Position {
	return o.object.Clone().Get("spec").Get(keys...).Position()
}

// kubeConfigName returns the name of the Secret or ConfigMap in spec.kubeConfig, or "".
func (o *owner) kubeConfigName() string {
	config := o.spec.Get("kubeConfig")
	return cmp.Or(config.Get("secretRef", "name").Text(), config.Get("configMapRef", "name").Text())
}

// remoteCluster returns the name of the cluster that spec.kubeConfig points at, or "" if there is no kubeConfig.
func (o *owner) remoteCluster() string {
	name := o.kubeConfigName()
	if name == "" {
		return ""
	}
	// Cluster API stores a cluster's kubeconfig in a Secret named CLUSTER-kubeconfig.
	name = strings.TrimSuffix(name, "-kubeconfig")
	if slices.ContainsFunc(o.scope.Clusters(), func(c deploy.Cluster) bool { return c.Name == name }) {
		return name
	}
	return path.Join(o.scope.Cluster().Name, o.scope.Namespace(), name)
}

// unknown returns the recipe for an object whose source cannot be read. others holds whatever else the result depends on,
// such as a digest of the variables, so that a plan also reports a change there.
func (o *owner) unknown(source *unknownSource, others ...manifest.Entry) deploy.Unknown {
	spec := o.spec.With("source", source.spec)
	for _, entry := range others {
		spec = spec.With(entry.Key, entry.Value)
	}
	return deploy.Unknown{Reason: source.reason, Spec: spec, Folders: source.folders}
}
