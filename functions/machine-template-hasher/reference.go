package machinetemplatehasher

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// dependsOnAnnotation lists the objects that kpt must apply before this one. kpt fails if a listed object does not
// exist.
const dependsOnAnnotation = "config.kubernetes.io/depends-on"

// dependency matches an entry of dependsOnAnnotation: GROUP/namespaces/NAMESPACE/KIND/NAME.
var dependency = regexp.MustCompile(`([^\s,/]+)/namespaces/([^\s,/]+)/([^\s,/]+)/([^\s,/]+)`)

// reference is a place where an object names a template.
type reference struct {
	// field usually holds just the template's name. For an entry of dependsOnAnnotation, it holds the whole list.
	field manifest.Field
	// target has no namespace if the reference gives none.
	target manifest.ID
	// entry is the entry of dependsOnAnnotation as it is written. It is "" for any other reference.
	entry string
}

// renamed returns the text that the field must have for the reference to point to the given name.
func (r reference) renamed(name string) string {
	if r.entry == "" {
		return name
	}
	return dependency.ReplaceAllStringFunc(r.field.Text(), func(entry string) string {
		if entry != r.entry {
			return entry
		}
		return strings.TrimSuffix(entry, r.target.Name) + name
	})
}

// findReferences returns an object's references to templates. It looks for any map under spec that has a template's
// kind and a name. Fixed paths would not do, since every control-plane provider and API version keeps its references
// somewhere else.
func (x *index) findReferences(object *manifest.Object) []reference {
	if object.IsLocalConfig() {
		return nil
	}
	found := x.appendReferences(nil, object.Get("spec"))
	for _, parts := range dependency.FindAllStringSubmatch(object.Annotation(dependsOnAnnotation), -1) {
		target := manifest.ID{GroupKind: manifest.GroupKind{Group: parts[1], Kind: parts[3]}, Namespace: parts[2], Name: parts[4]}
		if x.hasKind[target.GroupKind] {
			found = append(found, reference{object.Get("metadata", "annotations", dependsOnAnnotation), target, parts[0]})
		}
	}
	return found
}

func (x *index) appendReferences(found []reference, field manifest.Field) []reference {
	node := field.Node()
	if target, isReference := x.targetOf(field); isReference {
		return append(found, reference{field: field.Get("name"), target: target})
	}
	for key, value := range node.Entries() {
		if value.Len() > 0 {
			found = x.appendReferences(found, field.Get(key))
		}
	}
	for index := range node.Items() {
		found = x.appendReferences(found, field.Item(index))
	}
	return found
}

// targetOf returns the template that a field refers to. It reads both of Cluster API's forms: {apiVersion, kind, name,
// namespace} in v1beta1, and {apiGroup, kind, name} in v1beta2.
func (x *index) targetOf(field manifest.Field) (target manifest.ID, isReference bool) {
	node, holder := field.Node(), field.Object().GroupKind()
	target.Kind, target.Name, target.Namespace = node.Get("kind").Text(), node.Get("name").Text(), node.Get("namespace").Text()
	target.Group = cmp.Or(node.Get("apiGroup").Text(), manifest.GroupOf(node.Get("apiVersion").Text()))
	// Outside Cluster API, a bare {kind, name} is more often a selector, such as the target of a patch.
	if target.Group == "" && (kinds.IsClusterAPI(holder) || strings.Contains(holder.Kind, "ControlPlane")) {
		target.Group = x.groupOf[target.Kind]
	}
	return target, target.Name != "" && x.hasKind[target.GroupKind]
}
