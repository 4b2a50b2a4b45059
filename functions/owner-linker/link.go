package ownerlinker

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/reason"
)

type linker struct {
	run  *krm.Run
	spec *Spec
	// external holds the entries of externalOwners. usedExternal holds the owners that turned out to have a child, as
	// namespace/name.
	external, usedExternal map[string]bool
	// bootstraps maps each addon config to the ClusterBootstraps that name it. bootstrapTemplates does the same for
	// ClusterBootstrapTemplates.
	bootstraps, bootstrapTemplates map[*manifest.Object][]*manifest.Object
	checksums                      map[*manifest.Object]string
	// firstChild holds each owner's first child of each kind. hasChild holds the owners that have any.
	firstChild map[childSlot]*manifest.Object
	hasChild   map[*manifest.Object]bool
}

type childSlot struct {
	owner manifest.ID
	kind  manifest.GroupKind
}

// Apply links every child to its owner.
func (s *Spec) Apply(run *krm.Run) {
	rules := s.rulesByChild()
	l := &linker{
		run: run, spec: s, external: map[string]bool{}, usedExternal: map[string]bool{},
		bootstraps: bootstrapsByConfig(run, clusterBootstrap, rules), bootstrapTemplates: bootstrapsByConfig(run, bootstrapTemplate, rules),
		checksums: map[*manifest.Object]string{}, firstChild: map[childSlot]*manifest.Object{}, hasChild: map[*manifest.Object]bool{},
	}
	run.UsualParents(kinds.Cluster)
	run.OnUndo(func(undo krm.Undo) bool { return !run.IsOutOfSight(undo) })
	for _, name := range s.ExternalOwners {
		l.external[name] = true
	}
	for _, object := range run.Objects() {
		if rule, isChild := rules[object.GroupKind()]; isChild && !object.IsLocalConfig() {
			run.Survey(object, func() { l.visit(object, rule) })
		}
	}
	ownerKinds := []manifest.GroupKind{kinds.Cluster}
	for _, rule := range s.Rules {
		ownerKinds = append(ownerKinds, manifest.GroupKind(rule.Owner))
	}
	for _, object := range run.OfKind(ownerKinds...) {
		if !l.hasChild[object] {
			run.Infof(object.Root(), "no config in the input belongs to it")
		}
	}
	l.reportIdleSettings()
}

func (l *linker) reportIdleSettings() {
	for i, rule := range l.spec.Rules {
		if child := manifest.GroupKind(rule.Child); !slices.ContainsFunc(l.run.OfKind(child), l.run.Selects) {
			l.run.Warnf(manifest.Field{}, "rules[%d] has no effect, since this step selects no %s; check the child's group and kind, select and exclude", i, child)
		}
	}
	for _, name := range l.spec.ExternalOwners {
		// This is only a note, since one list often serves many packages. If an entry is misspelled,
		// the child that needs it is reported as having no owner.
		if !l.usedExternal[name] {
			l.run.Infof(manifest.Field{}, "%s in externalOwners has no effect, since nothing in the input belongs to it", name)
		}
	}
}

func (l *linker) visit(child *manifest.Object, rule Rule) {
	if isTemplate(l.run, child) {
		if l.run.Selects(child) {
			l.run.Infof(child.Get("metadata", "annotations", templateAnnotation), "skipped, since a template has no owner")
		}
		return
	}
	m := l.findOwner(child, rule)
	if len(m.owners) == 1 {
		l.noteChild(m, child)
	}
	switch {
	case l.isBootstrapTemplateConfig(child, m):
		if l.run.Selects(child) {
			l.run.Infof(child.Root(), "skipped, since %s names it, and a template has no owner", l.bootstrapTemplates[child][0].ID())
		}
	case !l.run.MayEdit(child):
	case len(m.owners) == 0:
		l.reportNoOwner(child, rule, m)
	case len(m.owners) > 1:
		l.reportSeveralOwners(child, m)
	default:
		l.link(child, rule, m)
	}
}

// isBootstrapTemplateConfig reports whether a config is there only for Tanzu to copy for each cluster.
func (l *linker) isBootstrapTemplateConfig(child *manifest.Object, m match) bool {
	if len(l.bootstrapTemplates[child]) == 0 {
		return false
	}
	_, hasHiddenOwner := l.hiddenOwner(child)
	return len(m.owners) == 0 && len(m.references) == 0 && len(l.bootstraps[child]) == 0 && !hasHiddenOwner
}

func (l *linker) noteChild(m match, child *manifest.Object) {
	o := m.owners[0]
	l.hasChild[o.object], l.usedExternal[o.id.Namespace+"/"+o.id.Name] = true, true
	if !m.isExclusive() {
		return
	}
	slot := childSlot{o.id, child.GroupKind()}
	first := l.firstChild[slot]
	if first == nil {
		l.firstChild[slot] = child
	} else if l.run.Selects(child) || l.run.Selects(first) {
		l.run.Because(reason.RivalConfigs).Warnf(child.Root(), "%s also has %s, and only one of them can take effect; remove one", o.id, first)
	}
}

func (l *linker) reportNoOwner(child *manifest.Object, rule Rule, m match) {
	report, at := l.run.Because(reason.NoOwner), child.Root()
	if len(m.references) > 0 {
		at = ownerReferences(child)
	}
	if hidden, found := l.hiddenOwner(child); found && (len(m.references) == 0 || m.tried[0].name == hidden.Name) {
		l.keepLink(child, rule)
		// kustomize and similar hosts start from the unedited sources on every run. An existing link must then come
		// from another step, so this step does not warn about it.
		if !l.run.FromSources() {
			report.Warnf(at, "%s is not in the input, so the link to it stays; if it is gone for good, set pruneOrphans", hidden)
		}
		return
	}
	remedy := "add the owner, or list it in externalOwners"
	if l.run.DefaultNamespace() == "" && (child.ID().Namespace == "" || l.hasOwnerWithoutNamespace(rule, m)) {
		remedy = "set defaultNamespace if only one of the two has a namespace, " + remedy
	}
	report.Reportf(l.spec.MissingOwner.severity(), at, "no %s in its namespace owns it: tried %s; %s", rule.Owner.Kind, m.describeTried(), remedy)
}

func (l *linker) hasOwnerWithoutNamespace(rule Rule, m match) bool {
	return slices.ContainsFunc(m.tried, func(c clue) bool {
		return l.run.Find(manifest.ID{GroupKind: manifest.GroupKind(rule.Owner), Name: c.name}) != nil
	})
}

func (l *linker) reportSeveralOwners(child *manifest.Object, m match) {
	names := make([]string, len(m.owners))
	for i, o := range m.owners {
		names[i], l.hasChild[o.object] = o.id.String(), true
	}
	l.run.Because(reason.NoOwner).Errorf(child.Root(), "it has more than one owner, %s: tried %s; give each owner a config of its own",
		strings.Join(names, " and "), m.describeTried())
}
