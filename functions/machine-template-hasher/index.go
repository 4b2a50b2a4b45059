package machinetemplatehasher

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/record"
)

// index finds the template that a reference means, by any name that the template has or had.
type index struct {
	run      *krm.Run
	byObject map[*manifest.Object]*template
	byAlias  map[alias][]*template
	// hasKind holds the kinds of the templates, and namespaces lists the namespaces that they are in.
	hasKind    map[manifest.GroupKind]bool
	namespaces []string
	// groupOf gives the API group for a reference that has only a kind.
	groupOf map[string]string
}

type alias struct {
	manifest.ID
	form aliasForm
}

// aliasForm says which of a template's names an alias is. The final name ends in the digest (workers-413d6a8c), and the
// base has no digest (workers). A stem is a base that was shortened, if necessary, to make room for the digest.
type aliasForm uint8

const (
	finalName aliasForm = iota
	base
	baseStem
	// If a person or kustomize has renamed a template, its annotation still holds its former base.
	formerBase
	formerStem
)

func indexNames(run *krm.Run, templates []*template) *index {
	x := &index{
		run: run, byObject: map[*manifest.Object]*template{}, byAlias: map[alias][]*template{},
		hasKind: map[manifest.GroupKind]bool{}, groupOf: map[string]string{},
	}
	for _, t := range templates {
		kind := t.object.GroupKind()
		x.byObject[t.object], x.hasKind[kind] = t, true
		x.namespaces = append(x.namespaces, run.Namespace(t.object))
		// vSphere has the same kind in two API groups. The group with the shorter name is the usual one.
		if known := x.groupOf[kind.Kind]; known == "" || len(kind.Group) < len(known) {
			x.groupOf[kind.Kind] = kind.Group
		}
		if namesakes := x.add(t, finalName, t.name); len(namesakes) > 1 && (t.editable || namesakes[0].editable) {
			run.Errorf(t.object.Get("metadata", "name"), "an earlier template is also to be named %s; remove one of them", t.name)
		}
		if !t.editable {
			continue
		}
		x.add(t, base, t.base)
		x.add(t, baseStem, stem(t.base))
		if recorded := t.object.Annotation(record.BaseNameAnnotation); recorded != "" && recorded != t.base {
			x.add(t, formerBase, recorded)
			x.add(t, formerStem, stem(recorded))
		}
	}
	x.namespaces = slices.Compact(slices.Sorted(slices.Values(x.namespaces)))
	return x
}

func (x *index) add(t *template, form aliasForm, name string) []*template {
	key := alias{x.run.ID(t.object), form}
	key.Name = name
	x.byAlias[key] = append(x.byAlias[key], t)
	return x.byAlias[key]
}

// resolve returns the templates that a reference may mean. exact is false if they were found only through an alias,
// such as the base name or a name with an older digest.
func (x *index) resolve(ref reference) (templates []*template, exact bool) {
	from, id := ref.field.Object(), ref.target
	own := x.run.Namespace(from)
	// kustomize's namespace setting moves an object, but its references still name the old namespace.
	if id.Namespace == "" || slices.Contains(from.PreviousNamespaces(), id.Namespace) && x.run.Find(id) == nil {
		id.Namespace = own
	}
	if templates, exact = x.named(from, id); len(templates) == 0 && own == "" && kinds.IsClusterAPI(from.GroupKind()) {
		// The referring object has no namespace, so it will land in the same namespace as a template that has none.
		// Cluster API allows no reference across namespaces, so the reference can mean only such a template.
		id.Namespace = ""
		return x.named(from, id)
	}
	return templates, exact
}

func (x *index) named(from *manifest.Object, id manifest.ID) (templates []*template, exact bool) {
	for _, object := range x.run.Referents(from, id) {
		if t := x.byObject[object]; t != nil {
			templates = append(templates, t)
		}
	}
	if len(templates) > 0 {
		return templates, true
	}
	older := id
	older.Name = record.StemOf(id.Name)
	for _, key := range []alias{{id, finalName}, {id, base}, {older, baseStem}, {id, formerBase}, {older, formerStem}} {
		if templates = x.byAlias[key]; len(templates) > 0 {
			break
		}
	}
	return templates, false
}

// mayMean returns a renamed template that an unresolved reference might mean, or nil. It looks for a match in which
// only the reference or only the template has a namespace, since those two may still land in the same namespace.
func (x *index) mayMean(ref reference) *template {
	from, id := ref.field.Object(), ref.target
	namespaces := []string{""}
	if id.Namespace == "" && x.run.Namespace(from) == "" {
		namespaces = x.namespaces
	}
	for _, id.Namespace = range namespaces {
		templates, _ := x.named(from, id)
		for _, t := range templates {
			if t.editable && t.name != id.Name && x.run.Namespace(t.object) == id.Namespace {
				return t
			}
		}
	}
	return nil
}
