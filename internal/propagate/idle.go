package propagate

import (
	"maps"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/suggest"
)

// reportIdleKeys reports each pattern in keys and excludeKeys that matches no key of a parent or of the config.
func (p *propagation) reportIdleKeys() {
	if len(p.offeredKeys) == 0 || len(p.Keys)+len(p.ExcludeKeys) == 0 {
		return
	}
	offered := slices.Sorted(maps.Keys(p.offeredKeys))
	p.reportIdlePatterns("keys", p.Keys, offered, krm.Warning)
	// An unused exclusion is only a note, since people often exclude a key in case a parent gets it later.
	p.reportIdlePatterns("excludeKeys", p.ExcludeKeys, offered, krm.Info)
}

func (p *propagation) reportIdlePatterns(setting string, patterns krm.Globs, offered []string, severity krm.Severity) {
	const matchesNothing = "%q in %s matches no %s of a parent; "
	for _, pattern := range patterns {
		if slices.ContainsFunc(offered, pattern.Matches) {
			continue
		}
		if meant := slices.IndexFunc(offered, func(key string) bool { return mayMean(string(pattern), key) }); meant >= 0 {
			p.run.Warnf(manifest.Field{}, matchesNothing+"did you mean %q?", pattern, setting, p.Map.noun(), offered[meant])
		} else {
			p.run.Reportf(severity, manifest.Field{}, matchesNothing+"correct it or remove it", pattern, setting, p.Map.noun())
		}
	}
}

// mayMean reports whether a word looks like a typo of a known one. It leaves out very short words, which all look alike.
func mayMean(word, known string) bool {
	const shortest = 4
	return strings.EqualFold(word, known) || len(known) >= shortest && suggest.IsTypoOf(word, strings.ToLower(known))
}

// reportIdleTemplates reports each entry of the templates setting that matches nothing in the input, which suggests a
// typo.
func (p *propagation) reportIdleTemplates() {
	for _, template := range p.Templates {
		targets := slices.DeleteFunc(slices.Clone(p.targets), func(t *target) bool { return !template.isFor(t.object.GroupKind()) })
		switch {
		case len(targets) == 0:
			p.reportIfAbsent(template)
		case !slices.ContainsFunc(targets, func(t *target) bool { return len(template.blocksIn(t.object)) > 0 }):
			p.run.Warnf(targets[0].object.Root(), "the path %s leads to no template here, nor in any other %s; correct it in templates, or set create there to have it made",
				template.Path, template.Kind)
		}
	}
}

func (p *propagation) reportIfAbsent(template Template) {
	objects := p.run.Objects()
	if slices.ContainsFunc(objects, func(object *manifest.Object) bool { return template.isFor(object.GroupKind()) }) {
		return
	}
	if meant := slices.IndexFunc(objects, func(object *manifest.Object) bool { return mayMean(template.Kind, object.GroupKind().Kind) }); meant >= 0 {
		p.run.Warnf(manifest.Field{}, "the entry for %s in templates matches no object; did you mean the kind %s of the group %q?",
			template.Kind, objects[meant].GroupKind().Kind, objects[meant].GroupKind().Group)
		return
	}
	p.run.Infof(manifest.Field{}, "the entry for %s in templates matches no object in the input", template.Kind)
}
