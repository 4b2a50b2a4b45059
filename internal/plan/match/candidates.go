package match

// candidates holds the definitions of one object while they are being paired. In each array, index 0 is before the change
// and index 1 is after it.
type candidates struct {
	Identity
	all, unpaired [2][]Definition
	pairs         []*Pair
}

func (c *candidates) isShared() bool { return len(c.all[0]) > 1 || len(c.all[1]) > 1 }

// canPair reports whether both sides still have an unpaired definition.
func (c *candidates) canPair() bool { return len(c.unpaired[0]) > 0 && len(c.unpaired[1]) > 0 }

func (c *candidates) pairWithinUnits() {
	if !c.canPair() {
		return
	}
	if !c.isShared() && c.all[0][0].Unit == c.all[1][0].Unit && !inOtherClusters(c.all[0][0], c.all[1][0]) {
		c.add(c.all[0][0], c.all[1][0])
		c.unpaired = [2][]Definition{}
		return
	}
	unit := func(_ int, d Definition) string { return d.Unit }
	c.pairBy(c.unambiguous(unit), nil) // This settles the usual case without reading any object's content.
	c.pairBy(func(_ int, d Definition) string { return d.Unit + "\x00" + content(d) }, nil)
	c.pairBy(unit, nil)
}

func content(d Definition) string { return string(d.Object.Node().CanonicalJSON()) }

// keyFunc returns a key for a definition. The argument at is 0 for a definition before the change, and 1 for one after it.
// Two definitions with the same key may be paired. The empty key matches nothing.
type keyFunc func(at int, d Definition) string

// unambiguous wraps a keyFunc so that it gives a key only if exactly one unpaired definition on each side has that key.
func (c *candidates) unambiguous(keyOf keyFunc) keyFunc {
	counts := map[string][2]int{}
	for at, side := range c.unpaired {
		for _, d := range side {
			key := keyOf(at, d)
			count := counts[key]
			count[at]++
			counts[key] = count
		}
	}
	return func(at int, d Definition) string {
		if key := keyOf(at, d); counts[key] == [2]int{1, 1} {
			return key
		}
		return ""
	}
}

// pairBy pairs the definitions that have the same key, in input order. It skips two definitions whose clusters differ, or
// for which veto returns true.
func (c *candidates) pairBy(keyOf keyFunc, veto func(before, after Definition) bool) {
	if !c.canPair() {
		return
	}
	before, waiting := c.unpaired[0], map[string][]int{}
	for i, d := range before {
		if key := keyOf(0, d); key != "" {
			waiting[key] = append(waiting[key], i)
		}
	}
	var rest [2][]Definition
	taken := make([]bool, len(before))
	for _, d := range c.unpaired[1] {
		key := keyOf(1, d)
		if queue := waiting[key]; len(queue) > 0 && !inOtherClusters(before[queue[0]], d) && (veto == nil || !veto(before[queue[0]], d)) {
			waiting[key], taken[queue[0]] = queue[1:], true
			c.add(before[queue[0]], d)
		} else {
			rest[1] = append(rest[1], d)
		}
	}
	for i, d := range before {
		if !taken[i] {
			rest[0] = append(rest[0], d)
		}
	}
	c.unpaired = rest
}

func (c *candidates) add(before, after Definition) {
	c.pairs = append(c.pairs, &Pair{Identity: c.Identity, Before: before, After: after})
}

// finish treats each definition that is still unpaired as a deleted or created object, and returns all the pairs.
func (c *candidates) finish() []*Pair {
	for _, d := range c.unpaired[0] {
		c.add(d, Definition{})
	}
	for _, d := range c.unpaired[1] {
		c.add(Definition{}, d)
	}
	markShared(c.pairs)
	return c.pairs
}
