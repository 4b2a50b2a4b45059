package record

import (
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Parent identifies what asked for a value. It is the ID of an object, as its manifest gives it, or [Literal].
type Parent manifest.ID

// Literal is the parent of the values that come from the step's own config. It is never missing from the input.
var Literal Parent

// ParentOf returns the object as a parent. A template that machine-template-hasher has renamed is identified by its
// name without the digest, since the steps that record it as a parent run before the rename.
func ParentOf(object *manifest.Object) Parent {
	parent := Parent(object.ID())
	if base := object.Annotation(BaseNameAnnotation); base != "" && StemOf(parent.Name) != "" {
		parent.Name = base
	}
	return parent
}

// Compare orders parents by their IDs, so that the order does not depend on the order of the input.
func (p Parent) Compare(other Parent) int { return manifest.ID(p).Compare(manifest.ID(other)) }

// String names the parent for a message.
func (p Parent) String() string {
	if p == Literal {
		return "the step's config"
	}
	return manifest.ID(p).String()
}

// MarshalText returns the stored form, Kind.group/namespace/name.
func (p Parent) MarshalText() ([]byte, error) {
	return []byte(p.GroupKind.String() + "/" + p.Namespace + "/" + p.Name), nil
}

// UnmarshalText reads the stored form.
func (p *Parent) UnmarshalText(text []byte) error {
	groupKind, rest, _ := strings.Cut(string(text), "/")
	p.Kind, p.Group, _ = strings.Cut(groupKind, ".")
	p.Namespace, p.Name, _ = strings.Cut(rest, "/")
	return nil
}
