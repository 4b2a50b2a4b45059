package propagate

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/labelvalue"
	"github.com/kascade/kascade/internal/manifest"
)

// configured implements [parents] for a step whose config gives its own labels or annotations, or has the from setting.
type configured struct {
	*propagation
	literal        []Entry
	literalReached bool
	objects        []parentObject
	families       map[reach]*family
	// areClusters is set if the parents are Cluster API's Clusters.
	areClusters bool
	tally       krm.Tally[*family]
}

// reach is a set of children: the objects in the namespace for which parentNamedBy returns name. Usually no child names
// its parent, so the empty name stands for the whole namespace. If the parents are Clusters, the empty name stands only
// for the objects that name no Cluster.
type reach struct{ namespace, name string }

// family holds the entries of all the parents that have the same reach.
type family struct {
	offered []Entry
	agreed  []Entry // agreed is offered with only one entry for each key. It is nil until a target needs it.
}

type parentObject struct {
	field      manifest.Field
	reaches    []reach
	hasEntries bool
}

func (p *propagation) findConfigured() *configured {
	c := &configured{propagation: p, literal: p.literalEntries(), families: map[reach]*family{}}
	if p.From == nil {
		return c
	}
	selector := krm.Selector{Group: p.From.Group, Kind: krm.KindName(p.From.Kind), Name: p.From.Name, Namespace: p.From.Namespace}
	objects := slices.DeleteFunc(slices.Clone(p.run.Objects()), func(object *manifest.Object) bool {
		return !selector.Matches(object, p.run.Namespace(object))
	})
	// If several parents have a key, the record names the first of them. They are sorted so that the record does not
	// depend on the order of the input, which differs between kpt and kustomize.
	slices.SortStableFunc(objects, func(a, b *manifest.Object) int { return krm.ParentOf(a).Compare(krm.ParentOf(b)) })
	c.areClusters = slices.ContainsFunc(objects, func(object *manifest.Object) bool { return object.GroupKind() == kinds.Cluster })
	for _, object := range objects {
		c.add(object)
	}
	return c
}

func (c *configured) add(parent *manifest.Object) {
	field := parent.Root().At(c.sourcePath())
	entries, reaches := c.entriesAt(field), c.reachesOf(parent)
	c.objects = append(c.objects, parentObject{field, reaches, len(entries) > 0})
	for _, at := range reaches {
		if c.families[at] == nil {
			c.families[at] = &family{offered: slices.Clone(c.literal)}
		}
		c.families[at].offered = append(c.families[at].offered, entries...)
	}
}

func (c *configured) reachesOf(parent *manifest.Object) []reach {
	namespace := c.run.Namespace(parent)
	if parent.GroupKind() == kinds.Namespace {
		namespace = parent.Name()
	}
	var reaches []reach
	if c.From.ChildLabel == "" && c.From.ChildField == "" {
		if reaches = []reach{{namespace: namespace}}; !c.areClusters {
			return reaches
		}
	}
	for _, name := range krm.NamesOf(parent) {
		// A child's label may hold the parent's name as affinity-label-sanitizer replaces it, since a long name is not
		// a valid label value.
		for _, value := range []string{name, labelvalue.Hash(name), labelvalue.Readable(name)} {
			if at := (reach{namespace, value}); value != "" && !slices.Contains(reaches, at) {
				reaches = append(reaches, at)
			}
		}
	}
	return reaches
}

// parentNamedBy returns the name by which a child points to its parent, or "".
func (c *configured) parentNamedBy(child *manifest.Object) (name string) {
	key := c.From.ChildLabel
	if key == "" && c.areClusters {
		key = kinds.ClusterNameLabel
	}
	switch {
	case c.From.ChildField != "":
		return child.Node().At(c.From.ChildField).Text()
	case key == "":
		return ""
	}
	c.run.Survey(child, func() { name = c.run.Original(child.Get("metadata", "labels", key)).Text() })
	// Cluster API copies spec.clusterName to its label only in the cluster, so a manifest may have just the field. If
	// the two differ, the field counts, unless the config asks for the label.
	path := kinds.ClusterNamePath(child.GroupKind())
	if key != kinds.ClusterNameLabel || path == "" || c.From.ChildLabel != "" && name != "" {
		return name
	}
	return cmp.Or(child.Node().At(path).Text(), name)
}

func (c *configured) familyOf(child *manifest.Object, namespace string) *family {
	if c.From == nil || kinds.IsClusterScoped(child.GroupKind()) {
		return nil
	}
	found := c.families[reach{namespace, c.parentNamedBy(child)}]
	c.tally.Count(c.run, child, found)
	return found
}

func (c *configured) entriesFor(target *manifest.Object) []Entry {
	selected := c.run.Selects(target)
	c.literalReached = c.literalReached || selected
	family := c.familyOf(target, c.run.Namespace(target))
	switch {
	case family == nil:
		return c.literal
	case !selected:
		return family.offered
	case family.agreed == nil:
		family.agreed = agree(c.run, family.offered)
	}
	return family.agreed
}

func (c *configured) haveEntriesFor(installer *manifest.Object, namespace string) bool {
	c.literalReached = true
	family := c.familyOf(installer, namespace)
	return len(c.literal) > 0 || family != nil && len(family.offered) > 0
}

func (c *configured) reportIdle(target string) {
	if len(c.literal) > 0 && !c.literalReached {
		c.run.Warnf(manifest.Field{}, "%s reaches no %s; check select and exclude, or name more kinds with templates or allResources", c.Map, target)
	}
	switch {
	case c.From == nil:
	case len(c.objects) == 0:
		c.run.Warnf(manifest.Field{}, "from matches no %s in the input; check its group, name and namespace, and that no selector hides the parent", c.From.Kind)
	case c.From.Path != "" && !slices.ContainsFunc(c.objects, func(parent parentObject) bool { return parent.field.Node() != nil }):
		c.run.Warnf(c.objects[0].field, "is missing here, and in every other parent; correct from.path")
		return
	}
	for _, parent := range c.objects {
		if parent.hasEntries {
			c.reportIfIdle(parent, target)
		} else {
			c.run.Infof(parent.field, "has no %s to copy", c.Map.noun())
		}
	}
}

func (c *configured) reportIfIdle(parent parentObject, target string) {
	var family *family
	for _, at := range parent.reaches {
		if family == nil || !c.tally.Reached(family) && c.tally.Reached(c.families[at]) {
			family = c.families[at]
		}
	}
	if c.From.ChildLabel != "" {
		target += " whose " + c.From.ChildLabel + " label names it"
	} else if c.From.ChildField != "" {
		target += " whose " + c.From.ChildField + " names it"
	}
	if object := parent.field.Object(); object.GroupKind() != kinds.Namespace && c.run.Namespace(object) == "" && !c.tally.Reached(family) {
		c.run.Warnf(parent.field, "reaches no %s, and has no namespace; %s", target, krm.GiveANamespace)
		return
	}
	c.tally.ReportIfIdle(c.run, family, krm.Warning, parent.field, target)
}
