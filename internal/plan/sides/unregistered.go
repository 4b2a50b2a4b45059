package sides

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
)

const reasonUnregistered = "no cluster Secret in Git matches its destination any longer, so Argo CD cannot sync it unless the cluster is registered in another way; correct spec.destination, or keep the Secret"

// addUnregistered lists an Application as unknown if it keeps its destination, while the change removes that cluster's Secret
// or gives the cluster another name or server. It is no certain outage, since somebody may register the cluster outside Git.
// A cluster that the config file declares is taken to be registered.
func (c *comparison) addUnregistered() {
	for _, p := range c.pairs {
		if !p.isDeployedOnBothSides() || !p.Before.Deployment.HasClusterSecret || p.After.Deployment.HasClusterSecret {
			continue
		}
		isDeclared := slices.ContainsFunc(c.after.graph.Builder.Clusters, func(cluster deploy.Cluster) bool { return cluster.Name == p.After.Cluster })
		if !isDeclared && manifest.Equal(p.Before.Owner().Node().At("spec.destination"), p.After.Owner().Node().At("spec.destination")) {
			unknown := c.unknownOf(p)
			unknown.File, unknown.From, unknown.To, unknown.Reason = p.After.Position().File, "", "", reasonUnregistered
			c.after.Unknown = append(c.after.Unknown, unknown)
		}
	}
}
