package graph

import (
	"maps"
	"slices"
	"strings"
)

// address identifies a unit's cluster without the name that kascade gives it, which an edit to a cluster Secret or to the
// config file can change.
type address struct {
	// root is the key of the entry point. route has each [deploy.Unit.Address] on the way from there to the unit.
	root, route string
	// isRoot is set for the entry point itself. It needs an address of its own, since its cluster name can differ from that
	// of the units that it deploys to the same cluster. For example, if the user declares a name for Argo CD's own cluster,
	// those units get the name and the entry point does not.
	isRoot bool
}

func addressOf(n *Node) address {
	at := address{root: n.Root.Key, isRoot: n.Parent == nil}
	for ; n.Parent != nil; n = n.Parent {
		if n.Deployment.Address != "" {
			at.route += "\x00" + n.Deployment.Address
		}
	}
	return at
}

// IsRemote reports whether the unit goes to another cluster than its entry point does.
func (n *Node) IsRemote() bool { return addressOf(n).route != "" }

// AlignClusterNames gives each cluster of the Before graph the name that it has in the After graph. Otherwise a cluster
// that only gets another name would seem to lose all its objects to a new one. Call it after the last [Graph.Follow].
func (c Change) AlignClusterNames() {
	oldRoot, newRoot := c.renamedBootstrap()
	type place struct{ root, key string }
	twins, names := map[place]*Node{}, map[address][]string{}
	for _, n := range slices.Concat(c.After.roots, c.After.deployed) {
		at := addressOf(n)
		twins[place{at.root, n.Key}], names[at] = n, append(names[at], n.Cluster)
	}
	// A unit's key has the name of its parent's cluster in it, so the key must change when that cluster is renamed. Parents
	// come first in this list, so they have their new names by then.
	for _, n := range slices.Concat(c.Before.roots, c.Before.deployed) {
		if in := n.Parent; in != nil && in.formerCluster != nil {
			n.Key = keyOf(n.Owner(), in.Namespace, in.Cluster) + strings.TrimPrefix(n.Key, keyOf(n.Owner(), in.Namespace, *in.formerCluster))
		}
		at := addressOf(n)
		if at.root == oldRoot {
			at.root = newRoot
		}
		switch twin := twins[place{at.root, n.Key}]; {
		case twin != nil && (twin.Cluster == n.Cluster || addressOf(twin) == at):
			n.renameCluster(twin.Cluster)
		case len(names[at]) > 0 && !slices.Contains(names[at], n.Cluster):
			n.renameCluster(names[at][0])
		}
	}
}

// renamedBootstrap returns the old and the new key of an entry point whose folder is renamed, as from clusters/old to
// clusters/new. It looks only at entry points that deploy themselves, as Flux's flux-system does. Exactly one must be gone
// and exactly one new, or else both keys are "".
func (c Change) renamedBootstrap() (oldKey, newKey string) {
	onlyIn := func(g, other *Graph) []string {
		keys := map[string]bool{}
		for _, n := range g.deployed {
			if n.HoldsOwner && n.Parent.Parent == nil && !other.IsRoot(n.Root.Key) {
				keys[n.Root.Key] = true
			}
		}
		return slices.Collect(maps.Keys(keys))
	}
	if gone, added := onlyIn(c.Before, c.After), onlyIn(c.After, c.Before); len(gone) == 1 && len(added) == 1 {
		return gone[0], added[0]
	}
	return "", ""
}

func (n *Node) renameCluster(name string) {
	if name != n.Cluster {
		n.formerCluster, n.Cluster = new(n.Cluster), name
	}
}

// ClusterInConfig returns the name that the unit's cluster had before [Change.AlignClusterNames]. Use it to look up the
// cluster's settings, since the earlier side's config file still has the old name.
func (n *Node) ClusterInConfig() string {
	if n.formerCluster != nil {
		return *n.formerCluster
	}
	return n.Cluster
}
