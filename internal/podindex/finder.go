package podindex

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// Finder tells which pod templates of one namespace a selector may match. T is the caller's own value for a template.
type Finder[T any] struct {
	kinds  kinds.Table
	groups []*foundIn[T]
	// operated are the templates whose operators add labels that package kinds does not list. They cannot share a group, so
	// each has its own index.
	operated []operated[T]
}

type foundIn[T any] struct {
	*group
	// templates is keyed by the label map, which several templates may share.
	templates map[*manifest.Node][]T
}

type operated[T any] struct {
	index    *Index
	template T
}

// NewFinder returns a finder with no templates.
func NewFinder[T any](table kinds.Table) *Finder[T] { return &Finder[T]{kinds: table} }

// Add records one of a workload's templates.
func (f *Finder[T]) Add(pods kinds.Template, template T) {
	workload := pods.Object()
	row := f.kinds.Of(workload.GroupKind())
	if row.MorePodLabels {
		index := New(f.kinds)
		index.Add("", workload, []kinds.Template{pods})
		f.operated = append(f.operated, operated[T]{index, template})
		return
	}
	added := addedKeys(row, workload)
	at := slices.IndexFunc(f.groups, func(g *foundIn[T]) bool { return slices.Equal(g.added, added) })
	if at < 0 {
		at, f.groups = len(f.groups), append(f.groups, &foundIn[T]{newGroup(added), map[*manifest.Node][]T{}})
	}
	g, labels := f.groups[at], withFixedLabels(row, pods.Labels().Node())
	if g.templates[labels] == nil {
		g.add(labels)
	}
	g.templates[labels] = append(g.templates[labels], template)
}

// Find returns the templates whose pods may meet the requirements.
func (f *Finder[T]) Find(requirements []kinds.Requirement) (found []T) {
	for _, g := range f.groups {
		written := g.withoutAdded(requirements)
		for _, labels := range slices.Concat(g.candidates(written)...) {
			if kinds.MatchesAll(written, labels) {
				found = append(found, g.templates[labels]...)
			}
		}
	}
	for _, o := range f.operated {
		if !o.index.SelectsNothing([]string{""}, requirements) {
			found = append(found, o.template)
		}
	}
	return found
}
