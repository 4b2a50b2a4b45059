package deploy

import (
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/reference"
)

// Scope gives a [Deployer] what the real controller would see when it handles one object, such as an Application: the
// object's cluster, the other objects in that cluster, and the files of the sources.
type Scope interface {
	Sources
	// Cluster returns the cluster that the object is in. The result's Name is "" if nothing names the cluster.
	Cluster() Cluster
	// Clusters returns the clusters that the user has declared in .kascade.yaml.
	Clusters() []Cluster
	// Namespace returns the namespace that the object is deployed to, or "" if that is not known.
	Namespace() string
	// Lookup finds an object among the objects that Git deploys to the same cluster. It returns nil if none has the ID.
	Lookup(id manifest.ID) *manifest.Object
	// Providers returns the objects that may give a ConfigMap or Secret its data: the object itself, and any generator of
	// it, such as a SealedSecret. If several folders define it, and none clearly belongs to the cluster, all are returned.
	Providers(id manifest.ID) []*manifest.Object
	// List returns the objects of a kind that Git deploys to the same cluster. If labelKey is set, it returns only those
	// that have that label.
	List(kind manifest.GroupKind, labelKey string) []*manifest.Object
}

// Matches reports whether an object is the wanted one. An object with no namespace matches any, since it lands wherever it
// is applied.
func Matches(id, wanted manifest.ID) bool {
	return id.GroupKind == wanted.GroupKind && id.Name == wanted.Name && reference.MayBeSame(id.Namespace, wanted.Namespace)
}

// Cluster is what the user has declared about a cluster.
type Cluster struct {
	Name, Server        string
	Labels, Annotations map[string]string
	// Variables stand in for Flux variables whose source is not in Git.
	Variables         map[string]string
	KubernetesVersion string
}

// KubeVersionOf returns the Kubernetes version that the user has declared for the named cluster. If the user has declared
// no version for it, the result is the version of scope.Cluster().
func KubeVersionOf(cluster string, scope Scope) string {
	for _, declared := range scope.Clusters() {
		if declared.Name == cluster && declared.KubernetesVersion != "" {
			return declared.KubernetesVersion
		}
	}
	return scope.Cluster().KubernetesVersion
}
