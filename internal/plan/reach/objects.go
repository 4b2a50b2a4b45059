package reach

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/graph"
)

// objectsByID has the objects of one side of a unit. Several may have one ID.
type objectsByID map[manifest.ID][]*manifest.Object

func indexByID(objects []*manifest.Object) objectsByID {
	byID := objectsByID{}
	for _, object := range objects {
		byID[object.ID()] = append(byID[object.ID()], object)
	}
	return byID
}

func (x objectsByID) hasEqual(object *manifest.Object) bool {
	return slices.ContainsFunc(x[object.ID()], func(other *manifest.Object) bool { return manifest.Equal(object.Node(), other.Node()) })
}

// changedAmong returns the applied objects that the other side of their unit lacks, or has in another form.
func changedAmong(own, other *graph.Build) []*manifest.Object {
	if own == nil || own.Outcome == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(own.Objects), indexByID(other.All()).hasEqual)
}

// ChangedNames returns the IDs, without namespaces, of the applied objects that the change adds to the unit or edits.
func (p *Pair) ChangedNames() map[manifest.ID]bool { return namesOf(changedAmong(p.Later, p.Earlier)) }

func namesOf(objects []*manifest.Object) map[manifest.ID]bool {
	names := make(map[manifest.ID]bool, len(objects))
	for _, object := range objects {
		names[object.ID().WithoutNamespace()] = true
	}
	return names
}
