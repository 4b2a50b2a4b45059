package krm

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
)

// APIVersion is the apiVersion of the configs of kascade's own functions.
const APIVersion = Group + "/v1alpha1"

// Group is the API group of the configs of kascade's own functions.
const Group = "fn.kascade.dev"

// Identity holds the names by which a function appears in users' files: its config's kind and apiVersion, and its
// annotations.
type Identity struct {
	// Name is the function's name, such as label-propagator. The config's kind and the key of the undo record's
	// annotation are derived from it.
	Name       string
	APIVersion string
	// AnnotationPrefix ends in a slash. It starts the record's annotation and the skip annotation.
	AnnotationPrefix string
}

// Own returns the identity of one of kascade's functions.
func Own(name string) Identity {
	return Identity{Name: name, APIVersion: APIVersion, AnnotationPrefix: AnnotationPrefix}
}

const skipName = "skip"

var functionName = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)

// Check returns an error unless the identity gives a valid kind, apiVersion and annotations.
func (id Identity) Check() error {
	group, version, _ := strings.Cut(id.APIVersion, "/")
	switch {
	case !functionName.MatchString(id.Name) || len(id.Name) > validation.DNS1123LabelMaxLength:
		return diag.Errorf("%q is not a function's name; write up to 63 lower-case letters, digits and dashes, as in pool-placer", id.Name)
	case id.Name == skipName:
		return diag.Errorf("the name %q is that of the skip annotation; choose another", id.Name)
	case len(validation.IsDNS1123Subdomain(group)) > 0 || len(validation.IsDNS1035Label(version)) > 0:
		return diag.Errorf("%q is not an apiVersion; write your own group and a version, as in fn.example.com/v1", id.APIVersion)
	case !strings.HasSuffix(id.AnnotationPrefix, "/") || len(validation.IsQualifiedName(id.skipAnnotation())) > 0:
		return diag.Errorf("%q is not an annotation prefix; write a domain and a slash, as in example.com/", id.AnnotationPrefix)
	}
	return nil
}

func (id Identity) kind() string {
	words := strings.Split(id.Name, "-")
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

func (id Identity) configKind() manifest.GroupKind {
	return manifest.GroupKind{Group: manifest.GroupOf(id.APIVersion), Kind: id.kind()}
}

// skipAnnotation returns the key of the annotation, such as kascade.dev/skip, in which an object lists the functions
// that must leave it alone.
func (id Identity) skipAnnotation() string { return id.AnnotationPrefix + skipName }
