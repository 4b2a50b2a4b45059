package api

import (
	"maps"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
)

// These are the name and address of the cluster that Argo CD runs in.
const (
	InClusterName   = "in-cluster"
	InClusterServer = "https://kubernetes.default.svc"
)

// SecretTypeLabel has the value "cluster" on each Secret that registers a cluster.
const SecretTypeLabel = "argocd.argoproj.io/secret-type"

// Cluster is a cluster that Argo CD can deploy to.
type Cluster struct {
	deploy.Cluster
	Project string
}

// Clusters returns the clusters that the user has declared, followed by the clusters that Secrets in Git register.
func Clusters(scope deploy.Scope) (clusters []Cluster) {
	for _, declared := range scope.Clusters() {
		clusters = append(clusters, Cluster{Cluster: declared})
	}
	for _, secret := range scope.List(kinds.Secret, SecretTypeLabel) {
		data := dataOf(secret)
		cluster := Cluster{Project: data["project"], Cluster: deploy.Cluster{
			Name: data["name"], Server: data["server"],
			Labels: metadata(secret, "labels"), Annotations: metadata(secret, "annotations"),
		}}
		isKnown := slices.ContainsFunc(clusters, func(other Cluster) bool { return other.Name == cluster.Name })
		if cluster.Labels[SecretTypeLabel] == "cluster" && cluster.Name != "" && cluster.Server != "" && !isKnown {
			clusters = append(clusters, cluster)
		}
	}
	return clusters
}

// dataOf returns a Secret's values. It leaves out any value that is encrypted or is not valid base64.
func dataOf(secret *manifest.Object) map[string]string {
	data, _ := kinds.DataOf(kinds.Secret, secret.Node())
	maps.DeleteFunc(data, func(_, text string) bool { return manifest.IsCiphertext(text) })
	return data
}

func metadata(object *manifest.Object, field string) map[string]string {
	texts := object.Node().Get("metadata", field).TextMap()
	maps.DeleteFunc(texts, func(key, _ string) bool { return manifest.IsBookkeeping(key) || key == manifest.LastApplied })
	return texts
}
