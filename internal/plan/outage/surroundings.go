// Package outage finds what a change stops: Services that lose their pods, pods that cannot start, rollouts
// that hang, replicas that fall, and load balancers that are replaced.
package outage

import (
	"path"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/plan/restart"
	"github.com/kascade/kascade/internal/podindex"
	"github.com/kascade/kascade/internal/reference"
	"github.com/kascade/kascade/internal/syncpolicy"
)

type (
	member = reference.Member[*match.Pair]
	link   = reference.Link[*match.Pair]
	supply = reference.Supply[*match.Pair]
)

// Surroundings knows which objects refer to or select which others in a cluster, before and after the change. Most changes
// break no reference, so each index is made when it is first needed.
type Surroundings struct {
	*change.Set
	rollouts restart.Rollouts
	// earlier and later are the graphs of references before and after the change.
	earlier, later *reference.Graph[*match.Pair]
	// repeated has, for each [site], the objects that another site defines too.
	repeated   map[site]map[manifest.ID]bool
	splitUnits map[string]bool
	overlaps   map[[2]site]bool
	pods       map[string]*namespacePods
	operands   map[operandScope]*podindex.Index
	blindSpots []blindSpot
	created    map[arrival]bool
	// stalled are the workloads whose new pods cannot start.
	stalled map[*match.Pair]bool
	// Evicted are the objects that stay in Git, although their Namespace is deleted from their cluster.
	Evicted []*match.Pair
}

// Find adds the risk outage to each change that stops a workload or a Service, judged by the objects around it.
// Find may add changes of its own. It calls passOver on each, to mark the change as unapplied if the deployer skips the object.
func Find(set *change.Set, rollouts restart.Rollouts, passOver func(*change.Change) bool) *Surroundings {
	s := &Surroundings{Set: set, rollouts: rollouts, pods: map[string]*namespacePods{}, operands: map[operandScope]*podindex.Index{}, stalled: map[*match.Pair]bool{}}
	count := len(set.Changes)
	if s.addResetCounts(passOver); len(set.Changes) > count {
		set.Sort()
	}
	for _, c := range set.Changes {
		if !c.TakesPlace() {
			continue
		}
		s.checkLostTargets(c)
		s.checkNewReferences(c)
		s.checkOrder(c)
		s.checkCycle(c)
		s.checkSelectors(c)
		s.checkReplicas(c)
		s.checkRollout(c)
		s.checkSurge(c)
	}
	return s
}

// IsStalled reports whether [Find] has found that a workload's new pods cannot start.
func (s *Surroundings) IsStalled(workload *match.Pair) bool { return s.stalled[workload] }

func memberOf(p *match.Pair, object *manifest.Object) *member {
	return &member{Object: object, ID: p.ID, Site: p}
}

func (s *Surroundings) before() *reference.Graph[*match.Pair] {
	if s.earlier == nil {
		s.earlier = s.graphOf((*match.Pair).Earlier)
	}
	return s.earlier
}

func (s *Surroundings) after() *reference.Graph[*match.Pair] {
	if s.later == nil {
		s.later = s.graphOf(s.Live)
	}
	return s.later
}

func (s *Surroundings) graphOf(objectOf func(*match.Pair) *manifest.Object) *reference.Graph[*match.Pair] {
	members := make([]*member, 0, len(s.Pairs))
	for _, p := range s.Pairs {
		if object := objectOf(p); object != nil && !p.Local {
			members = append(members, memberOf(p, object))
		}
	}
	return reference.New(s.Kinds, members)
}

// site is a group of objects that surely go to one cluster. It is usually a whole [match.Unit]. If a unit with no owner
// defines an object several times, each of its folders is a site.
type site struct{ unit, folder string }

func (s *Surroundings) siteOf(p *match.Pair) site {
	if s.repeated == nil {
		s.findRepeats()
	}
	d := p.Latest()
	if s.splitUnits[d.AppliedWith] {
		return site{d.AppliedWith, path.Dir(d.File)}
	}
	return site{unit: d.AppliedWith}
}

func (s *Surroundings) findRepeats() {
	s.repeated, s.splitUnits, s.overlaps = map[site]map[manifest.ID]bool{}, map[string]bool{}, map[[2]site]bool{}
	shared := slices.DeleteFunc(slices.Clone(s.Pairs), func(p *match.Pair) bool { return !p.Shared || !p.TellsClustersApart() })
	for _, p := range shared {
		if d := p.Latest(); d.Unit != d.AppliedWith && d.In.Owner == nil {
			s.splitUnits[d.AppliedWith] = true
		}
	}
	for _, p := range shared {
		at := s.siteOf(p)
		if s.repeated[at] == nil {
			s.repeated[at] = map[manifest.ID]bool{}
		}
		s.repeated[at][p.ID] = true
	}
}

// mayBeTogether reports whether two objects may go to one cluster. If the input does not name the clusters, two sites that
// define the same object are taken to go to different clusters. The overlays of one base are an example.
func (s *Surroundings) mayBeTogether(p, q *match.Pair) bool {
	a, b := p.Latest().In, q.Latest().In
	switch {
	case a.Cluster != "" && b.Cluster != "":
		return a.SharesCluster(b)
	case a.SharesCluster(b):
		return true
	case a.IsAwayFrom(b) || b.IsAwayFrom(a):
		return false
	}
	key := [2]site{s.siteOf(p), s.siteOf(q)}
	if key[0] == key[1] {
		return true
	}
	overlap, known := s.overlaps[key]
	if !known {
		overlap = match.Overlap(s.repeated[key[0]], s.repeated[key[1]])
		s.overlaps[key] = overlap
	}
	return !overlap
}

// areTogether reports whether two objects go to one cluster surely enough to raise an outage. It is stricter than
// mayBeTogether.
func (s *Surroundings) areTogether(p, q *match.Pair) bool {
	a, b := p.Latest().In, q.Latest().In
	switch {
	case !s.mayBeTogether(p, q):
		return false
	case a.SharesCluster(b) || a.Name == b.Name:
		return true
	default: // Two folders with no known deployer count as one cluster only if at least one of the two objects has a namespace.
		return a.Owner == nil && b.Owner == nil && (p.ID.Namespace != "" || q.ID.Namespace != "")
	}
}

func (s *Surroundings) neighboursOf(p *match.Pair) reference.Neighbours[*match.Pair] {
	return reference.Neighbours[*match.Pair]{
		May:    func(m *member) bool { return s.mayBeTogether(p, m.Site) },
		Must:   func(m *member) bool { return s.areTogether(p, m.Site) },
		Beside: func(m *member) bool { return s.siteOf(p) == s.siteOf(m.Site) },
	}
}

// isIdle reports whether a workload will make no pod: it is scaled to nothing, is suspended, or is a Job that has run.
func (s *Surroundings) isIdle(p *match.Pair, workload *manifest.Object) bool {
	return s.staysAtZero(s.after, p, workload) || workload.Node().Get("spec", "suspend").IsTrue() ||
		p.ID.GroupKind == kinds.Job && s.ChangeOf(p) == nil && syncpolicy.HookEvents(workload) == ""
}
