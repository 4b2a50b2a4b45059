package kinds

import (
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// IsCRD reports whether an object is a CustomResourceDefinition of the v1 API, the only one that servers still take.
func IsCRD(object *manifest.Object) bool {
	return object.GroupKind() == CustomResourceDefinition && object.APIVersion() == CustomResourceDefinition.Group+"/v1"
}

// DefinedKind returns the kind that a CustomResourceDefinition defines.
func DefinedKind(crd *manifest.Object) manifest.GroupKind {
	spec := crd.Node().Get("spec")
	return manifest.GroupKind{Group: spec.Get("group").Text(), Kind: spec.Get("names", "kind").Text()}
}

// DefinesClusterScoped reports whether a CustomResourceDefinition says that its objects have no namespace.
func DefinesClusterScoped(crd *manifest.Object) bool {
	return crd.Node().Get("spec", "scope").Text() == "Cluster"
}

// DefinesInAnyCase reports whether a CustomResourceDefinition defines a kind. It ignores the letter
// case of the kind's name, so that a misspelled kind can be told from one that has no definition.
func DefinesInAnyCase(crd *manifest.Object, kind manifest.GroupKind) bool {
	defined := DefinedKind(crd)
	return defined.Group == kind.Group && strings.EqualFold(defined.Kind, kind.Kind)
}
