package krm

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// warnOfIdleKinds warns about a group or a path in spec.kinds that fits none of the objects of its kind, which suggests
// a typo. A kind that has no objects in the input gives no warning, since one config may serve many packages.
func (r *Run) warnOfIdleKinds(custom []CustomKind, objects []*manifest.Object) {
	for _, k := range custom {
		var own, namesakes []*manifest.Object
		for _, object := range objects {
			if kind := object.GroupKind(); kind == k.groupKind() {
				own = append(own, object)
			} else if kind.Kind == string(k.Kind) && !r.kinds.IsWorkload(kind) {
				namesakes = append(namesakes, object)
			}
		}
		if len(own) == 0 {
			if len(namesakes) > 0 {
				r.Warnf(namesakes[0].Root(), "spec.kinds has this kind under the group %s, where nothing has it; correct the group", k.Group)
			}
			continue
		}
		if !slices.ContainsFunc(k.Templates, func(t PodTemplate) bool { return anyHas(own, t.Path) }) {
			r.Warnf(own[0].Root(), "no %s has a template at %s; correct the path in spec.kinds", k.Kind, k.Templates[0].Path)
		}
		if k.Selector != "" && !anyHas(own, k.Selector) {
			r.Warnf(own[0].Root(), "no %s has a selector at %s, so none is kept in step with the labels; correct it in spec.kinds", k.Kind, k.Selector)
		}
	}
}

func anyHas(objects []*manifest.Object, path FieldPath) bool {
	return slices.ContainsFunc(objects, func(object *manifest.Object) (found bool) {
		object.IgnoreFaults(func() { found = slices.ContainsFunc(object.Root().All(string(path)), manifest.Field.Exists) })
		return found
	})
}
