// Package config reads .kascade.yaml. That file gives the facts that a repository's manifests do not show, and the settings
// of its checks. No key in it can allow running a program or using the network, or name a file outside the repository.
package config

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/deploy"
)

// The values of a config file's apiVersion and kind.
const (
	APIVersion = "kascade.dev/v1alpha1"
	Kind       = "Config"
)

// Config is the content of a config file. The zero value stands for no file.
type Config struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	World
	Gate

	// File is the name by which messages call the config file. Dir is the file's folder, with symbolic links resolved.
	File string `json:"-"`
	Dir  string `json:"-"`
}

// World holds the facts that a repository's manifests do not show, such as its clusters. In a plan, the earlier and the
// later revision each use their own World.
type World struct {
	ClusterSettings
	// Apply says how objects are applied if no Application or Flux Kustomization deploys them.
	Apply ApplyMode `json:"apply,omitempty"`
	// Repositories are the URLs by which Applications and Flux sources refer to this repository. If the list is not empty,
	// every other URL is taken to be another repository.
	Repositories []string `json:"repositories,omitempty"`
	// Clusters are the clusters that the repository deploys to.
	Clusters []Cluster `json:"clusters,omitempty"`
	// Roots are the folders and charts that something outside Git installs.
	Roots []Root `json:"roots,omitempty"`
}

// ClusterSettings can stand in two places. At the top of the file they apply to every cluster. In an entry of clusters they
// apply to that cluster only.
type ClusterSettings struct {
	// KubernetesVersion is the version of the API server, such as "1.36".
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// CRDs are files and folders of CustomResourceDefinitions. They are read only as schemas, and are not taken to be
	// applied.
	CRDs []string `json:"crds,omitempty"`
	// Variables are the Flux variables whose source is not in Git.
	Variables map[string]string `json:"variables,omitempty"`
}

// ApplyMode is one of kubectl's two ways to apply.
type ApplyMode string

const serverSide = "server-side"

// Choices lists the modes.
func (ApplyMode) Choices() []string { return []string{"client-side", serverSide} }

// Cluster is one cluster.
type Cluster struct {
	// Name is the cluster's name in Argo CD, or that of its folder for Flux.
	Name string `json:"name"`
	// Server is the address by which Applications name the cluster. kascade never connects to it.
	Server string `json:"server,omitempty"`
	// Labels are the cluster's labels, as an ApplicationSet's clusters generator sees them.
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations are the cluster's annotations, as an ApplicationSet's clusters generator sees them.
	Annotations map[string]string `json:"annotations,omitempty"`
	ClusterSettings
}

// Root is a folder or chart that something outside Git installs.
type Root struct {
	// Path is the folder, from the top of the repository.
	Path string `json:"path"`
	// Cluster is the name of the cluster that the folder or chart is installed in.
	Cluster string `json:"cluster,omitempty"`
	// Namespace is the namespace for the objects that name none.
	Namespace string `json:"namespace,omitempty"`
	// Helm says how a chart is installed.
	Helm Helm `json:"helm,omitempty"`
}

// Helm says how a chart is installed.
type Helm struct {
	// ReleaseName is the name of the Helm release. The default is made from the name in Chart.yaml.
	ReleaseName string `json:"releaseName,omitempty"`
	// ValueFiles are the paths of values files, from the chart's folder. A later file overrides an earlier file.
	ValueFiles []string `json:"valueFiles,omitempty"`
}

// ApplyTo copies the settings into the options of a build.
func (w World) ApplyTo(o *source.Options) {
	if len(w.Repositories) > 0 {
		o.Repository.Declared = w.Repositories
	}
	o.DefaultCluster, o.Clusters, o.Roots = w.complete(Cluster{}, o.KubernetesVersion), nil, nil
	o.ServerSide = w.Apply == serverSide
	for _, cluster := range w.Clusters {
		o.Clusters = append(o.Clusters, w.complete(cluster, o.KubernetesVersion))
	}
	for _, root := range w.Roots {
		o.Roots = append(o.Roots, source.Root{
			Path: path.Clean(root.Path), Cluster: root.Cluster, Namespace: root.Namespace,
			ReleaseName: root.Helm.ReleaseName, ValueFiles: root.Helm.ValueFiles,
		})
	}
}

// complete adds to a cluster the settings that hold for every cluster. A version from the command line outranks the file's.
func (w World) complete(c Cluster, version string) deploy.Cluster {
	variables := map[string]string{}
	maps.Copy(variables, w.Variables)
	maps.Copy(variables, c.Variables)
	return deploy.Cluster{
		Name: c.Name, Server: c.Server, Labels: c.Labels, Annotations: c.Annotations,
		Variables: variables, KubernetesVersion: cmp.Or(version, c.KubernetesVersion, w.KubernetesVersion),
	}
}

// AllCRDs returns the paths of every cluster's schemas.
func (w World) AllCRDs() []string {
	paths := slices.Clone(w.CRDs)
	for _, cluster := range w.Clusters {
		paths = append(paths, cluster.CRDs...)
	}
	return paths
}
