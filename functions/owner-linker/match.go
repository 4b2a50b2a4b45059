package ownerlinker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/distinct"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/redact"
)

// owner is the owner of a child. Its object is nil if the owner is not in the input, but is listed in externalOwners.
type owner struct {
	id     manifest.ID
	object *manifest.Object
}

// clue is one hint at the name of a child's owner.
type clue struct {
	// source says where the hint is, for a message.
	source string
	// name is empty where the source gave none.
	name string
	// stale is set if the name may be the one that the owner had before kustomize renamed it.
	stale bool
	// shared is set if several children of one kind can name the same owner in this way, as through spec.clusterName.
	// Such children are not reported as rivals.
	shared bool
}

// match is the outcome of the search for a child's owner.
type match struct {
	owners []owner
	tried  []clue
	// references are the child's hand-written ownerReferences of the owner's kind.
	references []manifest.Field
}

// findOwner tries the clues from the strongest to the weakest, and stops at the first sort of clue that leads to an
// owner.
func (l *linker) findOwner(child *manifest.Object, rule Rule) match {
	m := match{references: l.handWrittenReferences(child, rule)}
	hidden, hasHidden := l.hiddenOwner(child)
	for _, clues := range l.clues(child, rule, m.references) {
		m.tried = append(m.tried, clues...)
		for _, c := range clues {
			owners := l.ownersNamed(child, rule, c)
			if len(owners) == 0 && len(m.references) > 0 {
				return match{tried: []clue{c}, references: m.references}
			}
			m.owners = append(m.owners, owners...)
		}
		// The search also stops if a clue names the owner that an earlier run linked, and that owner is now missing
		// from the input. Otherwise a weaker clue could give the child to another owner.
		if len(m.owners) > 0 || hasHidden && slices.ContainsFunc(clues, func(c clue) bool { return c.name == hidden.Name }) {
			break
		}
	}
	slices.SortFunc(m.owners, func(a, b owner) int { return a.id.Compare(b.id) })
	m.owners = slices.Compact(m.owners)
	return m
}

func (l *linker) clues(child *manifest.Object, rule Rule, references []manifest.Field) [][]clue {
	var byReference, byBootstrap []clue
	for _, reference := range references {
		byReference = append(byReference, clue{source: "its ownerReference", name: reference.Get("name").Text(), stale: true})
	}
	if len(references) > 0 {
		return [][]clue{byReference}
	}
	if path := rule.ownerPath(); path != "" {
		switch field := child.Root().At(path); {
		case field.Text() == "":
		case redact.IsSecret(field, field.Node()):
			return [][]clue{{{source: path + ", which is Secret data and so is not read"}}}
		default:
			return [][]clue{{{source: path, name: field.Text(), stale: true, shared: true}}}
		}
	}
	ranks := [][]clue{{{source: "an ownerReference"}}}
	if rule.isForCluster() {
		for _, bootstrap := range l.bootstraps[child] {
			byBootstrap = append(byBootstrap, clue{source: bootstrap.String(), name: bootstrap.Name()})
		}
		if len(byBootstrap) == 0 {
			byBootstrap = []clue{{source: "a ClusterBootstrap"}}
		}
		ranks = append(ranks, byBootstrap)
	}
	return slices.Concat(ranks, nameClues(child, rule.Names), nameClues(child, []string{ownerVariable}), l.labelClues(child, rule))
}

// labelClues reads the label cluster.x-k8s.io/cluster-name, by which a child with no spec.clusterName names its
// Cluster.
func (l *linker) labelClues(child *manifest.Object, rule Rule) [][]clue {
	if !rule.isForCluster() {
		return nil
	}
	name := l.run.Original(child.Get("metadata", "labels", kinds.ClusterNameLabel)).Text()
	if name == "" {
		return nil
	}
	return [][]clue{{{source: "the label " + kinds.ClusterNameLabel, name: name, stale: true, shared: true}}}
}

// nameClues takes the owner's name out of the child's name, by patterns such as {owner}-antrea-package. The child's
// present name comes first, and then the names that it had before kustomize renamed it.
func nameClues(child *manifest.Object, patterns []string) [][]clue {
	var ranks [][]clue
	for _, name := range slices.Backward(child.Names()) {
		var clues []clue
		for _, pattern := range patterns {
			c := clue{source: "the name " + pattern, name: ownerIn(name, pattern), stale: name != child.Name()}
			if c.name != "" || len(ranks) == 0 {
				clues = append(clues, c)
			}
		}
		ranks = append(ranks, clues)
	}
	return ranks
}

// ownerIn returns the part of a name that stands for {owner} in the pattern, or "".
func ownerIn(name, pattern string) string {
	prefix, suffix, _ := strings.Cut(pattern, ownerVariable)
	name, hasPrefix := strings.CutPrefix(name, prefix)
	name, hasSuffix := strings.CutSuffix(name, suffix)
	if !hasPrefix || !hasSuffix {
		return ""
	}
	return name
}

func (l *linker) ownersNamed(child *manifest.Object, rule Rule, c clue) []owner {
	if c.name == "" {
		return nil
	}
	id := manifest.ID{GroupKind: manifest.GroupKind(rule.Owner), Namespace: l.run.Namespace(child), Name: c.name}
	if object := l.run.Find(id); object != nil && !c.stale {
		return []owner{{l.run.ID(object), object}}
	}
	var owners []owner
	for _, object := range l.run.Referents(child, id) {
		owners = append(owners, owner{l.run.ID(object), object})
	}
	if len(owners) > 0 {
		return owners
	}
	// The owner may be a machine template that machine-template-hasher has renamed, as from workers to workers-413d6a8c. The
	// owner's ID keeps the name workers, so that the child's label does not change with each new suffix.
	for _, object := range l.run.HashedFrom(id) {
		owners = append(owners, owner{kinds.Resolve(id, l.run.DefaultNamespace()), object})
	}
	if len(owners) == 0 && l.external[id.Namespace+"/"+id.Name] {
		return []owner{{id: id}}
	}
	return owners
}

// handWrittenReferences returns the child's ownerReferences to the owner's kind. It leaves out any reference that
// owner-linker added. Such a reference is the result of an earlier match, and using it as a clue would make that match
// permanent.
func (l *linker) handWrittenReferences(child *manifest.Object, rule Rule) []manifest.Field {
	var references []manifest.Field
	for _, reference := range ownerReferences(child).Items() {
		apiVersion := reference.Get("apiVersion").Text()
		if reference.Get("kind").Text() == rule.Owner.Kind && !l.run.Appended(reference) &&
			(apiVersion == "" || manifest.GroupOf(apiVersion) == rule.Owner.Group) {
			references = append(references, reference)
		}
	}
	return references
}

// hiddenOwner returns the owner that an earlier run linked the child to. hidden is true if that owner is now missing
// from the input, and pruneOrphans is off.
func (l *linker) hiddenOwner(child *manifest.Object) (parent krm.Parent, hidden bool) {
	parent, linked := l.run.WrittenFor(checksumField(child))
	return parent, linked && l.run.IsHidden(parent)
}

// isExclusive reports whether the owner was found by a clue that only one child of each kind should have, such as the
// child's name.
func (m match) isExclusive() bool { return !m.tried[len(m.tried)-1].shared }

// describeTried lists the clues, each with the name that it gave.
func (m match) describeTried() string {
	var parts []string
	for _, c := range m.tried {
		parts = append(parts, fmt.Sprintf("%s (%s)", c.source, cmp.Or(c.name, "none")))
	}
	return strings.Join(distinct.Union(parts), ", ")
}
