package apiserver

import (
	"reflect"
	"slices"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	strictjson "sigs.k8s.io/json"

	"github.com/kascade/kascade/internal/manifest"
)

// submission is one manifest on its way through the server.
type submission struct {
	*resource
	mode Mode
	// written is the manifest as it was submitted. sent is a copy in which each value that cannot be decoded has been
	// replaced or removed.
	written, sent *manifest.Node
	// text caches the JSON of written.
	text []byte
	// problems are the faults found while decoding. replaced has the paths of the values that were removed from sent, or
	// swapped for a made-up valid value.
	problems []Problem
	replaced []manifest.Path
	// filled has the paths at which [Server.errorsBehind] has replaced a placeholder with a plain word.
	filled  []manifest.Path
	locator *locator
}

func (r *resource) submit(written *manifest.Node, mode Mode) *submission {
	return &submission{resource: r, mode: mode, written: written, sent: written, locator: &locator{root: written}}
}

// decode returns the object with its defaults filled in.
//
// The server's decoder stops at the first value of a wrong type, and does not say which list item holds the value. So if
// decoding fails, [submission.mend] reports and replaces each bad value, and the mended manifest is decoded.
func (s *submission) decode() (runtime.Object, error) {
	if s.schema != nil {
		s.sent = s.written.With("metadata", s.mend(keys("metadata"), s.written.Get("metadata"), reflect.TypeFor[metav1.ObjectMeta]()))
		return s.decodeCustom(toUnstructured(s.sent), s.reportUnknown)
	}
	versioned, _ := scheme.New(s.kind) // the resource was found in the scheme
	if !s.written.Any(needsMending) {
		if s.text == nil {
			s.text = s.written.JSON()
		}
		if unknown, err := strictjson.UnmarshalStrict(s.text, versioned); err == nil && len(unknown) == 0 {
			return toInternal(versioned)
		}
	}
	s.sent = s.mend(nil, s.written, reflect.TypeOf(versioned))
	return s.decodeJSON(s.sent.JSON())
}

// decodeJSON decodes text that is known to fit the kind, so it reports no problems with single fields.
func (r *resource) decodeJSON(data []byte) (runtime.Object, error) {
	if r.schema != nil {
		object := &unstructured.Unstructured{}
		if err := json.Unmarshal(data, &object.Object); err != nil {
			return nil, err
		}
		return r.decodeCustom(object, func(string) {})
	}
	versioned, _ := scheme.New(r.kind)
	if err := json.Unmarshal(data, versioned); err != nil {
		return nil, err
	}
	return toInternal(versioned)
}

// decodeCustom prunes and defaults a custom resource, and calls unknown with the path of each field that is pruned.
func (r *resource) decodeCustom(object *unstructured.Unstructured, unknown func(path string)) (runtime.Object, error) {
	metadata, _, err := objectmeta.GetObjectMeta(object.Object, false)
	if err != nil {
		return nil, err
	}
	pruned := pruning.PruneWithOptions(object.Object, r.schema, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(object.Object, r.schema)
	invalid, embedded := objectmeta.CoerceWithOptions(nil, object.Object, r.schema, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	for _, path := range slices.Concat(pruned, embedded) {
		unknown(path)
	}
	if invalid != nil {
		return nil, invalid
	}
	defaulting.Default(object.Object, r.schema)
	return object, objectmeta.SetObjectMeta(object.Object, metadata)
}

func (s *submission) reportUnknown(pathText string) {
	path := s.locator.resolve(pathText, "")
	if len(path) == 0 { // The key is "" or "<nil>", which resolve takes for the path of the whole object.
		path = keys(pathText)
	}
	at := s.schema
	for _, step := range path[:len(path)-1] {
		switch inner, isProperty := at.Properties[step.Key]; {
		case !step.IsKey() && at.Items != nil:
			at = at.Items
		case isProperty:
			at = &inner
		case at.AdditionalProperties != nil && at.AdditionalProperties.Structural != nil:
			at = at.AdditionalProperties.Structural
		default:
			at = &structuralschema.Structural{}
		}
	}
	s.problems = append(s.problems, unknownField(path, sortedKeys(at.Properties)))
}

func toUnstructured(object *manifest.Node) *unstructured.Unstructured {
	content, _ := valueOf(object).(map[string]any)
	return &unstructured.Unstructured{Object: content}
}

// valueOf returns a value as the server reads it from kubectl's JSON.
func valueOf(node *manifest.Node) (value any) {
	switch node.Kind() {
	case manifest.Map:
		entries, respelled := make(map[string]any, node.Len()), node.RespelledKeys()
		for key, entry := range node.Entries() {
			entries[sentKey(key, respelled)] = valueOf(entry)
		}
		return entries
	case manifest.List:
		items := make([]any, node.Len())
		for i, item := range node.Items() {
			items[i] = valueOf(item)
		}
		return items
	case manifest.String:
		return node.Text()
	default:
		_ = json.Unmarshal(node.CanonicalJSON(), &value) // a node's JSON is valid
		return value
	}
}

// sentKey returns a map's key as kubectl sends it. respelled is the map's [manifest.Node.RespelledKeys].
func sentKey(key string, respelled map[string]string) string {
	if sent, isRespelled := respelled[key]; isRespelled {
		return sent
	}
	return key
}
