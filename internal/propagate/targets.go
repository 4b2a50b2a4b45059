package propagate

import (
	"regexp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/propagate/selection"
)

// target is an object that the step writes to, or takes an earlier write back from.
type target struct {
	object *manifest.Object
	// before is the object as the step found it.
	before *manifest.Node
	// places lists the target's maps. The first is the one in the object's own metadata, and the rest are in its
	// templates.
	places []*place
	byPath map[string]*place
	// said has the formats of the results that [propagation.once] has added for the object.
	said map[string]bool
}

// place is one label or annotation map of a target. It need not exist yet.
type place struct {
	*target
	field manifest.Field
	// initial is the map as the step found it. Selectors are matched against this state, so that the order of the edits
	// makes no difference.
	initial *manifest.Node
	labels  selection.Labels // This is initial as a Go map, built on demand.
	subject selection.Subject
	// owner is what the target's own selector requires of the map, by key.
	owner map[string][]kinds.Requirement
	// destroys describes what an edit to the map would delete, for a message. It is "" if an edit is harmless.
	destroys string

	isImmutable, isReadOnly, isConfigured, isEdited bool
}

func (p *propagation) isTarget(gk manifest.GroupKind) bool {
	return p.AllResources || p.run.Kinds().IsWorkload(gk) || p.hasTemplateFor(gk)
}

func (p *propagation) hasTemplateFor(gk manifest.GroupKind) bool {
	return slices.ContainsFunc(p.Templates, func(t Template) bool { return t.isFor(gk) })
}

func (t Template) isFor(gk manifest.GroupKind) bool {
	return t.Kind == gk.Kind && t.Group.Matches(gk.Group)
}

func (p *propagation) targetOf(object *manifest.Object) *target {
	if t := p.byObject[object]; t != nil {
		return t
	}
	t := &target{object: object, before: object.Node()}
	p.byObject[object], p.targets = t, append(p.targets, t)
	t.add(object.Get("metadata", string(p.Map))).subject = selection.OwnSubject(object.GroupKind())
	configured := p.configuredMaps(object)
	p.addTemplates(t, len(configured) > 0)
	for _, field := range configured {
		at := t.placeAt(field)
		at.isConfigured, at.isImmutable = true, false
	}
	t.places = slices.DeleteFunc(t.places, func(at *place) bool { return at.isReadOnly && !at.isConfigured })
	if tool, loss := p.replacers.LossOnEdit(object, p.run.Namespace(object)); loss != "" {
		for _, at := range t.places {
			at.destroys = "the object and its data, as it is marked for " + string(tool) + " to replace by force"
		}
	}
	return t
}

// addTemplates adds the maps that the table of kinds knows of.
func (p *propagation) addTemplates(t *target, withReadOnly bool) {
	hasOwner := false
	for _, template := range p.run.Kinds().Templates(t.object) {
		subject := selection.SubjectOf(template.Makes)
		if template.IsObject() {
			t.places[0].subject = subject
			continue
		}
		if template.Access == kinds.ReadOnly && !withReadOnly {
			continue
		}
		field := p.mapIn(template)
		if field.Object() == nil {
			continue
		}
		at := t.add(field)
		at.subject, at.destroys = subject, template.Destroys()
		at.isImmutable, at.isReadOnly = template.Access == kinds.Immutable, template.Access == kinds.ReadOnly
		if p.Map == Labels && !hasOwner && (subject != 0 || template.Makes == kinds.Machines) {
			at.owner, hasOwner = byKey(selection.OwnerOf(p.run, t.object).Requirements), true
		}
	}
}

func (p *propagation) mapIn(template kinds.Template) manifest.Field {
	if p.Map == Labels {
		return template.Labels()
	}
	return template.Annotations()
}

func (t *target) add(field manifest.Field) *place {
	at := &place{target: t, field: field, initial: field.Node()}
	t.places = append(t.places, at)
	return at
}

// placeAt returns the place of a map, and adds one if the table of kinds does not know the map. The labels of such a
// map are assumed to end up on pods, which is the safest guess, since pods' labels get the most checks.
func (t *target) placeAt(field manifest.Field) *place {
	if t.byPath == nil {
		t.byPath = make(map[string]*place, len(t.places))
		for _, at := range t.places {
			t.byPath[at.field.Path().String()] = at
		}
	}
	path := field.Path().String()
	if t.byPath[path] == nil {
		at := t.add(field)
		at.subject, at.owner = selection.Pods, byKey(selection.RequirementsBeside(field))
		t.byPath[path] = at
	}
	return t.byPath[path]
}

func byKey(requirements []kinds.Requirement) map[string][]kinds.Requirement {
	filed := make(map[string][]kinds.Requirement, len(requirements))
	for _, requirement := range requirements {
		filed[requirement.Key] = append(filed[requirement.Key], requirement)
	}
	return filed
}

// configuredMaps returns the object's maps that the templates setting names.
func (p *propagation) configuredMaps(object *manifest.Object) []manifest.Field {
	var fields []manifest.Field
	for _, template := range p.Templates {
		if template.isFor(object.GroupKind()) {
			for _, metadata := range template.blocksIn(object) {
				fields = append(fields, metadata.Get(string(p.Map)))
			}
		}
	}
	return fields
}

// blocksIn returns the metadata blocks that the path leads to, and that exist or may be created.
func (t Template) blocksIn(object *manifest.Object) []manifest.Field {
	return slices.DeleteFunc(object.Root().All(t.Path), func(metadata manifest.Field) bool { return !t.Create && !mayCreate(metadata) })
}

// adjustsPods matches keys such as podTemplate, under which an operator accepts adjustments to pods that it makes
// anyway.
var adjustsPods = regexp.MustCompile(`(?i)(template|metadata|^pods?)$`)

// isPatch matches the paths that lead into a patch, such as spec.overrides. Every part of a patch is optional.
var isPatch = regexp.MustCompile(`(?i)overrides?(\.|$)`)

// mayCreate reports whether it is safe to create the missing blocks above a metadata block. It is safe inside a patch,
// and under a key such as podTemplate that only adjusts pods. Any other block may switch a component on, as a Kafka's
// cruiseControl does. A block named just "template" is not created outside a patch either, since it would be invalid
// without a spec.
func mayCreate(metadata manifest.Field) bool {
	holder := metadata.Parent()
	if holder.Exists() {
		return true
	}
	firstMissing := holder
	for !firstMissing.Parent().Exists() {
		firstMissing = firstMissing.Parent()
	}
	return isPatch.MatchString(firstMissing.Path().String()) ||
		adjustsPods.MatchString(firstMissing.Last().Key) && holder.Last().Key != "template"
}
