// Package kpt reads a Kptfile's pipeline as kpt does, with a position for every fault.
package kpt

import (
	"errors"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"github.com/google/shlex"
	kpt "github.com/kptdev/kpt/pkg/api/kptfile/v1"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/shape"
)

// Name is the name of the file that makes a folder a package.
const Name = kpt.KptFileName

// Kptfile holds the parts of a Kptfile that rendering needs.
type Kptfile struct {
	Mutators, Validators []Function
	// BreadthFirst asks for a package's pipeline to run before those of its subpackages.
	BreadthFirst bool
}

// Function is one step of a pipeline.
type Function struct {
	// Field is the step's entry in the Kptfile, which messages point at.
	Field manifest.Field
	// Image is the step's image, with the step's tag field applied. Exactly one of Image and Exec is set.
	Image string
	Exec  []string
	// ConfigPath is a clean path inside the package. ConfigPath and ConfigMap are never both set.
	ConfigPath string
	ConfigMap  *manifest.Object

	selectors, exclusions []kpt.Selector
}

// Is reports whether an object is a Kptfile of any version.
func Is(object *manifest.Object) bool {
	gvk := kpt.KptFileGVK()
	return object.GroupKind() == manifest.GroupKind{Group: gvk.Group, Kind: gvk.Kind}
}

// Read checks and decodes the objects that were parsed from a Kptfile. If there are several faults, the error joins them.
func Read(file string, objects []*manifest.Object) (*Kptfile, error) {
	if len(objects) != 1 || !Is(objects[0]) {
		return nil, diag.ErrorAt(diag.Position{File: file, Line: 1}, "the file must hold one object, with apiVersion kpt.dev/v1 and kind Kptfile; move anything else to a .yaml file")
	}
	object, r := objects[0], &reader{}
	if supported := kpt.KptFileGVK().GroupVersion().String(); object.APIVersion() != supported {
		r.failf(object.Get("apiVersion"), "%q is not supported; move the package to %s", object.APIVersion(), supported)
		return nil, r.err()
	}
	if misfits := decoder.Misfits(object.Root(), reflect.TypeFor[kpt.KptFile]()); len(misfits) > 0 {
		return nil, errors.Join(misfits...)
	}
	kptfile := &Kptfile{
		Mutators:     r.functions(object.Get("pipeline", "mutators")),
		Validators:   r.functions(object.Get("pipeline", "validators")),
		BreadthFirst: kpt.ToCondition(object.Annotation(kpt.BFSRenderAnnotation)) == kpt.ConditionTrue,
	}
	return kptfile, r.err()
}

var decoder = shape.Decoder{
	// kpt writes status and upstreamLock itself, and new releases add fields to them. Rendering reads neither.
	Unchecked: []reflect.Type{reflect.TypeFor[kpt.Status](), reflect.TypeFor[kpt.UpstreamLock]()},
	Added:     map[reflect.Type]map[string]reflect.Type{reflect.TypeFor[kpt.Function](): {"tag": reflect.TypeFor[string]()}},
}

// reader collects a Kptfile's faults.
type reader struct{ faults []error }

func (r *reader) failf(field manifest.Field, format string, args ...any) {
	r.faults = append(r.faults, shape.Errorf(field, format, args...))
}

func (r *reader) err() error { return errors.Join(r.faults...) }

func (r *reader) functions(list manifest.Field) []Function {
	var functions []Function
	for _, field := range list.Items() {
		function := Function{
			Field: field, Image: r.image(field), Exec: r.exec(field.Get("exec")),
			ConfigPath: r.configPath(field.Get("configPath")), ConfigMap: configMapOf(field.Get("configMap")),
			selectors: selectorsOf(field.Get("selectors")), exclusions: selectorsOf(field.Get("exclude")),
		}
		if (function.Image == "") == (strings.TrimSpace(field.Get("exec").Text()) == "") {
			r.failf(field, "a step needs either image or exec; give it exactly one")
		}
		if function.ConfigPath != "" && function.ConfigMap != nil {
			r.failf(field, "a step cannot have both configMap and configPath; keep one")
		}
		functions = append(functions, function)
	}
	return functions
}

const maxTagLength = 128

var (
	exactTag = regexp.MustCompile(`^\w[\w.-]*$`)
	// imageVersion matches the tag and digest at the end of an image. It does not match the port in localhost:5000/fn,
	// because a slash follows the port.
	imageVersion = regexp.MustCompile(`[:@][^/]*$`)
)

func (r *reader) image(step manifest.Field) string {
	image, tag := step.Get("image").Text(), step.Get("tag").Text()
	switch {
	case image != "" && !imageName.MatchString(image):
		r.failf(step.Get("image"), "%q is not an image; write it as registry/name:tag, in lower case", image)
	case tag == "":
	case image == "":
		r.failf(step.Get("tag"), "only an image has a tag; remove it")
	case len(tag) > maxTagLength:
		r.failf(step.Get("tag"), "a tag has at most %d characters; shorten it", maxTagLength)
	case !exactTag.MatchString(tag):
		r.failf(step.Get("tag"), "%q is a range, which only a registry can resolve; give an exact tag", tag)
	default:
		return imageVersion.ReplaceAllString(image, "") + ":" + tag
	}
	return image
}

// imageName matches a valid image name. kpt's own check is not used, because it compiles its pattern again for every step.
var imageName = regexp.MustCompile(`^([a-zA-Z0-9][\w.:-]*/|\[[a-fA-F0-9:]+\](:\d+)?/)?` + // the registry
	`[a-z0-9][a-z0-9._/-]*(:\w[\w.-]{0,127})?` + // the name and tag
	`(@sha256:[a-zA-Z0-9]{64}|@sha384:[a-f0-9]{96}|@sha512:[a-f0-9]{128})?$`)

func (r *reader) exec(field manifest.Field) []string {
	words, err := shlex.Split(field.Text())
	if err != nil {
		r.failf(field, "the command cannot be split into words; close its quotes")
	}
	if len(words) == 0 {
		return nil
	}
	return words
}

func (r *reader) configPath(field manifest.Field) string {
	if field.Text() == "" {
		return ""
	}
	path := filepath.Clean(field.Text())
	if !filepath.IsLocal(path) {
		r.failf(field, "%q is outside the package; give a relative path inside it", field.Text())
	}
	return path
}

// configMapOf builds the ConfigMap that kpt sends for a step's configMap: every value is the
// text that was written, so 0420 and yes stay as they are.
func configMapOf(field manifest.Field) *manifest.Object {
	if field.Node().Len() == 0 {
		return nil
	}
	var data []manifest.Entry
	for key, value := range field.Entries() {
		data = append(data, manifest.Entry{Key: key, Value: manifest.NewString(value.Text())})
	}
	config := manifest.NewObject(manifest.NewMap(
		manifest.Entry{Key: "apiVersion", Value: manifest.NewString("v1")},
		manifest.Entry{Key: "kind", Value: manifest.NewString("ConfigMap")},
		manifest.Entry{Key: "metadata", Value: manifest.NewMap(manifest.Entry{Key: "name", Value: manifest.NewString("function-input")})},
		manifest.Entry{Key: "data", Value: manifest.NewMap(data...)},
	), field.Object().File())
	config.LocateKeyAt("data", field)
	return config
}
