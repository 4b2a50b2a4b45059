package apiserver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/crdserverscheme"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// customKey identifies one version of one CRD in the cache. crd is zero for a kind that has no CRD.
type customKey struct {
	crd  digest
	kind schema.GroupVersionKind
}

func (s *Server) lookUpCustom(kind schema.GroupVersionKind) (found served) {
	var versions []string
	for _, crd := range s.crds[manifest.GroupKind{Group: kind.Group, Kind: kind.Kind}] {
		for _, version := range crd.Node().Get("spec", "versions").Items() {
			if name := version.Get("name").Text(); !version.Get("served").IsTrue() {
				continue
			} else if versions = append(versions, kind.Group+"/"+name); name != kind.Version {
				continue
			}
			r := s.cache.customs.Get(customKey{s.cache.digestOf(crd), kind}, func() *resource { return compile(kind, crd, version) })
			if r != nil && !slices.Contains(found.resources, r) {
				found.resources, found.warning = append(found.resources, r), deprecationOf(kind, version)
			}
		}
	}
	if apiVersion := kind.GroupVersion().String(); len(versions) == 0 {
		found.refusal = s.refuseOtherCase(kind)
	} else if !slices.Contains(versions, apiVersion) {
		found.refusal = &Problem{
			Cause: NotServed, Path: keys("apiVersion"),
			Message: fmt.Sprintf("the CRD of %s does not serve %s", kind.Kind, diag.Quote(apiVersion)),
			Remedy:  "use " + strings.Join(slices.Compact(slices.Sorted(slices.Values(versions))), " or "),
		}
	}
	return found
}

func deprecationOf(kind schema.GroupVersionKind, version *manifest.Node) *Problem {
	if !version.Get("deprecated").IsTrue() {
		return nil
	}
	return &Problem{
		Cause: NotServed, Path: keys("apiVersion"), Remedy: "move to a later version of the kind",
		Message: cmp.Or(version.Get("deprecationWarning").Text(), fmt.Sprintf("%s %s is deprecated", kind.GroupVersion(), kind.Kind)),
	}
}

// refuseOtherCase refuses a kind that differs from a CRD's kind only in letter case. It returns nil for any other unknown
// kind, since that kind may have a CRD outside Git.
func (s *Server) refuseOtherCase(kind schema.GroupVersionKind) *Problem {
	for defined, crds := range s.crds {
		if defined.Kind != kind.Kind && kinds.DefinesInAnyCase(crds[0], manifest.GroupKind{Group: kind.Group, Kind: kind.Kind}) {
			return unknownKind(kind, []string{defined.Kind})
		}
	}
	return nil
}

// compile builds the resource for one version of a CRD. It returns nil if the version's schema cannot be used. That error is
// reported on the CRD, and not on the CRD's objects.
func compile(kind schema.GroupVersionKind, crd *manifest.Object, written *manifest.Node) *resource {
	var version apiextensionsv1.CustomResourceDefinitionVersion
	var props apiextensions.JSONSchemaProps
	var subresources apiextensions.CustomResourceSubresources
	if json.Unmarshal(withSentNumbers(written.WithSentKeys()).JSON(), &version) != nil || version.Schema == nil || version.Schema.OpenAPIV3Schema == nil ||
		scheme.Convert(version.Schema.OpenAPIV3Schema, &props, nil) != nil ||
		version.Subresources != nil && scheme.Convert(version.Subresources, &subresources, nil) != nil {
		return nil
	}
	r := newCustom(kind, !kinds.DefinesClusterScoped(crd), &props, subresources)
	if r != nil {
		r.plural = crd.Node().Get("spec", "names", "plural").Text()
	}
	return r
}

func newCustom(kind schema.GroupVersionKind, isNamespaced bool, props *apiextensions.JSONSchemaProps, sub apiextensions.CustomResourceSubresources) *resource {
	structural, err := structuralschema.NewStructural(props)
	if err != nil || len(structuralschema.ValidateStructural(nil, structural)) > 0 || defaulting.PruneDefaults(structural) != nil {
		return nil
	}
	validator, _, err := validation.NewSchemaValidator(props)
	if err != nil {
		return nil
	}
	typer := crdserverscheme.NewUnstructuredObjectTyper()
	return &resource{
		kind: kind, schema: structural,
		strategy: customresource.NewStrategy(typer, isNamespaced, kind, validator, nil, structural, sub.Status, sub.Scale, nil),
	}
}

// schemaless returns a resource for a kind whose CRD is not known. The resource accepts any field, and checks only metadata.
func (s *Server) schemaless(object *manifest.Object) *resource {
	kind := schema.FromAPIVersionAndKind(object.APIVersion(), object.GroupKind().Kind)
	return s.cache.customs.Get(customKey{kind: kind}, func() *resource {
		r := newCustom(kind, true, &apiextensions.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}, apiextensions.CustomResourceSubresources{})
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		r.plural, r.isSchemaless = plural.Resource, true
		return r
	})
}
