package apiserver

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/applyconfigurations"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/kascade/kascade/internal/manifest"
)

// builtInTypes tells server-side apply which lists are keyed, and by what.
var builtInTypes = sync.OnceValue(func() managedfields.TypeConverter { return applyconfigurations.NewTypeConverter(scheme) })

// checkMergeable records a problem for each list that server-side apply refuses, such as a list with two items of one key.
// It skips custom resources, since validation against their CRD finds such lists.
func (s *submission) checkMergeable() {
	if s.mode != ServerSide || s.schema != nil {
		return
	}
	_, err := builtInTypes().ObjectToTyped(toUnstructured(s.sent))
	refusals, _ := errors.AsType[typed.ValidationErrors](err)
	for _, refusal := range refusals {
		p := Problem{Cause: NotMergeable, Path: s.locator.resolve(refusal.Path, ""), Message: "server-side apply refuses the list: " + refusal.ErrorMessage}
		if key, isRepeat := strings.CutPrefix(refusal.ErrorMessage, "duplicate entries for key "); isRepeat {
			p.Message, p.Remedy = "server-side apply refuses two items with the key "+key, "remove one of the two"
			s.problems = append(s.problems, p)
		} else if strings.Contains(refusal.ErrorMessage, "associative list") && len(s.replaced) == 0 {
			s.problems = append(s.problems, p)
		}
	}
}

// isRefusedRepeat reports whether a warning is about a repeated item in a list that server-side apply refuses. Such a
// warning only says again what the error says.
func (s *submission) isRefusedRepeat(warning Problem) bool {
	isRepeat := strings.HasPrefix(warning.Message, "duplicate") || strings.HasPrefix(warning.Message, "hides previous definition")
	return isRepeat && slices.ContainsFunc(s.problems, func(p Problem) bool {
		// The warning points to an item, such as env[1], or to a field of the item, such as hostAliases[1].ip.
		return p.Cause == NotMergeable && warning.Path.Within(p.Path) && len(warning.Path) <= len(p.Path)+2
	})
}

// mergeClientSide is the three-way merge of kubectl apply.
func (r *resource) mergeClientSide(live runtime.Object, last, next *manifest.Node) (runtime.Object, error) {
	versioned, err := r.versioned(live)
	if err != nil {
		return nil, err
	}
	current, err := json.Marshal(versioned)
	if err != nil {
		return nil, err
	}
	merged, err := r.patch(versioned, withAnnotations(last).JSON(), withAnnotations(next).JSON(), current)
	if err != nil {
		return nil, err
	}
	return r.decodeJSON(merged)
}

// withAnnotations adds an empty annotation map to an object that has none. kubectl always adds its last-applied annotation,
// so a real patch never removes the whole map.
func withAnnotations(object *manifest.Node) *manifest.Node {
	if object.Get("metadata", "annotations").Kind() == manifest.Map {
		return object
	}
	return object.With("metadata", object.Get("metadata").With("annotations", manifest.NewMap()))
}

func (r *resource) patch(example runtime.Object, last, next, current []byte) ([]byte, error) {
	if r.schema != nil {
		patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(last, next, current)
		if err != nil {
			return nil, err
		}
		return jsonpatch.MergePatch(current, patch)
	}
	strategy, err := strategicpatch.NewPatchMetaFromStruct(example)
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(last, next, current, strategy, true)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(current, patch, strategy)
}

// mergeServerSide applies a manifest server-side, as the object's only field manager. live is nil for a new object.
func (r *resource) mergeServerSide(live runtime.Object, next *manifest.Node) (runtime.Object, error) {
	hub := schema.GroupVersion{Group: r.kind.Group, Version: runtime.APIVersionInternal}
	manager, err := managedfields.NewDefaultFieldManager(builtInTypes(), scheme, scheme, scheme, r.kind, hub, "", nil)
	if err != nil {
		return nil, err
	}
	if live == nil {
		live, _ = scheme.New(r.kind) // the resource was found in the scheme
	}
	return manager.Apply(live.DeepCopyObject(), toUnstructured(next), "kascade", true)
}
