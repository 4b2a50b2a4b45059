package scan

import (
	"github.com/kascade/kascade/internal/cluster"
	"github.com/kascade/kascade/internal/destination"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/syncpolicy"
	"github.com/kascade/kascade/internal/unfinished"
)

// placement is where and how a build is applied. The same objects can get another verdict in another placement, such as a
// cluster that has a quota.
type placement struct {
	destination destination.ID
	namespace   string
	origin      unfinished.Origin
	sending     sending
}

// sending holds the settings of a sync policy that can change a finding.
type sending struct {
	tool                 syncpolicy.Tool
	serverSide, replaces bool
}

func sendingOf(p syncpolicy.Policy) sending { return sending{p.Tool, p.ServerSide, p.Replaces} }

// placements returns the set of placements of each build, by the build's fingerprint.
func (d *discovered) placements(nodes []*graph.Node) map[string]map[placement]bool {
	found, clusters := map[string]map[placement]bool{}, d.clusters()
	for _, n := range nodes {
		if found[n.Fingerprint] == nil {
			found[n.Fingerprint] = map[placement]bool{}
		}
		at := placement{cluster.DestinationOf(n), clusters.NamespaceOf(n), cluster.OriginOf(n), sendingOf(clusters.SyncPolicyOf(n))}
		found[n.Fingerprint][at] = true
	}
	return found
}
