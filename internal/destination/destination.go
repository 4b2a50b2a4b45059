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
	// Root is the entry point that deploys to the cluster. It is "" if the name alone identifies the cluster.
	Root string
}

// Of identifies a cluster by its name or, if it has none, by its entry point. A made-up name is combined with the entry
// point, since that name means different clusters to the Argo CD of staging and of production.
func Of(cluster, root string) ID {
	if cluster != "" && !strings.HasPrefix(cluster, StandInPrefix) {
		return ID{Cluster: cluster}
	}
	return ID{Cluster: cluster, Root: root}
}
