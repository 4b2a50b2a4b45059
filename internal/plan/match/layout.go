package match

import (
	"path"
	"strings"
)

// layout decides whether an object has moved to another unit, or is deleted in one cluster and created in another. If the
// input does not name the clusters, layout infers the answer from how the units relate. In each array, index 0 is before the
// change and index 1 is after it.
type layout struct {
	// units has the names of a side's units.
	// places has a side's files and their folders. They serve as unit names where one unit defines an object several times.
	units, places [2]map[string]bool
	// roots has the [Unit.Root] of each of a side's units.
	roots [2]map[string]bool
	// shares has, for each unit, the objects that another unit on the same side also defines.
	shares [2]map[string]map[Identity]bool
	// conflicts caches the answers of areInDifferentClusters.
	conflicts map[[2]string]bool
	// origin has the earlier name of each unit that is known to be renamed.
	origin map[string]string
}

func newLayout(before, after Side, objects []*candidates) *layout {
	l := &layout{conflicts: map[[2]string]bool{}, origin: map[string]string{}}
	for at, side := range []Side{before, after} {
		l.units[at], l.places[at], l.shares[at] = map[string]bool{}, map[string]bool{}, map[string]map[Identity]bool{}
		l.roots[at] = map[string]bool{}
		for _, unit := range side.Units {
			l.units[at][unit.Name], l.roots[at][unit.Root] = true, true
		}
		for _, c := range objects {
			l.record(at, c)
		}
	}
	return l
}

func (l *layout) record(at int, c *candidates) {
	shared := len(c.all[at]) > 1 && c.TellsClustersApart()
	for _, d := range c.all[at] {
		if !l.places[at][d.File] {
			l.places[at][d.File], l.places[at][path.Dir(d.File)] = true, true
		}
		if shared {
			if l.shares[at][d.Unit] == nil {
				l.shares[at][d.Unit] = map[Identity]bool{}
			}
			l.shares[at][d.Unit][c.Identity] = true
		}
	}
}

// isOneSided reports whether a definition's unit exists on only one side. With at 0 the unit is removed, and with at 1 it is
// new.
func (l *layout) isOneSided(at int, d Definition) bool {
	if d.Unit == d.AppliedWith {
		return !l.units[1-at][d.Unit]
	}
	return !l.places[1-at][d.Unit]
}

// leavesItsOwner reports whether an object had a [Unit.Owner], and its later definition cannot be the same live object. One
// case is that nothing deploys the later definition, as when an Application is removed and its folder stays. The other case
// is that a different entry point deploys it.
func (l *layout) leavesItsOwner(before, after Definition) bool {
	was, is := before.In, after.In
	return was.Owner != nil && (is.Owner == nil || was.Root != is.Root && l.roots[1][was.Root] && l.roots[0][is.Root])
}

// areInDifferentClusters reports whether the units of two definitions must go to different clusters. Two units that both
// define some object, as two overlays of one base do, are taken to be for different clusters.
func (l *layout) areInDifferentClusters(before, after Definition) bool {
	if l.leavesItsOwner(before, after) {
		return true
	}
	key := [2]string{before.Unit, after.Unit}
	conflict, known := l.conflicts[key]
	if !known {
		conflict = Overlap(l.shares[0][before.Unit], l.shares[0][after.Unit]) || Overlap(l.shares[1][before.Unit], l.shares[1][after.Unit])
		l.conflicts[key] = conflict
	}
	return conflict
}

// Overlap reports whether two sets have a member in common.
func Overlap[T comparable](a, b map[T]bool) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for key := range a {
		if b[key] {
			return true
		}
	}
	return false
}

// learnRenames concludes that a unit was renamed if an object has the same content in a removed unit and in a new one. No
// other unit may have that content, since overlays get identical objects from their base.
func (l *layout) learnRenames(c *candidates) {
	byContentAlone := &candidates{unpaired: c.all}
	byContentAlone.pairBy(byContentAlone.unambiguous(byContent), nil)
	for _, p := range byContentAlone.pairs {
		if l.isOneSided(0, p.Before) && l.isOneSided(1, p.After) && l.origin[p.After.Unit] == "" {
			l.origin[p.After.Unit] = p.Before.Unit
		}
	}
}

func byContent(_ int, d Definition) string { return content(d) }

// longestTail limits how many folder names pairMoved compares at the end of two units' paths. Three names are enough for a
// path that ends in CLUSTER/APP/overlay.
const longestTail = 3

// pairMoved pairs the definitions that are in different units. It tries the most reliable evidence first.
func (l *layout) pairMoved(c *candidates) {
	c.pairBy(l.ifOneSided(byContent), l.leavesItsOwner)
	c.pairBy(l.ifOneSided(l.byOrigin), l.leavesItsOwner)
	for names := longestTail; names > 0; names-- {
		c.pairBy(c.unambiguous(l.ifOneSided(byTail(names))), l.leavesItsOwner)
	}
	c.pairBy(byContent, l.areInDifferentClusters)
	if c.canPair() && !c.isShared() {
		c.pairBy(func(int, Definition) string { return "the only one" }, l.areUnrelated)
	}
}

// areUnrelated reports whether two definitions, in different units and with different content, are separate objects. They
// are one object if a new unit replaced a removed one, or if the file stayed where it is while a unit was added or removed
// around it.
func (l *layout) areUnrelated(before, after Definition) bool {
	gone, fresh := l.isOneSided(0, before), l.isOneSided(1, after)
	if gone && fresh {
		return l.leavesItsOwner(before, after)
	}
	return !gone && !fresh || before.File != after.File || l.areInDifferentClusters(before, after)
}

func (l *layout) ifOneSided(keyOf keyFunc) keyFunc {
	return func(at int, d Definition) string {
		if l.isOneSided(at, d) {
			return keyOf(at, d)
		}
		return ""
	}
}

func (l *layout) byOrigin(at int, d Definition) string {
	if at == 0 {
		return d.Unit
	}
	return l.origin[d.Unit]
}

func byTail(names int) keyFunc {
	return func(_ int, d Definition) string {
		all := strings.Split(d.Unit, "/")
		return path.Join(all[max(0, len(all)-names):]...)
	}
}
