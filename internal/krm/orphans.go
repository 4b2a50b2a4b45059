package krm

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// IsHidden reports whether a parent is missing from the input while pruneOrphans is off. The parent may merely be
// filtered out, as by a kpt selector, so the values that earlier runs wrote for it are kept.
func (r *Run) IsHidden(parent Parent) bool {
	if parent == Literal || r.PrunesOrphans() {
		return false
	}
	if r.present == nil {
		r.present = make(map[manifest.ID]bool, len(r.objects))
		for _, object := range r.objects {
			r.present[kinds.Resolve(manifest.ID(ParentOf(object)), r.DefaultNamespace())] = true
		}
	}
	return !r.present[kinds.Resolve(manifest.ID(parent), r.DefaultNamespace())]
}

// PrunesOrphans reports whether a parent that is missing from the input counts as deleted.
func (r *Run) PrunesOrphans() bool { return r.config.PruneOrphans != nil && *r.config.PruneOrphans }

// IsOutOfSight reports whether an undo may be a mistake, because exactly one of the parent and the child has a
// namespace. They may still land in the same namespace, and the parent would then still ask for the value. When
// IsOutOfSight returns true it has added a warning, and the caller should refuse the undo.
func (r *Run) IsOutOfSight(undo Undo) bool {
	child := undo.Field.Object()
	if undo.Parent == Literal || r.PrunesOrphans() || r.DefaultNamespace() != "" || kinds.IsClusterScoped(child.GroupKind()) {
		return false
	}
	parentIsPlaced := undo.Parent.Namespace != "" || kinds.IsClusterScoped(undo.Parent.GroupKind)
	if parentIsPlaced == (child.ID().Namespace != "") {
		return false
	}
	r.Warnf(undo.Field, "stays, since without a namespace it is unknown whether %s still reaches it; %s", undo.Parent, GiveANamespace)
	return true
}
