package deploy

import "github.com/kascade/kascade/internal/manifest"

// Scope gives a deployer what its controller would see from one object, such as an Application: the object's cluster, the
// other objects in that cluster, and the sources.
type Scope interface {
	Sources
	// Cluster is the one that the object is in. Its Name is "" if nothing names it.
	Cluster() Cluster
	// Clusters are those that the user has declared.
	Clusters() []Cluster
	// Namespace is the one that the object lands in, or "" if nothing says.
	Namespace() string
	// Lookup returns the object with an identity, from among those that Git deploys to the same cluster, or nil.
	Lookup(id manifest.ID) *manifest.Object
	// List returns the objects of a kind that Git deploys to the same cluster. If labelKey is set, it returns only those
	// that have that label.
	List(kind manifest.GroupKind, labelKey string) []*manifest.Object
}

// Cluster is what the user has declared about a cluster.
type Cluster struct {
	Name, Server        string
	Labels, Annotations map[string]string
	// Variables stand in for Flux variables whose source is not in Git.
	Variables         map[string]string
	KubernetesVersion string
}

// KubeVersionOf returns the Kubernetes version that the user has declared for the named cluster. If there is none, it
// returns the version of the scope's own cluster.
func KubeVersionOf(cluster string, scope Scope) string {
	for _, declared := range scope.Clusters() {
		if declared.Name == cluster && declared.KubernetesVersion != "" {
			return declared.KubernetesVersion
		}
	}
	return scope.Cluster().KubernetesVersion
}
