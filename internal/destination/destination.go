// Package destination identifies the cluster that a set of objects goes to. Both lint and plan use it to tell clusters apart.
package destination

import "strings"

// StandInPrefix starts the name of a made-up cluster. kascade makes one up when an ApplicationSet selects clusters that the
// input does not define.
const StandInPrefix = "stand-in-cluster"

// ID identifies a cluster. Objects with equal IDs go to the same cluster. The zero value is the exception, and means that the
// cluster is not known.
type ID struct {
	Cluster string
	// Root is the key of the entry point, which is the topmost folder or chart in the chain of Argo CD or Flux objects that
	// deploys to the cluster. Root is "" if the cluster's name alone identifies it.
	Root string
}

// Of identifies a cluster by its name or, if it has none, by its entry point. A made-up name is not enough by itself. For
// example, staging and production may each run an Argo CD, and kascade makes up the same name for a cluster of each.
func Of(cluster, root string) ID {
	if cluster != "" && !strings.HasPrefix(cluster, StandInPrefix) {
		return ID{Cluster: cluster}
	}
	return ID{Cluster: cluster, Root: root}
}
