package match

// inOtherClusters reports whether two definitions are known to go to different clusters.
func inOtherClusters(before, after Definition) bool {
	return before.In.Cluster != "" && after.In.Cluster != "" && before.In.Cluster != after.In.Cluster
}

// pairWithinClusters pairs the definitions of an object that has moved from one unit to another in its cluster.
func (c *candidates) pairWithinClusters() {
	destination := func(_ int, d Definition) string {
		if to := d.In.Destination(); to != (Destination{}) {
			return to.Cluster + "\x00" + to.Root
		}
		return ""
	}
	c.pairBy(destination, func(before, after Definition) bool { return !before.In.SharesCluster(after.In) })
}

// markShared sets [Pair.Shared] on the pairs of one object.
func markShared(pairs []*Pair) {
	if len(pairs) == 1 {
		return
	}
	inCluster := map[string]int{}
	for _, p := range pairs {
		inCluster[p.Cluster()]++
	}
	for _, p := range pairs {
		p.Shared = inCluster[p.Cluster()] > 1
	}
}
