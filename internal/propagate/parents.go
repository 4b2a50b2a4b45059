package propagate

import (
	"github.com/kascade/kascade/internal/hypershift"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// parents says which entries each target is to have. An implementation reads all the parents before anything is
// written.
type parents interface {
	entriesFor(target *manifest.Object) []Entry
	// haveEntriesFor reports whether there are entries for the pods that an object, such as a HelmRelease, installs in
	// a namespace.
	haveEntriesFor(installer *manifest.Object, namespace string) bool
	// reportIdle reports the parents that reached no target. Call it after entriesFor has been called for every target.
	reportIdle(target string)
}

func (p *propagation) findParents() parents {
	if p.Literal == nil && p.From == nil {
		return p.findClusters()
	}
	return p.findConfigured()
}

// clusters implements [parents] for the HostedClusters and HostedControlPlanes in the input.
type clusters struct {
	*propagation
	fleet   *hypershift.Reach
	entries map[*hypershift.Cluster][]Entry
	// installing holds the clusters in whose control-plane namespace a HelmRelease or a similar object installs pods.
	installing map[*hypershift.Cluster]bool
}

func (p *propagation) findClusters() clusters {
	c := clusters{p, hypershift.Parents(p.run), map[*hypershift.Cluster][]Entry{}, map[*hypershift.Cluster]bool{}}
	for _, cluster := range c.fleet.Clusters {
		c.entries[cluster] = p.entriesAt(c.mapOf(cluster))
	}
	return c
}

func (c clusters) mapOf(cluster *hypershift.Cluster) manifest.Field {
	if c.Map == Labels {
		return cluster.Labels()
	}
	return cluster.Parent().Get("metadata", "annotations")
}

func (c clusters) entriesFor(target *manifest.Object) []Entry {
	cluster := c.fleet.Over(target)
	if cluster == nil || c.fleet.LacksEarlierParent(target, kinds.HostedCluster) {
		return nil
	}
	return c.entries[cluster]
}

func (c clusters) haveEntriesFor(_ *manifest.Object, namespace string) bool {
	cluster := c.fleet.In(namespace)
	c.installing[cluster] = true
	return len(c.entries[cluster]) > 0
}

func (c clusters) reportIdle(target string) {
	if len(c.fleet.Clusters) == 0 && (len(c.Keys)+len(c.ExcludeKeys)+len(c.Templates) > 0 || c.AllResources) {
		c.run.Warnf(manifest.Field{}, "there is nothing to copy, since the input has no HostedCluster; set %s or from", c.Map)
	}
	for _, cluster := range c.fleet.Clusters {
		if len(c.entries[cluster]) > 0 && !c.installing[cluster] {
			c.fleet.ReportIfIdle(cluster, krm.Warning, c.mapOf(cluster), target)
		}
	}
}
