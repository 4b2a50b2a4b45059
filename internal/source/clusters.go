package source

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/source/deploy"
)

// ClusterNamed returns what the user has declared about a cluster. A cluster that is not declared gets the default
// settings.
func (b *Builder) ClusterNamed(name string) deploy.Cluster {
	if at := slices.IndexFunc(b.Clusters, func(c deploy.Cluster) bool { return c.Name == name }); at >= 0 {
		return b.Clusters[at]
	}
	cluster := b.DefaultCluster
	cluster.Name = name
	return cluster
}

// DeclaredClusterOf returns the declared cluster whose name is a folder, or a run of folders, in dir. It returns "" if there
// is none. For example, apps/eu/prod/web gives "prod" or "eu/prod" if the user has declared that cluster, and "eu/prod"
// if both are declared. dir has slashes, and starts at the top of the repository.
func (b *Builder) DeclaredClusterOf(dir string) string { return ClusterOf(dir, b.Clusters) }

// ClusterOf is like [Builder.DeclaredClusterOf], but chooses among the given clusters.
func ClusterOf(dir string, clusters []deploy.Cluster) (name string) {
	holds := func(path, part string) bool { return strings.Contains("/"+path+"/", "/"+part+"/") }
	for _, cluster := range clusters {
		if holds(dir, cluster.Name) && (name == "" || holds(cluster.Name, name)) {
			name = cluster.Name
		}
	}
	return name
}
