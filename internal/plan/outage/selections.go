package outage

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/plan/rolling"
	"github.com/kascade/kascade/internal/podindex"
	"github.com/kascade/kascade/internal/reference"
)

// podSet is the pods that a workload makes from one template.
type podSet struct {
	kinds.Template
	of *match.Pair
}

// selection is a label selector by which an object, such as a Service, needs some pods of its namespace. The selector exists
// both before and after the change.
type selection struct {
	of       *match.Pair
	isEdited bool
	// requirements are the selector's terms after the change.
	requirements []kinds.Requirement
	// had lists the pods that surely matched the selector before the change.
	// has lists the pods that may match the selector after the change.
	had, has []podSet
}

func (s *selection) hadPodsOf(workload *match.Pair) bool {
	return slices.ContainsFunc(s.had, func(pods podSet) bool { return pods.of == workload })
}

// namespacePods is what is known of the pods in one namespace. Each part is filled in when it is first needed.
type namespacePods struct {
	before, after *podindex.Finder[podSet]
	// asked has the labels that any selector asks for.
	asked map[kinds.Label]bool
	// selections has, for each workload, the selections that matched its pods before the change.
	selections map[*match.Pair][]*selection
}

func (s *Surroundings) podsIn(namespace string) *namespacePods {
	if s.pods[namespace] == nil {
		s.pods[namespace] = &namespacePods{}
	}
	return s.pods[namespace]
}

// selectionsOf returns the selections of an object that exists before and after the change. It leaves out a selector that
// matched no pod before the change.
func (s *Surroundings) selectionsOf(p *match.Pair) (found []*selection) {
	if !p.Stays() {
		return nil
	}
	for _, old := range reference.PodSelectors(s.Kinds, p.Before.Object) {
		later := reference.PodSelectors(s.Kinds, s.Live(p))
		at := slices.IndexFunc(later, func(now kinds.Selector) bool { return slices.Equal(old.Field.Path(), now.Field.Path()) })
		if at < 0 {
			continue
		}
		pods, earlier, requirements := s.findersIn(p.ID.Namespace), old.Requirements(), later[at].Requirements()
		had := slices.DeleteFunc(pods.before.Find(earlier), func(set podSet) bool { return !s.areTogether(p, set.of) })
		if len(had) == 0 {
			continue
		}
		has := pods.after.Find(requirements)
		if p.ID.Namespace != "" { // A workload that names no namespace may land in this one, so its pods may match too.
			has = append(has, s.findersIn("").after.Find(requirements)...)
		}
		found = append(found, &selection{
			of: p, isEdited: kinds.Signature(earlier) != kinds.Signature(requirements), requirements: requirements,
			had: had, has: slices.DeleteFunc(has, func(set podSet) bool { return !s.mayBeTogether(p, set.of) }),
		})
	}
	return found
}

func (s *Surroundings) findersIn(namespace string) *namespacePods {
	fill := func(members []*member, running func(*match.Pair) []kinds.Template) *podindex.Finder[podSet] {
		finder := podindex.NewFinder[podSet](s.Kinds)
		for _, m := range members {
			for _, template := range running(m.Site) {
				finder.Add(template, podSet{template, m.Site})
			}
		}
		return finder
	}
	pods := s.podsIn(namespace)
	if pods.before == nil {
		pods.before, pods.after = fill(s.before().In(namespace), s.runningBefore), fill(s.after().In(namespace), s.runningAfter)
	}
	return pods
}

// selecting returns the selections that matched a workload's pods before the change.
func (s *Surroundings) selecting(workload *match.Pair) []*selection {
	pods := s.podsIn(workload.ID.Namespace)
	if pods.selections == nil {
		pods.selections = map[*match.Pair][]*selection{}
		for _, m := range s.after().In(workload.ID.Namespace) {
			for _, found := range s.selectionsOf(m.Site) {
				for _, set := range found.had {
					pods.selections[set.of] = append(pods.selections[set.of], found)
				}
			}
		}
	}
	return pods.selections[workload]
}

// isAskedFor reports whether any selector in a namespace asks for one of some labels. Most labels that change, such as a version, are in no selector.
func (s *Surroundings) isAskedFor(namespace string, labels []kinds.Label) bool {
	if len(labels) == 0 {
		return false
	}
	pods := s.podsIn(namespace)
	if pods.asked == nil {
		pods.asked = map[kinds.Label]bool{}
		for _, m := range s.after().In(namespace) {
			for _, label := range reference.AskedLabels(s.Kinds, m.Object) {
				pods.asked[label] = true
			}
		}
	}
	return slices.ContainsFunc(labels, func(label kinds.Label) bool { return pods.asked[label] })
}

// keepsPodsRunning reports whether a kind is a workload with long-running pods. It is false for kinds such as Job and
// CronJob.
func (s *Surroundings) keepsPodsRunning(kind manifest.GroupKind) bool {
	row := s.Kinds.Of(kind)
	return row.Workload && row.OnEdit != kinds.NextJob && row.OnEdit != kinds.Refuses && kind != kinds.Job && kind != kinds.DataVolume
}

// runningBefore returns the templates of the pods that a workload runs before the change.
func (s *Surroundings) runningBefore(p *match.Pair) []kinds.Template {
	return s.running(s.before, p, p.Before.Object, p.Before.Object)
}

// runningAfter returns the templates of the pods that a workload runs after the change. Pods keep their old template while a
// rollout is held back.
func (s *Surroundings) runningAfter(p *match.Pair) []kinds.Template {
	live := s.Live(p)
	if live != nil && p.Before.Object != nil && (rolling.KeepsOldPods(live.Node()) || s.Kinds.Of(p.ID.GroupKind).OnEdit == kinds.NextPod) {
		return s.running(s.after, p, live, p.Before.Object)
	}
	return s.running(s.after, p, live, live)
}

func (s *Surroundings) running(graph func() *reference.Graph[*match.Pair], p *match.Pair, workload, withTemplate *manifest.Object) []kinds.Template {
	if !isBuilt(workload) || !s.keepsPodsRunning(p.ID.GroupKind) || s.staysAtZero(graph, p, workload) {
		return nil
	}
	return s.Kinds.PodTemplates(withTemplate)
}
