package restartannotator

import (
	"slices"

	"github.com/kascade/kascade/internal/checksum"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// checksummer writes the checksums of one run.
type checksummer struct {
	run    *krm.Run
	spec   *Spec
	reach  *reach
	index  *checksum.Index
	hasher checksum.Hasher
	// namesakes maps the kind and name of a ConfigMap or Secret, in any namespace, to that object or to the generator
	// (such as a SealedSecret) that makes it.
	namesakes map[namesake]*manifest.Object
	// explained holds the encrypted objects that already have a result, so that each is reported once.
	explained map[*manifest.Object]bool
}

func (s *Spec) writeChecksums(run *krm.Run, reach *reach) {
	c := checksummer{
		run: run, spec: s, reach: reach, index: checksum.NewIndex(run.Objects(), run.Kinds(), run),
		namesakes: map[namesake]*manifest.Object{}, explained: map[*manifest.Object]bool{},
	}
	c.hasher.OnBadBase64 = func(field manifest.Field) {
		run.Errorf(field, "the value is not base64; encode it, or move it to a Secret's stringData or a ConfigMap's data")
	}
	for _, object := range run.Objects() {
		c.addNamesakes(object)
	}
	for _, object := range run.Objects() {
		if run.Kinds().Of(object.GroupKind()).Installs != nil && run.Selects(object) {
			reach.miss(object, installedElsewhere)
		}
		run.Survey(object, func() { c.write(object) })
	}
}

// coverage lists the sources of one pod template's checksum. A source is a ConfigMap, a Secret, or an object that
// generates one.
type coverage struct {
	pods    kinds.Template
	sources []checksum.Source
	// entries lists the covered sources, and also the sources that the user asked to ignore.
	entries []checksum.Entry
	// hidden lists the sources that an earlier run covered, and that are now missing from the input.
	hidden []checksum.Entry
}

func (c *checksummer) write(workload *manifest.Object) {
	all := c.run.Kinds().PodTemplates(workload)
	if len(all) == 0 {
		return
	}
	var templates []coverage
	var entries, hidden []checksum.Entry
	ignored := c.ignoredBy(workload)
	for _, pods := range all {
		cover := c.cover(pods, ignored)
		entries = append(entries, cover.entries...)
		if len(cover.sources)+len(cover.hidden) > 0 && c.reach.allows(pods, checksum.Annotation) {
			templates, hidden = append(templates, cover), append(hidden, cover.hidden...)
		}
	}
	if len(templates) == 0 {
		return
	}
	listed := workload.Get("metadata", "annotations", checksum.SourcesAnnotation)
	if len(hidden) > 0 {
		for _, cover := range templates {
			c.run.Keep(checksum.Of(cover.pods))
		}
		c.run.Keep(listed)
		c.run.Warnf(checksum.Of(templates[0].pods), "stays as it is, since it covers what is not in the input (%s); if that is gone for good, set pruneOrphans", checksum.Join(hidden, ", "))
		return
	}
	for _, cover := range templates {
		c.explainCiphertext(cover.sources)
		c.run.WriteString(krm.Literal, checksum.Of(cover.pods), c.hasher.Sum(cover.sources))
	}
	c.run.WriteString(krm.Literal, listed, checksum.Join(entries, ","))
}

func (c *checksummer) cover(pods kinds.Template, ignored ignoreRules) coverage {
	workload, cover := pods.Object(), coverage{pods: pods}
	for _, use := range c.run.Kinds().ConfigUses(pods) {
		sources := c.index.Sources(workload, use)
		for _, source := range sources {
			entry := source.Entry()
			if entry.Ignored = ignored.source(source); !entry.Ignored {
				cover.sources = append(cover.sources, source)
			}
			cover.entries = append(cover.entries, entry)
		}
		if len(sources) > 0 || ignored.entry(use, checksum.Entry{Kind: use.Kind.Kind, Name: use.Name}) {
			continue
		}
		hidden := slices.DeleteFunc(checksum.Entries(workload), func(entry checksum.Entry) bool {
			return c.run.PrunesOrphans() || entry.Name != use.Name || !entry.MayProvide(use) || entry.Ignored || ignored.entry(use, entry)
		})
		if cover.hidden = append(cover.hidden, hidden...); len(hidden) == 0 && c.run.Selects(workload) && pods.Access == kinds.Writable {
			c.reportIfUnplaced(workload, use)
			c.reportIfUnnamed(workload, use)
		}
	}
	return cover
}

func (c *checksummer) explainCiphertext(sources []checksum.Source) {
	for _, source := range sources {
		if source.Object.IsEncrypted() && !c.explained[source.Object] {
			c.explained[source.Object] = true
			c.run.Infof(source.Object.Get("sops"), "the checksum covers the ciphertext, so encrypting the same data afresh restarts the pods too")
		}
	}
}

// namesake is the kind and name of a ConfigMap or Secret, and whether it has a namespace.
type namesake struct {
	kind         manifest.GroupKind
	name         string
	hasNamespace bool
}

func (c *checksummer) addNamesakes(object *manifest.Object) {
	add := func(id manifest.ID) { c.namesakes[namesake{id.GroupKind, id.Name, id.Namespace != ""}] = object }
	if kind := object.GroupKind(); kind == kinds.ConfigMap || kind == kinds.Secret {
		add(object.ID())
	}
	for _, generated := range c.run.Kinds().Generated(object) {
		if c.spec.followsGenerators() && !generated.Everywhere && !object.IsLocalConfig() {
			add(generated.ID)
		}
	}
}

// reportIfUnplaced is called for a ConfigMap or Secret that the workload uses and that was not found. It warns if the
// input has an object of that kind and name, but exactly one of that object and the workload has a namespace.
func (c *checksummer) reportIfUnplaced(workload *manifest.Object, use *kinds.ConfigUse) {
	other := c.namesakes[namesake{use.Kind, use.Name, workload.ID().Namespace == ""}]
	if other != nil && c.run.DefaultNamespace() == "" {
		c.run.Warnf(workload.Root(), "the checksum leaves out %s, since only one of the two has a namespace; %s", other, krm.GiveANamespace)
	}
}

// reportIfUnnamed is called for a Secret that the workload uses and that was not found. It warns about each generator
// in the same namespace whose Secrets have encrypted names, since that generator may make the missing Secret.
func (c *checksummer) reportIfUnnamed(workload *manifest.Object, use *kinds.ConfigUse) {
	if use.Kind != kinds.Secret || !c.spec.followsGenerators() {
		return
	}
	for _, generator := range c.index.Unnamed {
		if !c.explained[generator] && c.run.Namespace(generator) == c.run.Namespace(workload) {
			c.explained[generator] = true
			c.run.Warnf(generator.Root(), "no checksum covers it, since the names of its Secrets are encrypted; encrypt only their data, as with sops --encrypted-regex '^(data|stringData)$'")
		}
	}
}
