package krm

import (
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// formerID is a key for finding renamed objects. It holds an object's earlier ID, and the prefixes and suffixes that
// kustomize has added since. A key with no affixes finds every object that had the ID.
type formerID struct {
	id      manifest.ID
	affixes manifest.Affixes
}

// Referents returns the objects that a reference to id may mean. from is the object that holds the reference. The
// result has one object, unless the reference dangles or is ambiguous. Unlike [Run.Find], Referents also finds an
// object by its name from before kustomize renamed it, since kustomize updates references only after functions have
// run.
func (r *Run) Referents(from *manifest.Object, id manifest.ID) []*manifest.Object {
	if r.byFormerID == nil {
		r.indexFormerNames()
	}
	id = kinds.Resolve(id, r.config.DefaultNamespace)
	reference := formerID{id, from.Affixes()}
	if renamedTogether := r.byFormerID[reference]; len(renamedTogether) > 0 && reference.affixes != (manifest.Affixes{}) {
		return renamedTogether
	}
	if object := r.Find(id); object != nil {
		return []*manifest.Object{object}
	}
	if r.related[reference] == nil {
		r.related[reference] = relatedTo(reference.affixes, r.byFormerID[formerID{id: id}])
	}
	return r.related[reference]
}

// HashedFrom returns the templates that had the ID before machine-template-hasher added a digest to their names. For
// the name workers, it returns the template workers-413d6a8c.
func (r *Run) HashedFrom(id manifest.ID) []*manifest.Object {
	if r.byBaseID == nil {
		r.byBaseID = map[manifest.ID][]*manifest.Object{}
		for _, object := range r.objects {
			if base := ParentOf(object).Name; base != object.Name() {
				baseID := r.ID(object)
				baseID.Name = base
				r.byBaseID[baseID] = append(r.byBaseID[baseID], object)
			}
		}
	}
	return r.byBaseID[kinds.Resolve(id, r.config.DefaultNamespace)]
}

// relatedTo chooses among objects that once had the same name. It returns those from the same kustomization as the
// referring object, or from its bases, going by their prefixes and suffixes. If there are none, it returns them all.
func relatedTo(affixes manifest.Affixes, namesakes []*manifest.Object) []*manifest.Object {
	related := slices.DeleteFunc(slices.Clone(namesakes), func(o *manifest.Object) bool { return !o.Affixes().EndLike(affixes) })
	if len(related) > 0 {
		return related
	}
	return namesakes
}

func (r *Run) indexFormerNames() {
	r.byFormerID, r.related = map[formerID][]*manifest.Object{}, map[formerID][]*manifest.Object{}
	for _, object := range r.objects {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(object.PreviousNames()))) {
			id := r.ID(object)
			id.Name = name
			for _, key := range slices.Compact([]formerID{{id: id}, {id, object.Affixes()}}) {
				r.byFormerID[key] = append(r.byFormerID[key], object)
			}
		}
	}
}
