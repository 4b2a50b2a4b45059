package checksum

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/distinct"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// Remedy says how to mend a stale checksum.
const Remedy = "run restart-annotator last: under kustomize, list it in the transformers of the outermost overlay"

// Stale is a checksum that no longer matches the config that its pods read.
type Stale struct {
	Checksum manifest.Field
	// Suspects lists the sources that the pods use and the checksum does not cover. If there are no such sources, it
	// lists all the covered ones, at least one of which has changed.
	Suspects []*manifest.Object
}

// WarnOfStale adds a warning to the session for each workload whose checksum is stale in the final objects of a build.
func WarnOfStale(session *krm.Session, objects []*manifest.Object) {
	const topic = "stale checksum"
	for _, stale := range FindStale(objects, session.Kinds, session.Namespace) {
		names := make([]string, len(stale.Suspects))
		for i, suspect := range stale.Suspects {
			names[i] = suspect.String()
		}
		session.Results = append(session.Results, krm.Result{
			Function: "restart-annotator", Severity: krm.Warning, Field: stale.Checksum, Topic: topic,
			Message: "is stale: it was computed before a patch or another step changed or added " + strings.Join(names, " or ") +
				", so an edit there restarts nothing",
			Fix: Remedy,
		})
	}
}

// FindStale returns the first stale checksum of each workload. The objects are those of a finished
// build, so that every reference has the name of the object that it means.
// A checksum that covers something outside the objects cannot be checked, and is taken to be right.
func FindStale(objects []*manifest.Object, table kinds.Table, defaultNamespace string) []Stale {
	var found []Stale
	var check *staleCheck
	for _, workload := range objects {
		if workload.Annotation(SourcesAnnotation) == "" || !krm.IsApplied(workload) {
			continue
		}
		if check == nil {
			check = &staleCheck{table: table, index: NewIndex(objects, table, newFinalNames(objects, defaultNamespace))}
		}
		for _, pods := range table.PodTemplates(workload) {
			if suspects := check.suspects(pods); len(suspects) > 0 {
				found = append(found, Stale{Of(pods), suspects})
				break
			}
		}
	}
	return found
}

type staleCheck struct {
	table  kinds.Table
	index  *Index
	hasher Hasher
}

func (c *staleCheck) suspects(pods kinds.Template) []*manifest.Object {
	if !pods.HasAnnotations() || Of(pods).Text() == "" {
		return nil
	}
	workload := pods.Object()
	entries := Entries(workload)
	places, isComplete := placeSources(entries, c.sourcesOf(c.table.PodTemplates(workload)...))
	var covered, lacking []Source
	for _, source := range c.sourcesOf(pods) {
		place, isListed := places[source.Entry()]
		switch {
		case isListed && !entries[place].Ignored:
			covered = append(covered, source)
		case !isListed && !source.AsksToBeIgnored() && !source.Object.IsLocalConfig() && !isNamedAfterItsData(source):
			lacking = append(lacking, source)
		}
	}
	if len(lacking) > 0 || !isComplete {
		return objectsOf(lacking)
	}
	// A patch may reorder containers, variables and volumes, which does no harm. So the sum is also tried with the
	// sources in the order that the annotation lists.
	asListed := slices.SortedStableFunc(slices.Values(covered), func(a, b Source) int { return cmp.Compare(places[a.Entry()], places[b.Entry()]) })
	if c.givesUnderSomeName(Of(pods), covered) || c.givesUnderSomeName(Of(pods), asListed) {
		return nil
	}
	return objectsOf(covered)
}

// isNamedAfterItsData reports whether a source's name ends in the hash that kustomize's generators add. Such a source
// needs no checksum, since new data gives it a new name, which restarts the pods.
func isNamedAfterItsData(source Source) bool {
	return manifest.WithoutGeneratorHash(source.Use.Name) != source.Use.Name
}

func (c *staleCheck) sourcesOf(templates ...kinds.Template) []Source {
	var sources []Source
	for _, pods := range templates {
		for _, use := range c.table.ConfigUses(pods) {
			sources = append(sources, c.index.Sources(pods.Object(), use)...)
		}
	}
	return sources
}

// placeSources returns, for each source, its position among the entries that the workload's annotation lists.
// isComplete is false if an entry that is not ignored has no source. kustomize may have added prefixes and suffixes
// since the list was written, so each entry is paired with the shortest source name that contains the entry's name.
// Longer entries are paired first.
func placeSources(entries []Entry, sources []Source) (places map[Entry]int, isComplete bool) {
	places, isComplete = map[Entry]int{}, true
	slices.SortStableFunc(sources, func(a, b Source) int { return cmp.Compare(len(a.Use.Name), len(b.Use.Name)) })
	longestFirst := slices.SortedStableFunc(slices.Values(entries), func(a, b Entry) int { return cmp.Compare(len(b.Name), len(a.Name)) })
	for _, entry := range longestFirst {
		at := slices.IndexFunc(sources, func(source Source) bool {
			_, isTaken := places[source.Entry()]
			return !isTaken && source.Entry().Kind == entry.Kind && strings.Contains(manifest.WithoutGeneratorHash(source.Use.Name), manifest.WithoutGeneratorHash(entry.Name))
		})
		if at >= 0 {
			places[sources[at].Entry()] = slices.Index(entries, entry)
		}
		isComplete = isComplete && (at >= 0 || entry.Ignored)
	}
	return places, isComplete
}

// givesUnderSomeName reports whether the sources still give the stored checksum. After the checksum was computed,
// kustomize may have renamed the objects that a generator refers to, which changes the generator's spec. So the sum is
// also tried with a prefix and a suffix taken off those references. kustomize gave the workload the same prefix and
// suffix, so the candidates come from the workload's name.
func (c *staleCheck) givesUnderSomeName(checksum manifest.Field, sources []Source) bool {
	if c.hasher.Sum(sources) == checksum.Text() {
		return true
	}
	prefixes, suffixes := sharedAffixes(checksum.Object().Name(), sources)
	for _, prefix := range prefixes {
		for _, suffix := range suffixes {
			if c.hasher.Sum(withoutAffixes(sources, prefix, suffix)) == checksum.Text() {
				return true
			}
		}
	}
	return false
}

// sharedAffixes returns the prefixes and suffixes that a name shares with any name that a generator refers to. Both
// lists include "".
func sharedAffixes(name string, sources []Source) (prefixes, suffixes []string) {
	var references []string
	for _, source := range sources {
		if source.Generated != nil {
			references = append(references, source.Generated.References()...)
		}
	}
	prefixes, suffixes = []string{""}, []string{""}
	for i := 1; i < len(name); i++ {
		if slices.ContainsFunc(references, func(r string) bool { return strings.HasPrefix(r, name[:i]) }) {
			prefixes = append(prefixes, name[:i])
		}
		if slices.ContainsFunc(references, func(r string) bool { return strings.HasSuffix(manifest.WithoutGeneratorHash(r), name[i:]) }) {
			suffixes = append(suffixes, name[i:])
		}
	}
	return prefixes, suffixes
}

func withoutAffixes(sources []Source, prefix, suffix string) []Source {
	trim := func(name string) string {
		return strings.TrimSuffix(strings.TrimPrefix(manifest.WithoutGeneratorHash(name), prefix), suffix)
	}
	sources = slices.Clone(sources)
	for i, source := range sources {
		if source.Generated != nil {
			sources[i].Generated = new(source.Generated.WithReferences(trim))
		}
	}
	return sources
}

func objectsOf(sources []Source) []*manifest.Object {
	var objects []*manifest.Object
	for _, source := range sources {
		objects = append(objects, source.Object)
	}
	return distinct.Union(objects)
}
