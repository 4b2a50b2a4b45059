package fleet

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/controllers"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/plan/rolling"
)

// clusterClass holds the parts of a ClusterClass from which machines are made. A nil *clusterClass stands for a class that
// is not in the input.
type clusterClass struct {
	templates      map[role][]machineTemplate
	failureDomains map[role]string
	patches        *manifest.Node
}

type machineTemplate struct {
	id manifest.ID
	// spec is nil if the template is not in the input.
	spec *manifest.Node
}

// sameTemplate reports whether two template references give the same machines. A copy of a template under a new name gives
// the same machines, since Cluster API compares a class's templates by content. An edit in place is ignored here, because it
// is reported on the template itself.
func sameTemplate(a, b machineTemplate) bool {
	return a.id == b.id || a.id.GroupKind == b.id.GroupKind && a.spec != nil && manifest.Equal(a.spec, b.spec)
}

func (c *clusterClass) failureDomain(of role) string {
	if c == nil {
		return ""
	}
	return c.failureDomains[of]
}

func (c *clusterClass) allTemplates() (all []machineTemplate) {
	if c != nil {
		for _, templates := range c.templates {
			all = append(all, templates...)
		}
	}
	return all
}

// classAt reads a ClusterClass before the change if at is 0, and after the change if at is 1. It returns nil if the input
// lacks the class then.
func (f *Fleet) classAt(at int, from match.Definition, id manifest.ID) *clusterClass {
	specOf := func(id manifest.ID) *manifest.Node {
		before, after := f.BothSides(from, id)
		return []*manifest.Node{before, after}[at].Get("spec")
	}
	spec := specOf(id)
	if spec == nil {
		return nil
	}
	templates := func(holders ...*manifest.Node) (found []machineTemplate) {
		for _, holder := range holders {
			target := controllers.TemplateOf(holder, id.Namespace)
			found = append(found, machineTemplate{target, specOf(target)})
		}
		return found
	}
	class := &clusterClass{patches: spec.Get("patches"), failureDomains: map[role]string{}, templates: map[role][]machineTemplate{
		controlPlane: templates(spec.Get("controlPlane"), spec.Get("controlPlane", "machineInfrastructure")),
	}}
	for _, list := range workerLists {
		for _, workers := range spec.Get("workers", list).Items() {
			name, holder := role{list, workers.Get("class").Text()}, cmp.Or(workers.Get("template"), workers) // In v1beta2 there is no template key.
			class.templates[name] = templates(holder.Get("bootstrap"), holder.Get("infrastructure"))
			class.failureDomains[name] = workers.Get("failureDomain").Text()
		}
	}
	return class
}

// assessClass counts the machines that roll when a ClusterClass names other machine templates or failure domains.
func (f *Fleet) assessClass(e *change.Edit, changed []fields.Change) {
	old, class := f.classAt(0, e.Pair.After, e.ID), f.classAt(1, e.Pair.After, e.ID)
	if old == nil || class == nil {
		return
	}
	rolls := func(group machineGroup) bool {
		was, is := old.templates[group.class], class.templates[group.class]
		return was != nil && is != nil && (!slices.EqualFunc(was, is, sameTemplate) ||
			group.failureDomain == "" && old.failureDomain(group.class) != class.failureDomain(group.class))
	}
	if decisive := fields.Where(changed, decidesMachines); len(decisive) > 0 {
		changed = decisive
	}
	for name := range class.templates {
		if rolls(machineGroup{class: name}) {
			replaceMachines(e, changed, totalIfAny(f.countInClass(e.Pair, rolls), len(f.clusters[e.Pair])))
			e.Note("every Cluster of this class rolls the new templates out; only those in the input are counted")
			return
		}
	}
}

// assessClassTemplate counts the machines that are replaced when a template is edited in place. Such an edit reaches running
// machines only if a ClusterClass uses the template.
func (f *Fleet) assessClassTemplate(e *change.Edit, rules controllers.Outcomes) {
	classes := f.classes[e.Pair]
	if len(classes) == 0 {
		e.Tell(rules)
		return
	}
	var counts []*int
	var names []string
	clusters := 0
	for _, p := range classes {
		class := f.classAt(1, p.After, p.ID)
		counts = append(counts, f.countInClass(p, func(group machineGroup) bool {
			return slices.ContainsFunc(class.templates[group.class], func(t machineTemplate) bool { return t.id == e.ID })
		})...)
		names, clusters = append(names, p.Name()), clusters+len(f.clusters[p])
	}
	changed := fields.Where(rules.Fields(), func(c fields.Change) bool { return !c.Under("spec.template.metadata") })
	if replaceMachines(e, changed, totalIfAny(counts, clusters)) {
		e.Note("every Cluster of " + phrase.ListSome(names) + " rolls the edit out; only those in the input are counted")
	}
}

// countInClass looks at every Cluster of a class, and returns the size of each group of machines for which rolls is true.
func (f *Fleet) countInClass(class *match.Pair, rolls func(machineGroup) bool) (counts []*int) {
	for _, cluster := range f.clusters[class] {
		before, after := topologiesOf(cluster)
		counts = append(counts, replaced(before, after, func(was, is machineGroup) bool { return was.class == is.class && rolls(is) })...)
	}
	return counts
}

// totalIfAny adds the counts up. It returns nil, for an unknown total, if the input has no Cluster to count.
func totalIfAny(counts []*int, clusters int) *int {
	if clusters == 0 {
		return nil
	}
	return rolling.Total(counts)
}

func decidesMachines(c fields.Change) bool {
	return slices.Contains(c.Path, manifest.Key("ref")) || slices.Contains(c.Path, manifest.Key("templateRef")) || c.Key() == "failureDomain"
}
